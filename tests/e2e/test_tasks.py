"""Tasks and what they need: fits on workers, engines of several threads, jobs that start jobs."""

import os
import resource
import signal
import sys
from pathlib import Path

import pytest
from harness import children_of, wait_until
from standing import Cluster

NETWORK = ("--model", "nnue", "--hidden", 32, "--epochs", 30)
# It notes how many copies of itself are thinking.
COUNTING_ENGINE = f"""#!{sys.executable}
import os, sys, time
for line in sys.stdin:
    if line == "uai\\n":
        print("option name Threads type spin default 1 min 1 max 8\\nuaiok", flush=True)
    elif line == "isready\\n":
        print("readyok", flush=True)
    elif line.startswith("go"):
        mark = f"{{sys.argv[1]}}/{{os.getpid()}}"
        open(mark, "w").close()
        time.sleep(0.1)
        with open(sys.argv[1] + ".log", "a") as log:
            print(len(os.listdir(sys.argv[1])), file=log)
        os.remove(mark)
        print("bestmove g2", flush=True)
"""


def fit_processes(worker):
    return [pid for pid in children_of(worker.pid) if Path(f"/proc/{pid}/cmdline").exists()]


def remote_worker(cluster, name, *options, **settings):
    return cluster.worker("--name", name, "--cache", f"cache-{name}", *options, **settings)


@pytest.fixture
def cluster(sumito):
    cluster = Cluster(sumito)
    cluster.token("worker")
    return cluster


def test_a_fit_goes_on_from_its_checkpoint_when_its_worker_is_killed(sumito):
    sumito.run("selfplay", "material", "--games", 1500, "--nodes", 20)
    calm = sumito.json("fit", "job:1", *NETWORK)
    cluster = Cluster(sumito)
    cluster.token("worker")
    remote_worker(cluster, "small", "--threads", 1)
    large = remote_worker(cluster, "large", "--threads", 2)
    job = sumito.json("fit", "job:1", *NETWORK, "--detach")["job"]
    cache = sumito.folder / "cache-large" / "fits"
    wait_until(lambda: list(cache.glob("fit-*/old-checkpoint")), "a checkpoint")
    for pid in fit_processes(large):
        os.kill(pid, signal.SIGSTOP)
    assert sumito.job(job)["progress"] > 0
    large.kill()
    fitted = sumito.json("jobs", "watch", job)
    assert (fitted["sha256"], fitted["curve"]) == (calm["sha256"], calm["curve"])
    assert [path for path in cache.iterdir() if len(path.name) == 64]
    assert not children_of(cluster.process.pid)


def test_train_gives_the_same_weights_on_one_remote_worker_or_three(cluster):
    sumito = cluster.sumito
    train = ("train", "--generations", 3, "--games", 200, "--nodes", 50, "--gate-games", 40)
    remote_worker(cluster, "first", "--threads", 1)
    runs = [sumito.json(*train, "--name", "one")]
    for name, threads in (("second", 1), ("third", 2)):
        remote_worker(cluster, name, "--threads", threads)
    runs.append(sumito.json(*train, "--name", "three"))
    one, three = (([generation["loss"] for generation in run["generations"]],
                   sumito.json("engine", "show", run["best"])["weights_sha256"]) for run in runs)
    assert one == three and not children_of(cluster.process.pid)


def test_a_fit_that_lacks_memory_says_how_much_and_its_worker_lives(cluster):
    sumito = cluster.sumito
    worker = remote_worker(cluster, "w", "--threads", 1)
    sumito.run("selfplay", "material", "--games", 50, "--nodes", 20)
    resource.prlimit(worker.pid, resource.RLIMIT_DATA, (300 << 20, resource.RLIM_INFINITY))
    failed = sumito.run("fit", "job:1", "--model", "nnue", "--hidden", 512, status=3)
    assert "the fit needs about" in failed.stderr and "MiB" in failed.stderr
    assert sumito.json("fit", "job:1", "--model", "patterns")["positions"] > 0
    assert worker.poll() is None


def test_a_coordinator_without_workers_still_fits(sumito):
    sumito.run("selfplay", "material", "--games", 50, "--nodes", 20, "--out", "g.data")
    sumito.coordinator()
    assert sumito.json("fit", "g.data")["positions"] > 0
    job = sumito.json("match", "greedy", "random", "--detach")["job"]
    wait_until(lambda: "waiting for a worker" in sumito.job(job)["waiting"], "the reason")
    assert sumito.job(job)["queued"] and "queued" in sumito.run("jobs", "list").stdout


def match_of_threads(sumito, threads):
    (sumito.folder / "thinking").mkdir()
    sumito.write("counting", COUNTING_ENGINE).chmod(0o755)
    engine = f"./counting,arg={sumito.folder}/thinking,option.Threads={threads}"
    return ("match", engine, engine, "--movetime", 5000, "--games", 12, "--adjudicate-plies", 1,
            "--random-plies", 0, "--reuse-openings")


def most_thinking_at_once(sumito):
    return max(map(int, (sumito.folder / "thinking.log").read_text().split()))


def test_an_engine_takes_as_many_slots_as_it_has_threads(cluster):
    sumito = cluster.sumito
    remote_worker(cluster, "small", "--threads", 3, "--allow-external")
    job = sumito.json(*match_of_threads(sumito, 4), "--detach")["job"]
    wait_until(lambda: "a worker with 4 threads" in sumito.job(job)["waiting"], "the reason")
    remote_worker(cluster, "large", "--threads", 9, "--allow-external")
    assert sumito.json("jobs", "watch", job)["games"] == 12
    assert most_thinking_at_once(sumito) <= 2


def test_local_workers_join_up_for_such_an_engine(sumito):
    assert sumito.json(*match_of_threads(sumito, 2), "--workers", 3)["games"] == 12
    assert most_thinking_at_once(sumito) == 1


def test_jobs_that_start_jobs_can_be_detached_paused_and_resumed(sumito):
    sumito.write("p.csv", "lmp_base,10,1,40,4,0.02\n")
    sumito.write("a.txt", "x5o/7/7/7/7/7/o5x x 0 1\nx5o/7/2-1-2/7/2-1-2/7/o5x x 0 1\n")
    sumito.write("b.txt", "x5o/7/3-3/2-1-2/3-3/7/o5x x 0 1\n")
    jobs = [("spsa", "material", "--params", "p.csv", "--games", 20, "--sprt", "--elo0", 100,
             "--elo1", 200),
            ("layouts", "greedy", "--game", "dominate", "--games", 10),
            ("book", "compare", "material", "random", "a.txt", "b.txt", "--games", 2)]
    coordinator = sumito.coordinator()
    numbers = [sumito.json(*job, "--nodes", 50, "--detach")["job"] for job in jobs]
    for number in numbers:
        assert sumito.json("jobs", "pause", number)["state"] == "paused"
    coordinator.terminate()
    coordinator.wait()
    tuned = sumito.json("jobs", "resume", numbers[0], status=1)
    assert tuned["verdict"] == tuned["sprt"]["verdict"] == "H0" and tuned["games"] == 20
    assert "LLR" in sumito.run("jobs", "show", numbers[0]).stdout
    assert len(sumito.json("jobs", "resume", numbers[1])["layouts"]) == 4
    assert [row["book"] for row in sumito.json("jobs", "resume", numbers[2])["books"]] == \
        ["a.txt", "b.txt"]
