"""The wheel, installed in an environment of its own outside the checkout."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from harness import BINARY, PATIENCE, ROOT
from standing import Cluster

# An interpreter that has the package's dependencies, pandas, Optuna, pip and pytest.
BASE = os.environ.get("SUMITO_WHEEL_PYTHON", sys.executable)


def run(*command, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, text=True, timeout=PATIENCE,
                          **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    run(ROOT / "scripts/wheel", folder)
    run(BASE, "-m", "venv", "--without-pip", "--system-site-packages", folder)
    run(folder / "bin/python", "-m", "pip", "install", "--no-index", *folder.glob("sumito-*.whl"))
    return folder


@pytest.fixture
def python(environment, sumito):
    """Runs a copy of a file in the test's folder. Nothing of the checkout is on its path."""
    def run_copy(source, *arguments, module=()):
        shutil.copy(source, sumito.folder / f"copy_{source.name}")
        return run(environment / "bin/python", "-I", *module, f"copy_{source.name}", *arguments,
                   cwd=sumito.folder, env={**sumito.env, "SUMITO": BINARY})
    return run_copy


def test_optuna_plays_its_trials_on_a_cluster_over_tls(sumito, python):
    assert "certificate" in Cluster(sumito, "--tls", "--workers", 1).token("submitter")
    printed = python(ROOT / "examples/optuna_study.py", "submitter.join", "--trials", 3,
                     "--at-once", 2, "--games", 10, "--nodes", 100)
    jobs = sumito.json("jobs", "list")["jobs"]
    assert [(job["state"], job["games"], job["submitter"]) for job in jobs] == [
        ("done", 10, "submitter")] * 4
    best = max((1, 2, 3), key=lambda number: sumito.job(number)["elo"])
    assert jobs[0]["engines"] == jobs[-best]["engines"]
    assert f"{sumito.job(4)['elo']:+.0f} Elo" in printed


def test_a_network_that_is_trained_outside_beats_material(sumito, python):
    sumito.coordinator("--workers", 1)
    printed = python(ROOT / "examples/train_network.py", "data", "--games", 600, "--nodes", 50)
    assert f"on {sumito.job(1)['positions']} positions" in printed
    assert sumito.json("engine", "show", "./outside.weights")["model"] == "nnue"
    assert sumito.job(2)["elo"] > sumito.job(2)["elo95"]


def test_the_manuals_code_runs(sumito, python):
    sumito.coordinator("--workers", 1)
    code = "".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S))
    python(sumito.write("manual.py", re.sub(r"\b(games|nodes)=\d+", r"\1=20", code)))
    assert sumito.job(1)["games"] == 20


def test_the_package(sumito, python):
    Cluster(sumito, "--tls", "--workers", 1)
    python(ROOT / "tests/e2e/wheel/package_checks.py", "-q", module=("-m", "pytest"))
