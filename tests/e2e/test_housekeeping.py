"""Pruning the store, and the limit on a worker's cache."""

import gzip
import os
import sqlite3

from harness import BINARY, ROOT, wait_until
from repositories import Repository
from standing import Cluster

QUICK = ("--nodes", 20, "--workers", 1)
EVERYTHING = ("prune", "--older-than", "0")


def size_of_store(sumito):
    return sum(path.stat().st_size for path in sumito.data.glob("sumito.db*"))


def pruned_jobs(sumito):
    return {job["job"] for job in sumito.json("jobs", "list")["jobs"] if job["pruned"]}


def test_the_space_returns_and_the_results_stay(sumito):
    sumito.run("match", "material", "greedy", "--games", 200, *QUICK)
    # The ratings must go on knowing that these repeat the first match's games.
    sumito.run("match", "material", "greedy", "--games", 100, *QUICK)
    sumito.run("tournament", "material", "greedy", "random", "--games", 20, *QUICK)
    sumito.run("selfplay", "random", "--games", 12000, "--workers", 1)
    sumito.run("train", "--from", "material", "--model", "features", "--generations", 1, "--games",
               60, *QUICK)

    def answers():
        return [sumito.json("ratings"), sumito.json("ratings", "--advantage", "--pool"),
                *(sumito.job(number) for number in range(1, 7))]

    before, size = answers(), size_of_store(sumito)
    listed = sumito.json("jobs", "list")["jobs"]
    assert 0.7 * size < sum(job["bytes"] for job in listed) < size
    assert "nothing to prune" in sumito.run("prune", "--older-than", "30d").stdout
    plan = sumito.json(*EVERYTHING, "--dry-run")
    assert sumito.json("jobs", "list")["jobs"] == listed and size_of_store(sumito) == size
    assert {job["job"]: job["games"] for job in plan["pruned"]} == {
        job["job"]: job["games"] for job in listed}

    assert sumito.json(*EVERYTHING)["pruned"] == plan["pruned"]
    assert size_of_store(sumito) < size / 10
    assert answers() == before and pruned_jobs(sumito) == {1, 2, 3, 4, 5}
    assert sumito.json("verify")["damaged"] == [] == sumito.json(*EVERYTHING)["pruned"]
    for command in [("jobs", "export", 1, "--pgn", "gone.pgn"), ("jobs", "explain", 1),
                    ("jobs", "export", 5, "--table", "games", "--out", "gone.csv"),
                    ("data", "summary", "job:4"), ("fit", "job:4", "--workers", 1)]:
        sumito.refuses(*command, saying="pruned")
    assert not list(sumito.folder.glob("gone*"))
    sumito.run("jobs", "export", 5, "--table", "steps", "--out", "steps.csv")
    assert sumito.json("jobs", "rerun", 2, "--workers", 1)["digest"] == sumito.job(2)["digest"]


def test_what_an_unfinished_job_needs_stays(sumito):
    sumito.run("selfplay", "material", "--games", 60, *QUICK)
    sumito.run("match", "greedy", "random", "--games", 20, "--workers", 1)
    sumito.coordinator()
    sumito.run("fit", "job:1", "--model", "features", "--detach")
    sumito.run("jobs", "pause", 3)
    sumito.run("match", "greedy", "random", "--games", 10**8, "--seed", 5, "--detach")
    sumito.start("worker", "--threads", 1)
    sumito.wait_for_games(4, 10)

    kept = {job["job"]: job["reason"] for job in sumito.json(*EVERYTHING)["kept"]}
    assert set(kept) == {1, 3, 4} and "job 3" in kept[1] and pruned_jobs(sumito) == {2}
    sumito.run("jobs", "cancel", 4)
    cancelled = sumito.job(4)
    assert sumito.json("jobs", "resume", 3)["positions"] > 0
    sumito.run(*EVERYTHING)
    assert pruned_jobs(sumito) == {1, 2, 4} and sumito.job(4) == cancelled


