"""analyse and annotate, and MultiPV and searchmoves over UAI."""

import re
import sys
from pathlib import Path

import pytest
from harness import BINARY

FAKE = Path(__file__).with_name("fake_engine.py")
# Black takes White's last stone with b2, or by jumping beside it.
WIPE_OUT = "7/7/7/7/2o4/7/x6 x 0 1"
GAME = """\
[Event "Club night"]
[Black "Ann \\"A\\""]
[White "Bo"]
[Result "0-1"]
[Odd "kept"]

{Before} 1. g2 {first
of two lines} a2 $1 2. g2e4!? (2. g3 {old variation}) 2... a3 ; to the end
3. e4c4 b3 4. a7a5 b4 0-1

[Event "Broken"]

1. g2 d4 *

"""


def lines_of(sumito, *arguments):
    position, = sumito.json("analyse", *arguments)["positions"]
    return position["lines"]


def script(sumito, name, text):
    sumito.write(name, f"#!/bin/sh\n{text}\n").chmod(0o755)
    return f"./{name}"


def test_gives_the_best_moves_with_legal_lines(sumito):
    report = sumito.json("analyse", "default", "--line", "1. g2 a2", "--multipv", 4, "--depth", 4)
    position, = report["positions"]
    assert position["fen"] == "x5o/7/7/7/7/o5x/o5x x 0 2"
    scores = [line["score"] for line in position["lines"]]
    assert len(scores) == 4 and scores == sorted(scores, reverse=True)
    sumito.write("lines.txt", "".join(f"g2 a2 {' '.join(line['pv'])}\n"
                                      for line in position["lines"]))
    assert len(sumito.json("replay", "lines.txt")["games"]) == 4
    assert all(line["pv"][0] == line["move"] and "mate" not in line for line in position["lines"])
    some = lines_of(sumito, "--searchmoves", "g2,a7a5", "--multipv", 9, "--nodes", 500)
    assert {line["move"] for line in some} == {"g2", "a7a5"}


def test_reports_forced_ends_and_finished_games(sumito):
    best = lines_of(sumito, "material", "--fen", WIPE_OUT, "--depth", 3)[0]
    assert (best["mate"], best["score"]) == (1, 29999)
    assert "wins in 1" in sumito.run("analyse", "--fen", WIPE_OUT, "--depth", 3).stdout
    for arguments in (("--fen", WIPE_OUT, "--line", "b2"), ("--fen", "xx1/3/3 o")):
        position, = sumito.json("analyse", *arguments)["positions"]
        assert (position["finished"], position["lines"]) == ("1-0", [])


def test_refuses_what_it_cannot_analyse(sumito):
    sumito.refuses("analyse", "--line", "g2 d4", saying=["ply 2", "'d4'", "legal moves are: a1a3"])
    sumito.refuses("analyse", "--fen", WIPE_OUT, "--line", "b2 a2", saying="finished 1-0")
    sumito.refuses("analyse", "--searchmoves", "d4", saying="legal moves")
    sumito.refuses("analyse", "greedy", saying="gives scores")
    sumito.refuses("analyse", "--game", "abalone3", saying="two-player")
    sumito.refuses("analyse", "--fen", "x2o/4/3/o2x x", saying="7 rows")
    sumito.write("book.txt", WIPE_OUT)
    sumito.refuses("analyse", "--book", "book.txt", "--line", "g2", saying="--book")


def test_a_book_comes_out_whole_and_alike_on_any_number_of_workers(sumito):
    sumito.run("explore", "material", "--positions", 300, "--nodes", 20, "--name", "t")
    sumito.run("book", "export", "t", "--count", 120, "--ply", "1-9", "--out", "book.txt")
    one, three = (sumito.json("analyse", "--book", "book.txt", "--multipv", 10, "--depth", 2,
                              "--no-pruning", "--workers", workers) for workers in (1, 3))
    assert (one["digest"], one["positions"]) == (three["digest"], three["positions"])
    book = (sumito.folder / "book.txt").read_text().splitlines()
    assert [position["fen"] for position in one["positions"]] == book
    assert len(sumito.job(one["job"])["positions"]) == 100
    assert sumito.json("jobs", "resume", one["job"])["positions"] == one["positions"]


