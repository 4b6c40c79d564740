"""A damaged store gives no wrong answer, and `verify` names and repairs the damage."""

import contextlib
import gzip
import re
import sqlite3

import pytest
from harness import ROOT

MATCH = ("match", "material", "greedy", "--nodes", 50, "--games", 120, "--batch", 10)
EXPLORE = ("explore", "material", "--positions", 400, "--nodes", 20, "--name", "tree")


def change(sumito, sql, *values):
    with contextlib.closing(sqlite3.connect(sumito.data / "sumito.db")) as store, store:
        return store.execute(sql, values).fetchone()


def flip(sumito, table, column, where="1"):
    row, value = change(sumito, f"SELECT rowid, {column} FROM {table} WHERE {where}")
    value = bytearray(value)
    value[len(value) // 2] ^= 4
    change(sumito, f"UPDATE {table} SET {column} = ? WHERE rowid = ?", bytes(value), row)


def exported(sumito, job):
    sumito.run("jobs", "export", job, "--pgn", "games.pgn")
    # A game that is played again takes other times, and the first release kept only the scores.
    text = (sumito.folder / "games.pgn").read_text()
    return re.sub(r"\s\{[0-9.]+s\}|/\d+\s[0-9.]+s,\sn=\d+", "", text).split()


@pytest.mark.parametrize("first_unit", [0, 20, 50])
def test_a_missing_batch_is_named_and_played_again(sumito, first_unit):
    digest = sumito.json(*MATCH)["digest"]
    games = exported(sumito, 1)
    change(sumito, "DELETE FROM batches WHERE first_unit = ?", first_unit)
    for command in (("jobs", "export", 1, "--pgn", "lost.pgn"), ("fit", "job:1", "--out", "w")):
        assert f"job 1 from unit {first_unit} is missing" in sumito.run(*command, status=3).stderr
    assert not (sumito.folder / "lost.pgn").exists()
    (damage,) = sumito.json("verify", status=1)["damaged"]
    assert (damage["job"], damage["first_unit"], damage["units"]) == (1, first_unit, 10)
    assert sumito.json("verify", "--repair")["repaired"] == [damage]
    assert sumito.json("verify")["damaged"] == []
    assert (sumito.job(1)["digest"], exported(sumito, 1)) == (digest, games)


def test_ratings_leave_out_a_damaged_job_by_name(sumito):
    sumito.run("match", "greedy", "random", "--games", 20)
    alone = sumito.json("ratings")["players"]
    sumito.run(*MATCH)
    both = sumito.json("ratings")
    flip(sumito, "batches", "summaries", "job = 2 AND first_unit = 30")
    ratings = sumito.json("ratings")
    assert ratings["players"] == alone
    assert any("job 2, which is damaged" in note for note in ratings["notes"])
    sumito.run("verify", "--repair")
    assert sumito.json("ratings") == both


@pytest.mark.parametrize("lost", [False, True])
def test_a_damaged_page_of_a_tree_is_named_and_made_again(sumito, lost):
    sumito.run(*EXPLORE)
    tree = sumito.json("book", "show", "tree")
    if lost:
        change(sumito, "DELETE FROM tree_pages WHERE rowid = (SELECT max(rowid) FROM tree_pages)")
    else:
        flip(sumito, "tree_pages", "nodes")
    assert "tree of job 1" in sumito.run("book", "show", "tree", status=3).stderr
    assert [damage["job"] for damage in sumito.json("verify", status=1)["damaged"]] == [1]
    sumito.run("verify", "--repair")
    assert sumito.json("book", "show", "tree") == tree


def test_what_cannot_be_made_again_stays_named_until_it_is_deleted(sumito):
    sumito.run("match", "greedy", "random", "--games", 4, "--movetime", 200, "--batch", 1)
    sumito.run("match", "greedy", "random", "--games", 4)
    sumito.run("match", "greedy", "random", "--games", 4, "--seed", 2)
    change(sumito, "DELETE FROM batches WHERE job = 1 AND first_unit = 0")
    change(sumito, "DELETE FROM jobs WHERE id = 2")
    assert "job 2 is missing" in sumito.run("jobs", "show", 2, status=3).stderr
    assert [job["kind"] for job in sumito.json("jobs", "list")["jobs"]] == [
        "match", "damaged", "match"]
    report = sumito.json("verify", "--repair", status=1)
    assert {damage["job"] for damage in report["damaged"]} == {1, 2}
    for job in (1, 2):
        sumito.run("jobs", "delete", job)
    assert sumito.json("verify")["damaged"] == []
    assert sumito.job(3)["games"] == 4


def test_a_damaged_file_is_never_used_and_can_be_added_again(sumito):
    weights = ROOT / "tests/fixtures/v1/features.weights"
    sumito.run("engine", "add", "mine", weights)
    change(sumito, "UPDATE checksums SET checksum = 1 WHERE key IN (SELECT sha256 FROM files)")
    assert len(sumito.json("verify", "--repair")["repaired"]) == 1
    flip(sumito, "files", "bytes")
    assert "damaged" in sumito.run("engine", "show", "mine", status=3).stderr
    assert sumito.json("verify", "--repair", status=1)["damaged"][0]["kind"] == "file"
    sumito.run("engine", "add", "again", weights)
    sumito.run("verify")
    sumito.run("engine", "show", "mine")


def test_a_version_1_store_is_verified_unchanged_and_repaired(sumito):
    store = gzip.decompress((ROOT / "tests/fixtures/v1/jobs.db.gz").read_bytes())
    sumito.write("data/sumito.db", store)
    assert sumito.json("verify", "--repair")["damaged"] == []
    assert (sumito.data / "sumito.db").read_bytes() == store
    games = exported(sumito, 1)
    change(sumito, "DELETE FROM batches WHERE job = 1 AND first_unit = 0")
    sumito.run("jobs", "export", 1, "--pgn", "lost.pgn", status=3)
    assert sumito.json("verify", status=1)["damaged"][0]["job"] == 1
    sumito.run("verify", "--repair")
    assert exported(sumito, 1) == games


def test_verify_runs_beside_a_coordinator_and_a_repair_does_not(sumito):
    sumito.refuses("verify", saying="no store")
    sumito.coordinator("--workers", 1)
    sumito.run(*MATCH)
    sumito.run("selfplay", "greedy", "--games", 10**7, "--detach")
    sumito.wait_for_games(2)
    sumito.run("verify")
    sumito.run("jobs", "cancel", 2)
    change(sumito, "DELETE FROM batches WHERE job = 1 AND first_unit = 0")
    sumito.refuses("verify", "--repair", saying="stop it")