def test_a_tree_and_a_tune_go_on_after_pruning(sumito):
    sumito.run("explore", "material", "--name", "tree", "--positions", 20, *QUICK)
    sumito.run("tune", "material", "--option", "aspiration", "--games", 80, *QUICK)
    sumito.run("backup", "whole")
    assert [job["job"] for job in sumito.json(*EVERYTHING)["pruned"]] == [2]
    for command in [("tune", "--extend", 2, "--games", 80, "--workers", 1),
                    ("explore", "material", "--name", "tree", "--positions", 40, *QUICK)]:
        assert sumito.json(*command)["digest"] == sumito.json(*command, "--data", "whole")["digest"]


def test_the_builds_of_old_jobs_go_and_can_be_made_again(sumito):
    repository = Repository(sumito.folder / "small")
    repository.engine(tag="kept", skill=90)
    repository.engine(tag="tried", skill=50)
    sumito.run("engine", "add", "base", repository.at("kept"))
    match = sumito.json("match", repository.at("tried"), "base", "--depth", 1, "--games", 4,
                        "--workers", 1)
    assert sumito.json("prune", "--older-than", "1h")["builds"] == 0
    assert sumito.json(*EVERYTHING, "--dry-run")["builds"] == 1
    assert sumito.json("engine", "show", repository.at("tried"))["builds"]
    report = sumito.json(*EVERYTHING)
    assert report["builds"] == 1 and report["bytes_after"] < report["bytes_before"]
    assert "builds" not in sumito.json("engine", "show", repository.at("tried"))
    assert sumito.json("engine", "show", "base")["builds"]
    assert sumito.json("jobs", "rerun", 1, "--workers", 1)["digest"] == match["digest"]


def test_a_version_1_store_is_pruned(sumito):
    stored = gzip.decompress((ROOT / "tests/fixtures/v1/sumito.db.gz").read_bytes())
    path = sumito.write("data/sumito.db", stored)
    ratings, plan = sumito.json("ratings"), sumito.json(*EVERYTHING, "--dry-run")
    assert plan["pruned"] and path.read_bytes() == stored
    assert sumito.json(*EVERYTHING)["pruned"] == plan["pruned"]
    assert sumito.json("ratings") == ratings and sumito.json("verify")["damaged"] == []


def test_damage_to_what_pruning_kept_is_named(sumito):
    sumito.run("match", "greedy", "random", "--games", 20, "--workers", 1)
    sumito.run(*EVERYTHING)
    with sqlite3.connect(sumito.data / "sumito.db") as store:
        store.execute("UPDATE batches SET summaries = substr(summaries, 2)")
    store.close()
    assert "damaged" in sumito.json("ratings")["notes"][0]
    assert sumito.json("verify", status=1)["damaged"][0]["job"] == 1


def test_an_age_needs_its_unit(sumito):
    for age in ("30", "-1d", "soon", ""):
        sumito.refuses("prune", "--older-than", age, saying="such as 30d")


def test_a_workers_cache_keeps_to_its_limit(sumito):
    cluster = Cluster(sumito)
    cluster.token("worker")
    notes = sumito.write("kept/notes.txt", bytes(2 << 20))
    cluster.worker("--allow-external", "--engine-memory", 0, "--threads", 1, "--cache", "kept",
                   "--cache-limit", 1)

    def cached():
        return {path.name for path in notes.parent.glob("*/engine-*")}

    # Each takes over half of the limit, and reads its file for every command.
    for name in "abc":
        sumito.write(f"{name}/net.bin", os.urandom(600_000))
        sumito.write(f"{name}/engine-{name}", f"""#!/bin/sh
            while read -r line && [ -s "$(dirname "$0")/net.bin" ]; do echo "$line"; done |
              exec "{BINARY}" uai greedy\n""").chmod(0o755)
    match = sumito.json("tournament", *(f"{name}/engine-{name},file=net.bin" for name in "abc"),
                        "--games", 2, "--depth", 1)
    assert match["games"] == 6 and sumito.json("workers")["workers"][0]["forfeits"] == 0
    wait_until(lambda: len(cached()) == 1, "the idle worker to trim its cache")
    assert notes.exists()
