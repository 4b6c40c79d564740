"""Jobs give the answers of the first release, and its data directory goes on where it stopped.

jobs.db.gz is a store that the first release made. jobs.json.gz has what that release printed: for
the commands that made its finished jobs, for `jobs show`, and on resuming the unfinished ones.
"""

import gzip
import json
import sqlite3

import pytest
from harness import ROOT

FIXTURES = ROOT / "tests" / "fixtures" / "v1"
RELEASED = json.loads(gzip.decompress((FIXTURES / "jobs.json.gz").read_bytes()))
STORE = gzip.decompress((FIXTURES / "jobs.db.gz").read_bytes())


def assert_holds(now, then, path="", skipped=()):
    """Every key that the release printed is there, with the same value and type."""
    if isinstance(then, dict):
        for key in then.keys() - set(skipped):
            assert key in now, f"{path}.{key}"
            assert_holds(now[key], then[key], f"{path}.{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), path
        for index, (a, b) in enumerate(zip(now, then)):
            assert_holds(a, b, f"{path}[{index}]")
    else:
        assert type(now) is type(then), path
        assert now == (pytest.approx(then, abs=1e-9) if isinstance(then, float) else then), path


@pytest.fixture
def old(sumito):
    sumito.write("data/sumito.db", STORE)
    return sumito


def test_commands_print_what_they_printed(sumito):
    sumito.write("p.csv", "lmp_base,10,1,40,4,0.02\nrfp_margin,70,0,200,20,0.01\n")
    for command in RELEASED["commands"]:
        # The default openings have changed since.
        openings = [] if command["arguments"][0] == "explore" else ["--book", "random"]
        now = sumito.json(*command["arguments"], *openings, status=command["status"])
        assert_holds(now, command["json"], command["arguments"][0], skipped=["seconds"])


def test_the_first_default_is_the_same_engine_under_another_name(sumito):
    def identity(engine):
        return sumito.json("engine", "show", engine)["identity"]

    released = "b5a0acdde263e0653c7016398d1bed2ea80cc3899fb6e798a585985b17f53e2b"
    assert identity("default@1") == identity("default@1,search=stock") == released
    assert identity("default,search=tuned") == identity("default") != released
    sumito.run("engine", "add", "child", "material,lmp_base=9,parent=default@1")
    assert sumito.json("selfplay", "default@1", "--games", 8, "--nodes", 200, "--random-plies", 8,
                       "--seed", 1)["digest"].startswith("6d1a78940ee65754544874b075accc45")
    sumito.refuses("engine", "show", "default,search=best", saying="tuned or stock")
    sumito.refuses("engine", "show", "greedy,search=tuned", saying="does not search")


def assert_shows_the_same(old):
    for job, then in RELEASED["shown"].items():
        # The release gave a sweep's clamped Elo as its bound, which few games do not support.
        sweep = then.get("elo_is_bound")
        assert_holds(old.job(job), then, job, skipped=["headline"] if sweep else [])
    assert_holds(old.json("ratings"), RELEASED["ratings"])
    assert_holds(old.json("book", "show", "tree"), RELEASED["book"])


def test_the_store_shows_the_same_figures_before_and_after_its_upgrade(old):
    assert_shows_the_same(old)
    assert (old.data / "sumito.db").read_bytes() == STORE
    old.run("engine", "add", "another", "greedy,nodes=3")
    assert sqlite3.connect(old.data / "sumito.db").execute("PRAGMA user_version").fetchone()[0] > 1
    assert_shows_the_same(old)
    old.refuses("engine", "add", "slow-g3", "greedy", saying="has not finished")


def test_unfinished_jobs_resume_to_the_same_end(old):
    assert len(RELEASED["resumed"]) == 7
    for job, then in RELEASED["resumed"].items():
        assert_holds(old.json("jobs", "resume", job, status=(0, 1, 4)), then, job, ["seconds"])
    train, = (job for job, then in RELEASED["shown"].items()
              if then["kind"] == "train" and then["state"] == "paused")
    assert len(old.json("jobs", "resume", train)["generations"]) == 3
    grow = ("explore", "material", "--positions", 1500, "--playouts", 1, "--nodes", 20)
    assert old.json(*grow, "--name", "tree")["digest"] == old.json(*grow)["digest"]
    assert old.json("book", "show", "tree")["size"] == 1500
