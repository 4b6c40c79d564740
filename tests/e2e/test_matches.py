"""match, sprt, tournament, bisect and ratings with built-in engines."""

import csv
import io
import json
import os
import signal

import pytest
from harness import children_of, is_alive, wait_until

MATCH = ("match", "default", "material", "--games", 120, "--nodes", 300)
SELFPLAY = ("selfplay", "default", "--games", 120, "--nodes", 300)


def simd_levels(sumito):
    best = sumito.json("perft", "--depth", 1)["simd"]
    levels = ["scalar", "avx2", "avx512bw", "avx512"]
    return levels[:levels.index(best) + 1] if best in levels else [best]


@pytest.mark.parametrize("job", [MATCH, SELFPLAY])
def test_digest_depends_on_the_spec_alone(sumito, job):
    digest = sumito.json(*job, "--workers", 1)["digest"]
    for level in simd_levels(sumito):
        assert sumito.json(*job, "--workers", 3, env={"SUMITO_SIMD": level})["digest"] == digest
    assert sumito.json(*job, "--seed", 2)["digest"] != digest


@pytest.mark.parametrize("kind", [("match", "default", "material"), ("selfplay", "default")])
def test_killing_a_worker_changes_nothing(sumito, kind):
    job = (*kind, "--games", 400, "--nodes", 500, "--workers", 3, "--json")
    command = sumito.start(*job)
    sumito.wait_for_games(1)
    workers = children_of(command.pid)
    os.kill(workers[0], signal.SIGKILL)
    assert sumito.job(1)["state"] == "running"
    disturbed = json.loads(command.stdout.read())
    assert command.wait() == 0
    assert not any(map(is_alive, workers))
    assert disturbed["digest"] == sumito.json(*job[:-1])["digest"]


def test_counts_records_and_statistics_agree(sumito):
    match = sumito.json(*MATCH, "--pgn", "games.pgn")
    assert match["wins"] + match["losses"] + match["draws"] == 2 * sum(match["penta"]) == 120
    assert match["elo"] > 100
    stats = sumito.json("stats", "--penta", ",".join(map(str, match["penta"])))
    assert all(stats[key] == match[key] for key in ("elo", "elo95", "los", "nelo"))
    assert len(sumito.json("replay", "games.pgn")["games"]) == 120
    sumito.run("jobs", "export", 1, "--pgn", "chess.pgn", "--pgn-colors", "chess")
    sumito.run(*MATCH)  # The same games again are no new evidence.
    for source in [(), ("games.pgn",), ("chess.pgn",)]:
        best = sumito.json("ratings", *source)["players"][0]
        assert (best["name"], best["games"]) == ("default", 120)
        assert best["points"] == match["wins"] + match["draws"] / 2


def test_ctrl_c_pauses_and_the_printed_command_resumes(sumito):
    job = ("match", "default", "material", "--games", 600, "--nodes", 500)
    command = sumito.start(*job, "--pgn", "games.pgn")
    sumito.wait_for_games(1)
    command.send_signal(signal.SIGINT)
    assert command.wait() == 130
    assert sumito.job(1)["state"] == "paused"
    resume = command.log.read_text().split("to go on: sumito ")[1].split()
    assert sumito.json(*resume)["digest"] == sumito.json(*job)["digest"]
    assert len(sumito.json("replay", "games.pgn")["games"]) == 600


def test_sprt_exit_status_is_its_verdict(sumito):
    test = ("--elo0", 0, "--elo1", 50, "--nodes", 200)
    passed = sumito.json("sprt", "default", "material", *test, "--workers", 3)
    assert passed["verdict"] == "H1" and passed["llr"] > 2.94
    assert sumito.json("sprt", "default", "material", *test, "--workers", 1)["llr"] == passed["llr"]
    sumito.run("jobs", "export", 1, "--pgn", "counted.pgn")
    assert len(sumito.json("replay", "counted.pgn")["games"]) == passed["games"]
    assert sumito.json("sprt", "material", "default", *test, status=1)["verdict"] == "H0"
    short = sumito.json("sprt", "default", "material", *test, "--max-games", 4, status=4)
    assert (short["verdict"], short["games"]) == ("inconclusive", 4)
    assert "play identically" in sumito.run("sprt", "greedy", "greedy", status=4).stderr


