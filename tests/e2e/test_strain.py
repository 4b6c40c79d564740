"""Healthy work goes on through bad connections, slow readers and retries."""

import contextlib
import json
import os
import resource
import signal
import socket
import sqlite3
import time
from pathlib import Path

import pytest
from flaky_proxy import FlakyProxy
from harness import children_of, is_alive, wait_until
from rpc import Client, api
from standing import SHORT_MATCH, Cluster
from test_dashboard_api import MATCH, ask

ENDLESS = ("selfplay", "material", "--nodes", 200, "--games", 10**7, "--detach")


def port_of(cluster):
    return int(cluster.owner["address"].rpartition(":")[2])


def proxied(cluster, role):
    """Writes ROLE.join, with the address of a new proxy."""
    proxy = FlakyProxy(port_of(cluster))
    join = {**cluster.token(role), "address": f"127.0.0.1:{proxy.port}"}
    cluster.sumito.write(f"{role}.join", json.dumps(join))
    return contextlib.closing(proxy)


def jobs(sumito):
    return sumito.json("jobs", "list")["jobs"]


def test_a_failed_handshake_does_not_end_a_worker(sumito):
    with proxied(Cluster(sumito, "--tls"), "worker") as proxy:
        proxy.refusing = True
        worker = sumito.start("worker", "--join", "worker.join", "--threads", 1)
        for joins in (1, 2):
            seen = proxy.refusals
            wait_until(lambda: proxy.refusals > seen + 1 or worker.poll(), "two handshakes")
            assert worker.poll() is None, worker.log.read_text()
            proxy.refusing = False
            assert sumito.json(*SHORT_MATCH)["games"] == 4
            assert worker.log.read_text().count("joined") == joins
            proxy.refusing = True
            proxy.cut()


def test_the_coordinator_outlasts_a_lack_of_descriptors(sumito):
    cluster = Cluster(sumito, "--workers", 1)
    sumito.run(*SHORT_MATCH)
    resource.prlimit(cluster.process.pid, resource.RLIMIT_NOFILE, (100, 100))
    with contextlib.ExitStack() as held:
        for _ in range(150):
            held.enter_context(socket.create_connection(("127.0.0.1", port_of(cluster))))
        wait_until(lambda: "descriptors" in cluster.process.log.read_text() or "open files" in
                   cluster.process.log.read_text(), "the descriptors to run out")
    assert sumito.json(*SHORT_MATCH)["games"] == 4
    assert cluster.get("/healthz") == (200, "ok\n")


def test_a_worker_raises_its_limit_on_files(sumito):
    cluster = Cluster(sumito)
    cluster.token("worker")
    worker = cluster.worker(
        "--threads", 1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 1000)))
    assert resource.prlimit(worker.pid, resource.RLIMIT_NOFILE) == (1000, 1000)


def test_slow_downloads_hold_no_thread_and_share_one_copy(sumito):
    cluster = Cluster(sumito, "--workers", 1)
    content = os.urandom(4 << 20)
    request = api().FileRequest(sha256=Client(cluster.owner).upload(content))
    clients = [Client(cluster.owner) for _ in range(6)]
    stalled = [client.stream("Download", [request]) for client in clients for _ in range(50)]
    first_pieces = [next(stream).data for stream in stalled]
    assert sumito.json(*SHORT_MATCH)["games"] == 4
    status = Path(f"/proc/{cluster.process.pid}/status").read_text()
    assert int(status.split("Threads:")[1].split()[0]) < 100
    assert first_pieces[0] + b"".join(piece.data for piece in stalled[0]) == content
    for client in clients:
        client.channel.close()


def test_a_stalled_export_does_not_keep_the_log_from_being_emptied(sumito):
    cluster = Cluster(sumito, "--workers", 1)
    sumito.run("selfplay", "random", "--games", 20000)
    client = Client(cluster.owner)
    stalled = client.stream("ExportGames", [api().JobRequest(id=1)])
    games = len(next(stalled).games)
    sumito.run(*SHORT_MATCH)
    with contextlib.closing(sqlite3.connect(sumito.data / "sumito.db", timeout=20)) as store:
        assert store.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0
    assert games + sum(len(piece.games) for piece in stalled) == 20000