def test_the_built_in_engine_ranks_moves_over_uai(sumito):
    said = sumito.run("uai", "material", stdin="setoption name MultiPV value 2\nposition startpos\n"
                      "go searchmoves a7a5 g1e3 g2 depth 2\nquit\n").stdout
    ranked = re.findall(r"info depth 2 multipv (\d) .* pv (\S+)", said)
    assert [rank for rank, _ in ranked] == ["1", "2"]
    assert ranked[0][1] == "g2" and ranked[1][1] in ("a7a5", "g1e3") and "bestmove g2" in said
    engine = script(sumito, "engine", f'exec "{BINARY}" uai default')
    asked = ("--line", "g2", "--multipv", 3, "--depth", 4)
    assert lines_of(sumito, engine, *asked) == lines_of(sumito, "default", *asked)


def test_an_engine_without_multipv_has_the_children_searched(sumito):
    plain = script(sumito, "plain", f'"{BINARY}" uai material | grep --line-buffered -v MultiPV')
    asked = ("--fen", "x2o/1x2/2o1/o2x x", "--multipv", 50, "--depth", 2)
    found, exact = (lines_of(sumito, *engine, *asked)
                    for engine in ([plain], ["material", "--no-pruning"]))
    assert {line["move"]: line["score"] for line in found} == \
        {line["move"]: line["score"] for line in exact}
    # This one sends a score and no line, and takes no option after its first `isready`.
    terse = script(sumito, "terse", f'exec "{sys.executable}" "{FAKE}" normal')
    assert [line["score"] for line in lines_of(sumito, terse, "--multipv", 2, "--depth", 1)] == \
        [-5, -5]
    silent = script(sumito, "silent", f'exec "{sys.executable}" "{FAKE}" silent')
    sumito.refuses("analyse", silent, saying="gave no score")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_annotate_adds_to_the_record_and_takes_nothing_away(sumito, line_end):
    sumito.write("in.pgn", GAME.replace("\n", line_end))
    report = sumito.json("annotate", "in.pgn", "--out", "out.pgn", "--nodes", 2000)
    assert (report["games"], report["skipped"], report["moves"]) == (1, 1, 8)
    ann, bo = report["players"]
    assert (ann["name"], ann["moves"], ann["points"], bo["points"]) == ('Ann "A"', 4, 0, 1)
    assert ann["mistakes"] + ann["blunders"] > 0 and ann["mean_loss"] > bo["mean_loss"]
    written = (sumito.folder / "out.pgn").read_text()
    score = r"\{(?:[+-]\d+|\w+ in \d+)\}"
    marks = sum(player[kind] for player in (ann, bo)
                for kind in ("inaccuracies", "mistakes", "blunders"))
    bare, variations = re.subn(rf"\s\([^()]* {score}\)", "", written)
    bare, scores = re.subn(rf"\s{score}", "", bare)
    bare, glyphs = re.subn(r" \$[246]", "", bare)
    assert (bare, scores, variations, glyphs) == (GAME, 8, marks, marks)
    assert re.search(rf"old variation\}}\)\s{score}", written)
    before, after = (sumito.json("replay", name, status=2) for name in ("in.pgn", "out.pgn"))
    assert before["games"] == after["games"]
    sumito.run("jobs", "export", report["job"], "--pgn", "again.pgn")
    assert (sumito.folder / "again.pgn").read_text() == written


def test_annotate_takes_a_job_and_other_games_notations(sumito):
    sumito.run("match", "greedy", "random", "--games", 2, "--game", "abalone", "--max-plies", 12,
               "--pgn", "nacre.pgn", "--notation", "nacre")
    for source in ("job:1", "nacre.pgn"):
        report = sumito.json("annotate", source, "--out", "out.pgn", "--depth", 1)
        assert {player["name"] for player in report["players"]} == {"greedy", "random"}
        assert len(sumito.json("replay", "out.pgn")["games"]) == 2
    sumito.refuses("annotate", "nacre.pgn", "--out", "nacre.pgn", saying="nacre.pgn")
    sumito.write("none.pgn", "1. d4 *\n")
    sumito.refuses("annotate", "none.pgn", "--out", "x.pgn", saying="no game can be read")