def test_a_small_book_is_not_counted_twice(sumito):
    sumito.write("book.txt", "x5o/7/7/7/7/7/o5x x\r\nx5o/7/2-1-2/7/2-1-2/7/o5x o 0 1\r\n")
    match = sumito.json("match", "material", "greedy", "--book", "book.txt", "--games", 50)
    assert match["games"] == 4 and "book is too small" in match["warnings"][0]
    varied = sumito.json("match", "random", "greedy", "--book", "book.txt", "--games", 50)
    assert varied["games"] == 50


@pytest.mark.parametrize("form,games", [("round-robin", 200), ("gauntlet", 80), ("swiss", 120)])
def test_tournaments(sumito, form, games):
    field = ("default", "material", "greedy", "random", "greedy,name=<b>\"é\"")
    job = ("tournament", *field, "--format", form, "--games", 20, "--nodes", 300)
    result = sumito.json(*job, "--workers", 1)
    assert result["games"] == games and result["players"][0]["name"] == "default"
    assert sumito.json(*job, "--workers", 3)["digest"] == result["digest"]
    assert "default" in sumito.run("jobs", "show", 1).stdout


def test_bisect_finds_a_real_regression(sumito):
    versions = [f"material,nodes={(800 if i < 4 else 100) + i},name=v{i}" for i in range(6)]
    assert sumito.json("bisect", *versions)["culprit"] == "v4"


def test_ratings_keep_limits_apart_unless_asked(sumito):
    for nodes in (100, 200):
        sumito.run("match", "material,name==sum(a)", "greedy", "--games", 40, "--nodes", nodes)
    assert len({player["pool"] for player in sumito.json("ratings")["players"]}) == 2
    pooled = sumito.run("ratings", "--pool", "--anchor", "greedy=1500", "--csv", "-").stdout
    rows = list(csv.DictReader(io.StringIO(pooled)))
    assert [row["name"] for row in rows] == ["'=sum(a)", "greedy"]
    assert float(rows[1]["elo"]) == 1500


def test_bad_input_is_named_and_stores_nothing(sumito):
    sumito.run("engine", "show", "default", "--game", "abalone", "--out", "abalone.weights")
    sumito.write("cut.weights", (sumito.folder / "abalone.weights").read_bytes()[:-9])
    sumito.write("book.txt", "x5o/7/7/7/7/7/o5x x\nx5o/7/7/7/7/7/o5z x\n")
    sumito.write("file", "")
    for arguments, message in [
        (("--fen", "x5o/7 x"), "needs 7 rows"),
        (("--book", "book.txt"), "book.txt:2"),
        (("--layout", "nope"), "arcade-1"),
        (("--frobnicate",), "--frobnicate"),
        (("--games", "-4"), "--games"),
        (("--nodes", 5, "--depth", 5), "only one"),
        (("--data", "file/data"), "data directory"),
        (("--pgn", "missing/games.pgn"), "cannot write"),
        (("--detach",), "standing coordinator"),
    ]:
        sumito.refuses("match", "material", "greedy", *arguments, saying=message)
    for engine, message in [("nobody", "unknown engine"), ("abalone.weights", "not ataxx"),
                            ("cut.weights", "cut off"), ("default,speed=9", "unknown search")]:
        sumito.refuses("match", engine, "greedy", saying=message)
    assert sumito.json("jobs", "list")["jobs"] == []


def test_a_killed_command_leaves_no_worker(sumito):
    command = sumito.start("selfplay", "material", "--games", 10**6)
    sumito.wait_for_games(1)
    workers = children_of(command.pid)
    command.kill()
    wait_until(lambda: not any(map(is_alive, workers)), "the workers to end")
    assert workers and sumito.job(1)["state"] == "interrupted"
