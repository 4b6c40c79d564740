"""How the coordinator copes with large and many jobs. Name the parts to run, or run them all.

Everything runs on loopback and stops by itself. With --keep, the large stores are made only once.
"""

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from pathlib import Path

from measuring import (BUILD, SUMITO, cpu_seconds, fetch, peak_megabytes, report, start_coordinator,
                       timed)

SLEEPER = BUILD / "sleeping_engine"


@contextlib.contextmanager
def cluster(data: Path, *workers: int) -> Iterator[tuple[int, Callable[[], dict[str, float]]]]:
    """A standing coordinator and workers of these sizes. Gives its process id and its metrics."""
    coordinator, url = start_coordinator(str(data))
    processes = [coordinator, *(
        subprocess.Popen([SUMITO, "worker", "--data", data, "--threads", str(threads),
                          "--log-level", "error"], text=True) for threads in workers)]

    def metrics() -> dict[str, float]:
        lines = [line.split() for line in fetch(url + "metrics").splitlines() if line[0] != "#"]
        return {name.removeprefix("sumito_"): float(value) for name, value in lines}
    try:
        yield coordinator.pid, metrics
    finally:
        for process in processes:
            process.kill()
            process.wait()


def tree_of(folder: Path, positions: int) -> Path:
    data = folder / f"tree-{positions}"
    if not data.exists():
        report("explore", "material", "--depth", 1, "--name", "t", "--positions", positions,
               "--data", data)
    return data


