"""A data directory that is full, read-only, removed or copied."""

import contextlib
import json
import os
import shutil
import signal
import subprocess

import pytest
from harness import PATIENCE, wait_until

QUICK = ("selfplay", "random", "--workers", 1, "--batch", 50, "--games")
ENDLESS = ("selfplay", "material", "--nodes", 200, "--games", 10**7)


@pytest.fixture
def disk(sumito):
    """Puts the data directory on a file system of 6 MiB."""
    sumito.data.mkdir()
    mount = subprocess.run(["mount", "-t", "tmpfs", "-o", "size=6m", "tmpfs", sumito.data],
                           capture_output=True, text=True, check=False)
    if mount.returncode != 0:
        pytest.skip(f"cannot mount a tmpfs: {mount.stderr.strip()}")
    yield sumito.data
    subprocess.run(["umount", "--lazy", sumito.data], check=True)


def fill(disk):
    with contextlib.suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
        while filler.write(bytes(4096)):
            pass
    assert shutil.disk_usage(disk).free == 0


def states(sumito):
    return {job["job"]: job["state"] for job in sumito.json("jobs", "list")["jobs"]}


def wait_for_full_disk(sumito, job):
    wait_until(lambda: "full" in sumito.job(job).get("waiting", ""), "the disk to fill")


@pytest.mark.parametrize("coordinator_dies", [False, True])
def test_on_a_full_disk_a_user_lists_deletes_and_carries_on(sumito, disk, coordinator_dies):
    calm = sumito.json(*QUICK, 4000, "--data", "calm")["digest"]
    sumito.run(*QUICK, 8000, "--seed", 2)
    coordinator = sumito.coordinator()
    sumito.run(*QUICK, 4000, "--detach")
    fill(disk)
    sumito.start("worker", "--threads", 1, "--cache", "cache")
    wait_for_full_disk(sumito, 2)
    fill(disk)
    if coordinator_dies:
        coordinator.kill()
        coordinator.wait()
        fill(disk)
    assert states(sumito) == {1: "done", 2: "interrupted" if coordinator_dies else "running"}
    sumito.run("backup", "saved")
    sumito.run("verify", "--data", "saved")
    sumito.run("jobs", "delete", 1)
    assert sumito.json("jobs", "resume", 2)["digest"] == calm
    sumito.run("verify")


def test_the_job_that_filled_the_disk_can_be_cancelled_and_deleted(sumito, disk):
    sumito.coordinator("--workers", 1)
    sumito.run(*QUICK, 10**7, "--detach")
    wait_for_full_disk(sumito, 1)
    fill(disk)
    assert sumito.json("jobs", "cancel", 1)["state"] == "cancelled"
    sumito.run("jobs", "delete", 1)
    assert sumito.json(*QUICK, 2000)["games"] == 2000


def test_a_disk_that_filled_while_nothing_ran(sumito, disk):
    sumito.run(*QUICK, 8000)
    fill(disk)
    assert states(sumito) == {1: "done"}
    sumito.run("backup", "saved")
    sumito.run("jobs", "delete", 1)
    assert sumito.json(*QUICK, 100)["games"] == 100


@pytest.mark.parametrize("left", [(), ("sumito.db-wal",), ("sumito.db-wal", "sumito.db-shm")])
def test_a_read_only_store_can_be_read(sumito, disk, left):
    coordinator = sumito.coordinator("--workers", 1)
    digest = sumito.json("match", "greedy", "random", "--games", 20)["digest"]
    coordinator.send_signal(signal.SIGKILL if left else signal.SIGTERM)
    coordinator.wait()
    for name in {"sumito.db-wal", "sumito.db-shm"} - set(left):
        (disk / name).unlink(missing_ok=True)
    wait_until(lambda: subprocess.run(["mount", "-o", "remount,ro", disk], check=False,
                                      capture_output=True).returncode == 0, "the remount")
    assert sumito.job(1)["digest"] == digest
    assert len(sumito.json("ratings")["players"]) == 2
    sumito.run("jobs", "export", 1, "--pgn", "games.pgn")
    sumito.run("verify")
    sumito.run("backup", "saved")
    sumito.refuses("jobs", "delete", 1, saying="Read-only")


def test_a_waiting_command_never_prints_the_job_of_a_new_data_directory(sumito):
    coordinator = sumito.coordinator()
    waiting = sumito.start(*ENDLESS, "--json")
    wait_until(lambda: "job 1" in waiting.log.read_text(), "the job")
    waiting.send_signal(signal.SIGSTOP)
    coordinator.kill()
    coordinator.wait()
    shutil.rmtree(sumito.data)
    sumito.run(*QUICK, 10)
    waiting.send_signal(signal.SIGCONT)
    assert (set(json.load(waiting.stdout)), waiting.wait()) == ({"error", "status"}, 3)
    assert "removed or replaced" in waiting.log.read_text()


@pytest.mark.parametrize("command", [(*ENDLESS, "--workers", 0), ("coordinator",)])
def test_a_coordinator_ends_when_its_data_directory_is_replaced(sumito, command):
    first = sumito.start(*command)
    wait_until((sumito.data / "coordinator.join").exists, "the coordinator")
    first.send_signal(signal.SIGSTOP)
    os.rename(sumito.data, sumito.folder / "moved")
    sumito.coordinator()
    first.send_signal(signal.SIGCONT)
    assert first.wait(PATIENCE / 8) == 3
    assert "removed or replaced" in first.log.read_text()
    assert (sumito.data / "coordinator.join").exists()


def test_a_copy_does_not_join_the_coordinator_of_the_original(sumito):
    sumito.coordinator()
    shutil.copytree(sumito.data, sumito.folder / "copy")
    worker = sumito.start("worker", "--threads", 1, "--data", "copy")
    wait_until(lambda: "coordinator" in worker.log.read_text() or "joined" in
               worker.log.read_text(), "the worker's first try")
    assert sumito.json("workers")["workers"] == []
    client = sumito.start(*QUICK, 10, "--data", "copy", "--json")
    assert json.loads(client.stdout.read())["games"] == 10
    assert states(sumito) == {}
