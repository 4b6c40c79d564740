"""One copied file, in root file systems that have no package beyond their base."""

import json
import shutil
import subprocess

import pytest
from harness import BUILD, PATIENCE, wait_until
from standing import Cluster

ROOTS = {
    "debian-11": BUILD / "roots/bullseye",
    "debian-12": BUILD / "roots/bookworm",
    # The C library of RHEL 8, with no programs.
    "glibc-2.28": BUILD / "roots/glibc-2.28/x86_64-conda-linux-gnu/sysroot",
    "empty": None,
}
TRAIN = ("train", "--from", "material", "--generations", 2, "--games", 300, "--nodes", 50,
         "--workers", 1, "--json")
MATCH = ("match", "default", "material", "--games", 40, "--nodes", 200)


@pytest.fixture(params=ROOTS)
def inside(request, tmp_path):
    """The arguments that make bwrap run the portable binary in a root, in the folder /work."""
    work = tmp_path / "work"
    work.mkdir()
    shutil.copy(BUILD / "sumito-portable", work / "sumito")
    root = ROOTS[request.param]
    # A bare root has no hosts file. Whoever starts a machine or a container supplies one.
    hosts = tmp_path / "hosts"
    hosts.write_text("127.0.0.1 localhost\n")
    if root:
        (root / "etc/hosts").touch()
    binds = [word for entry in (root.iterdir() if root else [])
             if entry.name not in ("dev", "proc", "tmp") and entry.exists()
             for word in ("--ro-bind", entry.resolve(), f"/{entry.name}")]
    return [*binds, "--ro-bind", hosts, "/etc/hosts", "--dev", "/dev", "--proc", "/proc", "--tmpfs",
            "/tmp", "--bind", work, "/work", "--chdir", "/work", "--clearenv", "--die-with-parent",
            "/work/sumito"]


def test_it_loads_no_library():
    headers = subprocess.check_output(["readelf", "-ld", BUILD / "sumito-portable"], text=True)
    assert "LOAD" in headers and "INTERP" not in headers and "NEEDED" not in headers


def test_it_trains_as_the_ordinary_build_does(sumito, inside):
    process = sumito.start(*inside, *TRAIN, program="bwrap")
    there = json.loads(process.communicate(timeout=PATIENCE)[0])
    here = json.loads(sumito.run(*TRAIN).stdout)
    assert process.returncode == 0 and len(there["generations"]) == 2
    assert there["players"] == here["players"]


def test_it_joins_a_cluster_over_tls(sumito, inside):
    expected = sumito.json(*MATCH, "--data", "alone", "--workers", 1)["digest"]
    cluster = Cluster(sumito, "--tls")
    port = cluster.process.address.rpartition(":")[2]
    sumito.run("token", "create", "--role", "worker", "--name", "far", "--out", "work/worker.join",
               "--address", f"localhost:{port}")
    worker = sumito.start(*inside, "worker", "--join", "worker.join", program="bwrap")
    wait_until(lambda: "joined" in worker.log.read_text() or worker.poll(), "the worker")
    assert worker.poll() is None, worker.log.read_text()
    assert sumito.json(*MATCH)["digest"] == expected