def stalls(folder: Path) -> None:
    data = folder / f"stalls-{time.time_ns()}"
    report("backup", data, "--data", tree_of(folder, 2_000_000))
    with cluster(data, 1) as (_, metrics):
        jobs = [subprocess.Popen([SUMITO, *command.split(), "--data", data], text=True,
                                 stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
                for command in ("tournament material greedy --games 2000000 --detach",
                                "explore material --depth 1 --name t --positions 2200000")]
        lists = []
        while any(job.poll() is None for job in jobs):
            lists.append(timed([SUMITO, "jobs", "list", "--data", data])[0])
            time.sleep(0.1)
        assert all(job.returncode == 0 for job in jobs)
        print(f"longest turn {1000 * metrics()['longest_turn_seconds']:.0f} ms, slowest of "
              f"{len(lists)} `jobs list` {1000 * max(lists):.0f} ms")


def restart(folder: Path) -> None:
    data = folder / "ten-million"
    if not data.exists():
        with cluster(data, 2) as (_, metrics):
            report("match", "greedy", "random", "--games", 10**9, "--adjudicate-plies", 4,
                   "--detach", "--data", data)
            while metrics()["games_stored_total"] < 10**7:
                time.sleep(0.5)
    began = time.monotonic()
    with cluster(data, 1) as (_, metrics):
        while (now := metrics())["leases"] == 0 and now["batches_stored_total"] == 0:
            time.sleep(0.01)
        seconds = time.monotonic() - began
        games = report("jobs", "show", 1, "--data", data)["games"]
        print(f"work goes out {seconds:.2f} s after starting on {games:,} games, after SIGKILL")


def submit_matches(data: Path, count: int) -> None:
    """Through the dashboard's form, which costs no process for each."""
    join = json.loads((data / "coordinator.join").read_text())
    for seed in range(count):
        form = f"kind=match&a=greedy&b=random&games=2&seed={seed}".encode()
        fetch(urllib.request.Request(join["dashboard"] + "api/jobs", form,
                                     {"Authorization": "Bearer " + join["token"]}))


def queue_of(data: Path, count: int) -> tuple[float, float]:
    """The seconds to submit that many jobs with no worker, and to drain them with two threads."""
    with cluster(data) as (pid, metrics):
        began = time.monotonic()
        submit_matches(data, count)
        submitted = time.monotonic() - began
        time.sleep(3)
        written = bytes_written(pid)
        time.sleep(5)
        print(f"  {count} queued jobs: {bytes_written(pid) - written} bytes written in 5 s idle")
        began = time.monotonic()
        with subprocess.Popen([SUMITO, "worker", "--data", data, "--threads", "2", "--log-level",
                               "error"]) as worker:
            while metrics()["jobs_running"] > 0:
                time.sleep(0.05)
            drained = time.monotonic() - began
            worker.kill()
    return submitted, drained


def bytes_written(pid: int) -> int:
    return int(Path(f"/proc/{pid}/io").read_text().split("\nwrite_bytes:")[1].split()[0])


def growth(folder: Path) -> None:
    def compare(what: str, small: float, large: float) -> None:
        print(f"  {what}: {small:.2f} s and {large:.2f} s, {large / small:.1f} times", flush=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        here = Path(scratch)
        few, many = (queue_of(here / f"queue-{count}", count) for count in (300, 3000))
        compare("submitting 300 and 3,000 jobs", few[0], many[0])
        compare("draining them", few[1], many[1])
        compare("20 and 200 generations of train", *(
            timed([SUMITO, "train", "--generations", count, "--games", 20, "--gate-games", 4,
                   "--nodes", 20, "--model", "features", "--regularization", 1000, "--data",
                   here / f"train-{count}"])[0] for count in (20, 200)))
        compare("book export from 200,000 and 2,000,000 positions", *(
            min(timed([SUMITO, "book", "export", "t", "--out", here / "book.txt", "--data",
                       tree_of(folder, positions)])[0] for _ in range(3))
            for positions in (200_000, 2_000_000)))
        (here / "p.csv").write_text("".join(f"p{i},0,-9,9,1,0.002\n" for i in range(5000)))
        with cluster(here / "spsa") as (pid, _):
            seconds = timed([SUMITO, "spsa", SLEEPER, "--params", here / "p.csv", "--games", 10**12,
                             "--lag", 100_000, "--detach", "--data", here / "spsa"])[0]
            print(f"  spsa of 10^12 games, 5,000 parameters and a lag of 100,000: submitted in "
                  f"{seconds:.2f} s, peak {peak_megabytes(pid):.0f} MB")


def busy(folder: Path) -> None:
    """The share of 200 threads that have a task, sampled from the first game to the job's end."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        here = Path(scratch)
        (here / "p.csv").write_text("Skill,50,0,100,10,0.002\n")
        versions = [f"{SLEEPER},option.Skill={50 if i < 5 else 40},name=v{i}" for i in range(8)]
        for job in (["spsa", str(SLEEPER), "--params", str(here / "p.csv"), "--games", "20000"],
                    ["bisect", *versions]):
            with cluster(here / job[0], 50, 50, 50, 50) as (_, metrics), subprocess.Popen(
                    [SUMITO, *job, "--depth", "1", "--json", "--data",
                     here / job[0]], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as command:
                shares = []
                while command.poll() is None:
                    if (now := metrics())["games_stored_total"] > 0 and now["jobs_running"] > 0:
                        shares.append(1 - now["worker_threads_idle"] / now["worker_threads"])
                    time.sleep(0.2)
                assert command.stdout is not None
                result = json.load(command.stdout)
                print(f"  {job[0]}: {sum(shares) / len(shares):.1%} of 200 threads busy over "
                      f"{result['seconds']:.0f} s and {result['games']} games", flush=True)


def train_share(folder: Path) -> None:
    data = folder / f"train-{time.time_ns()}"
    with cluster(data, 2) as (pid, _):
        began = total_cpu_seconds()
        seconds = report("train", "--generations", 6, "--data", data)["seconds"]
        share = cpu_seconds(pid) / (total_cpu_seconds() - began)
        print(f"the coordinator had {100 * share:.1f}% of the processor time of {seconds:.0f} s")


def total_cpu_seconds() -> float:
    """Of this script's children and of theirs, whether or not they have ended."""
    total = 0.0
    for child in Path("/proc/thread-self/children").read_text().split():
        fields = Path(f"/proc/{child}/stat").read_text().rpartition(")")[2].split()
        total += cpu_seconds(int(child)) + (int(fields[13]) + int(fields[14])) / 100
    return total


def main() -> None:
    parts = {part.__name__: part for part in (stalls, restart, growth, busy, train_share)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    parser.add_argument("--keep", type=Path, help="a folder for the large stores")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.parts or parts:
            print(f"{name}:", file=sys.stderr)
            parts[name](options.keep or Path(scratch))


if __name__ == "__main__":
    main()
