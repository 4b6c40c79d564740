"""What builds and submitters' engines can reach, and what they cannot."""

import json
import socket
from pathlib import Path

import pytest
from repositories import Repository
from rpc import Client, outcome
from standing import Cluster

PROBE = (Path(__file__).parent / "probe_engine.py").read_text()
FREE = "read=yes write=yes own=yes network=yes memory=no processes=yes"
CONFINED = "read=no write=no own=yes network=no memory=no processes=no"
LIMITS = ("--threads", 1, "--engine-memory", 300)


@pytest.fixture
def cluster(sumito):
    """Its `probe` is an engine, and `words` are that engine's arguments."""
    cluster = Cluster(sumito)
    cluster.token("submitter")
    cluster.token("worker")
    sumito.write("probe", PROBE).chmod(0o755)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        # The @ keeps the client from uploading the file that an argument names.
        cluster.words = [f"@{sumito.data}/owner.token", f"@{sumito.folder}",
                         str(listener.getsockname()[1])]
        cluster.probe = ",arg=".join(["./probe", *cluster.words])
        yield cluster


def failure(sumito, engine, *options, status=2):
    return sumito.json("match", engine, "greedy", "--games", 2, *options, status=status)["error"]


def test_only_the_owners_engines_run_free(sumito, cluster):
    sumito.start("worker", *LIMITS)
    assert CONFINED in failure(sumito, cluster.probe, "--join", "submitter.join")
    sumito.run("engine", "add", "theirs", cluster.probe, "--join", "submitter.join")
    assert CONFINED in failure(sumito, "theirs")
    assert not (sumito.folder / "escaped").exists()
    assert FREE in failure(sumito, cluster.probe)
    assert (sumito.folder / "escaped").exists()


def test_a_build_is_confined_even_for_the_owner(sumito, cluster):
    repository = Repository(sumito.folder / "probing")
    repository.commit("Probe", {"probe.py": PROBE})
    engine = f"{repository.at('main')},build=/usr/bin/python3 probe.py {' '.join(cluster.words)}"
    confined = cluster.worker("--allow-external", *LIMITS)
    assert CONFINED in failure(sumito, engine)
    confined.kill()
    cluster.worker("--allow-external", "--no-sandbox", *LIMITS)
    assert "read=yes write=yes own=yes network=yes" in failure(sumito, engine)


def test_the_data_directory_stays_hidden_inside_a_readable_folder(sumito, cluster):
    sumito.folder.chmod(0o755)
    sumito.data.chmod(0o755)
    (sumito.data / "owner.token").chmod(0o644)
    sumito.write("open.txt", "for all").chmod(0o644)
    sumito.start("worker", *LIMITS, "--sandbox-read", sumito.folder)
    assert CONFINED in failure(sumito, cluster.probe, "--join", "submitter.join")
    assert "read=yes write=no" in failure(
        sumito, cluster.probe.replace("data/owner.token", "open.txt"), "--join", "submitter.join")


def test_a_worker_with_no_sandbox_refuses(sumito, cluster):
    refusing = sumito.write("bin/bwrap", "#!/bin/sh\necho no namespaces here >&2\nexit 1\n")
    refusing.chmod(0o755)
    sumito.start("worker", *LIMITS, env={"PATH": str(refusing.parent)})
    error = failure(sumito, cluster.probe, "--join", "submitter.join", status=3)
    assert "no namespaces here" in error and "--no-sandbox" in error


def test_local_workers_can_only_work(sumito, cluster):
    join = json.loads((sumito.data / "local-worker.join").read_text())
    assert join["token"] != cluster.owner["token"]
    for call in ("ListJobs", "Submit", "CreateToken"):
        assert outcome(Client(join).call, call)[0] == "PERMISSION_DENIED"
    (sumito.data / "coordinator.join").rename(sumito.folder / "owner.join")
    sumito.start("worker", "--threads", 1)
    assert sumito.json("match", "greedy", "random", "--games", 2, "--join", "owner.join")["games"]
