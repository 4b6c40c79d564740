"""What earlier releases stored must open whole. The fixtures are never made again."""

import gzip
import sqlite3

import pytest
from harness import ROOT

FIXTURES = ROOT / "tests" / "fixtures" / "v1"


@pytest.fixture
def old(sumito):
    sumito.write("data/sumito.db", gzip.decompress((FIXTURES / "sumito.db.gz").read_bytes()))
    return sumito


def test_a_version_1_store_opens(old):
    match = old.job(3)
    assert (match["wins"], match["losses"]) == (8, 12)
    assert match["digest"].startswith("4b586acce409")
    for job, games in ((1, 12), (3, 20), (5, 2)):
        old.run("jobs", "export", job, "--pgn", "games.pgn")
        assert len(old.json("replay", "games.pgn")["games"]) == games
    tree = old.json("book", "show", "tree")
    assert (tree["size"], tree["value"], len(tree["moves"])) == (100, 28, 16)
    assert old.json("match", "learnt,book=tree", "greedy", "--games", 2)["job"] == 6


def test_version_1_files_open(sumito):
    assert sumito.json("data", "summary", FIXTURES / "games.data")["positions"] == 753
    assert len(sumito.json("engine", "show", FIXTURES / "features.weights")["weights"]) == 40


@pytest.mark.parametrize("name, value, digest", [("patterns.weights", 16, "59214ce00f7f"),
                                                 ("nnue.weights", 44, "c23620fe4eab")])
def test_version_1_tables_give_the_scores_that_they_gave(sumito, name, value, digest):
    tree = sumito.json("explore", FIXTURES / name, "--game", "hexxagon", "--depth", 1,
                       "--positions", 60)
    assert (tree["value"], tree["digest"][:12]) == (value, digest)


@pytest.mark.parametrize("name, command", [("games.data", ("data", "summary")),
                                           ("features.weights", ("engine", "show"))])
def test_a_newer_file_is_refused_and_left_alone(sumito, name, command):
    old = (FIXTURES / name).read_bytes()
    newer = old[:8] + (99).to_bytes(4, "little") + old[12:]
    path = sumito.write(name, newer)
    sumito.refuses(*command, path, saying=["format version 99", "upgrade"])
    assert path.read_bytes() == newer


def test_a_newer_store_is_refused_and_left_alone(old):
    store = sqlite3.connect(old.data / "sumito.db")
    store.execute("PRAGMA user_version = 99")
    store.close()
    before = (old.data / "sumito.db").read_bytes()
    for command in (("jobs", "list"), ("match", "greedy", "random")):
        old.refuses(*command, saying=["format version 99", "upgrade"])
    assert (old.data / "sumito.db").read_bytes() == before


def test_another_search_revision_is_another_player(old):
    """Rewrites the stored engines' revision, which follows their last option, from 1 to 99."""
    store = sqlite3.connect(old.data / "sumito.db")
    for table, column in (("jobs", "status"), ("engines", "engine")):
        for row, value in store.execute(f"SELECT rowid, {column} FROM {table}").fetchall():
            value = value.replace(b"10\x28\x01", b"10\x28\x63")
            if table == "jobs":
                value = value.replace(b"explore\x28\x02", b"explore\x28\x01")  # Done to paused.
            store.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (value, row))
    store.commit()
    store.close()
    old.refuses("jobs", "resume", 4, saying="search revision 99")
    assert old.json("engine", "show", "learnt")["name"].startswith("learnt@r")
    assert old.job(3)["games"] == 20
