"""A standing coordinator, and workers that come, go and lie."""

import json
import resource
import signal
import sqlite3

import pytest
from harness import BUILD, wait_until

MATCH = ("match", "material", "greedy", "--nodes", 400, "--games", 600)
ENDLESS = ("selfplay", "material", "--nodes", 200, "--games", 10**7, "--detach")


def faulty(sumito, name, fault):
    return sumito.start(sumito.data, name, fault, program=BUILD / "faulty_worker")


def workers(sumito):
    return {worker["name"]: worker for worker in sumito.json("workers")["workers"]}


def test_a_waiting_client_and_its_worker_outlast_the_coordinator(sumito):
    expected = sumito.json(*MATCH, "--data", "other")["digest"]
    coordinator = sumito.coordinator()
    sumito.start("worker", "--threads", 1)
    client = sumito.start(*MATCH, "--json")
    sumito.wait_for_games(1)
    coordinator.kill()
    coordinator.wait()
    assert sumito.job(1)["state"] == "interrupted"
    sumito.coordinator()
    assert json.loads(client.stdout.read())["digest"] == expected


@pytest.mark.parametrize("fault", ["wrong", "illegal"])
def test_a_faulty_worker_is_quarantined_and_its_units_replayed(sumito, fault):
    expected = sumito.json(*MATCH, "--data", "other")["digest"]
    sumito.coordinator()
    liar = faulty(sumito, "liar", fault)
    sumito.start("worker", "--threads", 1, "--name", "second")
    wait_until(lambda: len(workers(sumito)) == 2, "both workers")
    sumito.run(*MATCH, "--detach")
    if fault == "wrong":
        wait_until(lambda: "disagree" in sumito.job(1)["waiting"], "the dispute")
        sumito.start("worker", "--threads", 1, "--name", "third")
    assert sumito.json("jobs", "watch", 1)["digest"] == expected
    assert liar.wait() == 1 and "quarantined" in liar.log.read_text()
    assert [name for name, w in workers(sumito).items() if w["quarantine"]] == ["liar"]
    assert sumito.json("workers", "--readmit", "liar")["workers"][0]["state"] == "gone"


def test_a_finished_job_is_marked_when_its_worker_is_caught(sumito):
    sumito.coordinator()
    faulty(sumito, "liar", "wrong")
    assert not sumito.json("match", "material", "greedy", "--games", 4, "--nodes", 400)["suspect"]
    for _ in range(2):
        sumito.start("worker", "--threads", 1)
    wait_until(lambda: len(workers(sumito)) == 3, "three workers")
    sumito.run(*MATCH)
    assert sumito.job(1)["suspect"] and not sumito.job(2)["suspect"]


def test_a_batch_that_kills_workers_fails_only_its_job(sumito):
    sumito.coordinator()
    pool = [faulty(sumito, f"w{i}", "poisoned") for i in range(6)]
    assert "unit 5 has killed" in sumito.run(*MATCH, status=3).stderr
    assert sumito.json("match", "greedy", "random", "--games", 20)["games"] == 20
    assert any(worker.poll() is None for worker in pool)


def test_a_frozen_worker_loses_its_lease_and_sigterm_drains_one(sumito):
    sumito.coordinator("--lease", "2s")
    worker = sumito.start("worker", "--threads", 2, "--name", "w")
    sumito.run(*ENDLESS)
    sumito.wait_for_games(1)
    worker.send_signal(signal.SIGSTOP)
    wait_until(lambda: workers(sumito)["w"]["state"] == "gone", "the lease to lapse")
    counted = sumito.job(1)["games"]
    worker.send_signal(signal.SIGCONT)
    sumito.wait_for_games(1, counted + 200)
    faults = workers(sumito)["w"]["faults"]
    worker.terminate()
    assert worker.wait() == 0
    assert workers(sumito)["w"]["faults"] == faults >= 1


def test_a_full_disk_pauses_intake_and_damages_nothing(sumito):
    job = ("match", "greedy", "random", "--games", 20000)
    expected = sumito.json(*job, "--data", "other")["digest"]
    coordinator = sumito.coordinator("--workers", 1)
    resource.prlimit(coordinator.pid, resource.RLIMIT_FSIZE, (600_000, resource.RLIM_INFINITY))
    sumito.run(*job, "--detach")
    wait_until(lambda: "intake is paused" in sumito.job(1)["waiting"], "the disk to fill")
    resource.prlimit(coordinator.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert sumito.json("jobs", "watch", 1)["digest"] == expected


def test_priorities_shares_and_job_control(sumito):
    sumito.coordinator("--workers", 1)
    sumito.run(*ENDLESS, "--batch", 10)
    sumito.run(*ENDLESS, "--batch", 10, "--share", 3)
    sumito.run(*ENDLESS, "--priority", -1)
    sumito.wait_for_games(2, 300)
    before = [sumito.job(n)["games"] for n in (1, 2)]
    sumito.wait_for_games(2, before[1] + 1500)
    after = [sumito.job(n)["games"] for n in (1, 2)]
    assert 2 < (after[1] - before[1]) / (after[0] - before[0]) < 4.5
    assert sumito.job(3)["games"] == 0
    assert sumito.json("jobs", "pause", 1)["state"] == "paused"
    assert sumito.json("jobs", "cancel", 2)["state"] == "cancelled"
    sumito.wait_for_games(3)
    sumito.refuses("jobs", "resume", 2, saying="cancelled")
    sumito.refuses("jobs", "delete", 3, saying="is running")
    sumito.refuses("coordinator", saying="another coordinator")

    sumito.run("backup", "copy")
    assert sumito.json("jobs", "show", 1, "--data", "copy")["digest"] == sumito.job(1)["digest"]
    size = (sumito.folder / "copy/sumito.db").stat().st_size
    sumito.run("jobs", "delete", 2, "--data", "copy")
    assert (sumito.folder / "copy/sumito.db").stat().st_size < size


def test_two_commands_share_one_temporary_coordinator(sumito):
    first = sumito.start("selfplay", "material", "--nodes", 200, "--games", 10**7)
    sumito.wait_for_games(1)
    second = sumito.start(*MATCH, "--json")
    sumito.wait_for_games(2)
    first.kill()
    assert json.loads(second.stdout.read())["games"] == 600
    assert sumito.job(1)["state"] == "interrupted"


def test_a_store_from_a_later_version_is_left_alone(sumito):
    sumito.run("match", "greedy", "random", "--games", 2)
    store = sqlite3.connect(sumito.data / "sumito.db")
    store.execute("PRAGMA user_version = 99")
    store.close()
    before = (sumito.data / "sumito.db").read_bytes()
    for command in (("jobs", "list"), MATCH):
        sumito.refuses(*command, saying="format version 99")
    assert (sumito.data / "sumito.db").read_bytes() == before


def test_the_default_share_of_audits_is_the_documented_one(sumito):
    assert "replays (default 0.0025)" in sumito.run("coordinator", "--help").stdout