def test_a_form_may_have_64_kib_and_runs_once_if_it_is_sent_again(sumito):
    cluster = Cluster(sumito, "--workers", 1)

    def submit(**fields):
        return ask(cluster.process.dashboard, "jobs", {**MATCH, **fields}, cluster.owner["token"])

    assert submit(padding="x" * 65_000)[1]["job"] == 1
    assert submit(padding="x" * 66_000)[0] == 413
    assert [submit(request_id=name)[1]["job"] for name in "aab"] == [2, 2, 3]


@pytest.mark.parametrize("extends", [False, True])
def test_a_submission_whose_answer_is_lost_runs_once(sumito, extends):
    cluster = Cluster(sumito, "--workers", 1)
    grow = ("explore", "material", "--nodes", 20, "--name", "tree", "--positions")
    if extends:
        sumito.run(*grow, 100)
    with proxied(cluster, "submitter") as proxy:
        proxy.lose_reply_to = b"a title to look for"
        client = sumito.start(*grow, 200, "--title", "a title to look for", "--json",
                              "--join", "submitter.join")
        wait_until(lambda: jobs(sumito) and jobs(sumito)[0]["state"] == "done" and
                   sumito.json("book", "show", "tree")["size"] >= 200, "the job")
        size = sumito.json("book", "show", "tree")["size"]
        time.sleep(3.2)  # Longer than a command tries to reach a coordinator.
        proxy.cut()
        assert json.loads(client.stdout.read())["job"] == 1
    assert (len(jobs(sumito)), sumito.json("book", "show", "tree")["size"]) == (1, size)


def test_a_retried_extension_runs_once(sumito):
    client = Client(Cluster(sumito).owner)

    def grow(positions, request_id):
        spec = {"explore": {"name": "tree", "positions": positions},
                "conditions": {"limit": {"nodes": 20}}}
        return client.call("Submit", spec=spec, engines=[{"name": "material"}],
                           request_id=request_id)[0]

    grow(100, "first")
    sumito.run("jobs", "pause", 1)
    once = grow(200, "second")
    assert grow(200, "second").spec == once.spec
    sumito.run("jobs", "pause", 1)
    assert grow(200, "second").state == api().PAUSED


def test_a_name_is_reserved_at_submission(sumito):
    sumito.coordinator()
    train = ("train", "--name", "next", "--generations", 1, "--detach")
    sumito.run(*train)
    for command in (train, ("engine", "add", "next", "greedy")):
        sumito.refuses(*command, saying="job 1")
    sumito.run("jobs", "cancel", 1)
    sumito.run(*train)


def test_a_job_that_another_needs_is_not_deleted(sumito):
    sumito.run("selfplay", "material", "--nodes", 50, "--games", 40)
    sumito.coordinator()
    sumito.run("fit", "job:1", "--name", "fitted", "--epochs", 1000, "--model", "nnue", "--detach")
    sumito.run("jobs", "pause", 2)
    sumito.refuses("jobs", "delete", 1, saying="job 2 still needs")
    sumito.run("jobs", "cancel", 2)
    sumito.run("jobs", "delete", 1)


def test_a_fit_says_that_its_data_is_still_growing(sumito):
    sumito.coordinator("--workers", 2)
    sumito.run(*ENDLESS)
    sumito.wait_for_games(1, 40)
    done = sumito.run("fit", "job:1", "--model", "features", "--name", "early")
    assert "job 1 had not finished" in done.stderr + done.stdout


def test_a_frozen_local_worker_is_replaced(sumito):
    coordinator = sumito.coordinator("--workers", 1, "--lease", "1s")
    sumito.run(*SHORT_MATCH)
    (frozen,) = children_of(coordinator.pid)
    os.kill(frozen, signal.SIGSTOP)
    client = sumito.start(*SHORT_MATCH, "--json")
    assert client.wait(60) == 0
    assert not is_alive(frozen)


def test_cut_connections_fail_no_job(sumito):
    counted = ("match", "material", "greedy", "--nodes", 3000, "--games", 160)
    calm = sumito.json(*counted, "--data", "calm")["digest"]
    cluster = Cluster(sumito)
    with proxied(cluster, "worker") as proxy:
        for _ in range(8):
            cluster.worker("--threads", 1)
        sumito.run("match", "material", "default", "--movetime", 300, "--margin", 5000,
                   "--games", 8, "--adjudicate-plies", 6, "--random-plies", 2, "--detach")
        sumito.run(*counted, "--detach")
        for _ in range(12):
            time.sleep(0.7)
            proxy.cut()
        assert sumito.json("jobs", "watch", 1)["games"] == 8
        assert sumito.json("jobs", "watch", 2)["digest"] == calm
