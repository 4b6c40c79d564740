"""`jobs explain`, and the depth, nodes and time that games record for it."""

import gzip
import re
import sys

from harness import ROOT


def test_a_weaker_engine_is_explained_and_its_collapses_are_a_book(sumito):
    match = sumito.json("match", "default,nodes=30,name=small", "default,nodes=200,name=large",
                        "--games", 100, "--pgn", "games.pgn")
    found = sumito.json("jobs", "explain", 1, "--out", "collapses.txt", "--count", 20)
    assert (found["engine"], found["games"]) == ("small", 100)
    assert found["score"] == (match["wins"] + match["draws"] / 2) / 100
    for table in ("colour", "opening", "length", "termination", "worker"):
        assert sum(row["games"] for row in found[table]) == 100, table
        assert all(row["low"] <= row["score"] <= row["high"] for row in found[table])
    assert "unknown" not in [row["name"] for row in found["worker"]]
    assert any(row["marked"] and row["change"] < 0 for row in found["phase"])
    small, large = found["engines"]
    assert small["depth"] < large["depth"] and small["nodes"] < large["nodes"] < 250

    book = (sumito.folder / "collapses.txt").read_text().splitlines()
    assert book == [collapse["fen"] for collapse in found["collapses"]] and len(set(book)) == 20
    assert sumito.json("match", "greedy", "random", "--book", "collapses.txt",
                       "--games", 40)["games"] == 40
    games = (sumito.folder / "games.pgn").read_text().split("[Event ")[1:]
    for collapse in found["collapses"]:
        moves = re.findall(r"(\S+)\s\{([-+]?M?[0-9.]+)/\d+ \d+\.\d{3}s, n=\d+\}",
                           games[collapse["game"] - 1])
        move, score = moves[collapse["ply"]]
        assert move == collapse["move"]
        assert "M" in score or round(100 * float(score)) == collapse["before"]
    text = sumito.run("jobs", "explain", 1, "--engine", "large").stdout
    assert text.startswith("large scored") and "* It gains ground" in text


def test_a_uai_engines_depth_is_that_of_its_score(sumito):
    script = (ROOT / "tests/e2e/fake_engine.py").read_text()
    sumito.write("engine/fake", f"#!{sys.executable}\n{script}").chmod(0o755)
    sumito.run("match", "engine/fake,arg=chatty", "greedy", "--games", 2, "--depth", 1,
               "--pgn", "games.pgn")
    assert re.search(r"\{\+0\.12/1 \d\.\d{3}s\}", (sumito.folder / "games.pgn").read_text())
    fake = sumito.json("jobs", "explain", 1)["engines"][0]
    assert (fake["depth"], fake["nodes"], fake["nps"]) == (1, None, None)


def test_a_tournament_is_explained_for_one_engine(sumito):
    sumito.run("tournament", "material", "greedy", "random", "--nodes", 20, "--games", 40)
    found = sumito.json("jobs", "explain", 1, "--engine", "greedy")
    assert [(row["name"], row["games"]) for row in found["opponent"]] == [
        ("material", 40), ("random", 40)]
    assert "opponent" in [finding["table"] for finding in found["findings"]]


def test_games_from_the_first_release_are_explained_without_efforts(sumito):
    sumito.write("data/sumito.db",
                 gzip.decompress((ROOT / "tests/fixtures/v1/jobs.db.gz").read_bytes()))
    matches = [job for job in sumito.json("jobs", "list")["jobs"] if job["kind"] == "match"]
    assert matches
    for job in matches:
        found = sumito.json("jobs", "explain", job["job"])
        assert (found["games"], found["engines"]) == (sumito.job(job["job"])["games"], [])


def test_what_cannot_be_explained_is_refused(sumito):
    sumito.run("selfplay", "greedy", "--games", 2)
    sumito.run("match", "greedy", "random", "--games", 4)
    sumito.refuses("jobs", "explain", 1, saying="no games between two engines")
    sumito.refuses("jobs", "explain", 2, "--engine", "nobody", saying=["nobody", "greedy, random"])
    sumito.refuses("jobs", "explain", 2, "--out", "none.txt", saying="no loser's score collapsed")
    assert not (sumito.folder / "none.txt").exists()
