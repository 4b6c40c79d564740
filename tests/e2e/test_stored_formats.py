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


@pytest.mark.parametrize("name, game, value, digest", [
    ("patterns.weights", "hexxagon", 16, "59214ce00f7f"),
    ("nnue.weights", "hexxagon", 44, "c23620fe4eab"),
    ("tiles.weights", "ataxx", 26, "0194535462a8"),
    ("tactics.weights", "ataxx", 5, "1b0321158725")])
def test_version_1_tables_give_the_scores_that_they_gave(sumito, name, game, value, digest):
    tree = sumito.json("explore", FIXTURES / name, "--game", game, "--depth", 1, "--positions", 60)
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
    store = sqlite3.connect(old.data / "sumito.db")
    status, = store.execute("SELECT status FROM jobs WHERE rowid = 4").fetchone()
    paused = status.replace(b"explore\x28\x02", b"explore\x28\x01")
    store.execute("UPDATE jobs SET status = ? WHERE rowid = 4", (paused,))
    store.commit()
    store.close()
    old.refuses("jobs", "resume", 4, saying="search revision 1")
    assert old.json("engine", "show", "learnt")["name"].startswith("learnt@r")
    assert old.job(3)["games"] == 20


def test_an_engine_of_revision_1_plays_the_games_that_it_played(old):
    match = old.json("match", "learnt", "greedy", "--games", 20, "--nodes", 3000,
                     "--book", "random")
    assert match["digest"].startswith("c1dff3c7daae")
