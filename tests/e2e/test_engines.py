"""Other people's engines, well and badly behaved."""

import json
import os
import signal
import sys
from pathlib import Path

import pytest
from harness import BINARY, children_of, is_alive, wait_until


@pytest.fixture
def fake(sumito):
    script = (Path(__file__).parent / "fake_engine.py").read_text()
    sumito.write("engine/fake", f"#!{sys.executable}\n{script}").chmod(0o755)
    return lambda behaviour: f"engine/fake,arg={behaviour},name=fake"


def test_one_process_plays_every_game(sumito, fake):
    match = sumito.json("match", fake("good") + ",option.Hash=4", "greedy", "--games", 6,
                        "--depth", 1, "--workers", 1, "--log-engines", "log.txt")
    assert match["games"] == 6 and match["forfeits"] == []
    log = (sumito.folder / "log.txt").read_text()
    assert log.count("fake < uai\n") == 1 and "fake < setoption name hash value 4" in log


@pytest.mark.parametrize("behaviour,limit,reason", [
    ("exit", ("--depth", 1), "engine exited"),
    ("illegal", ("--depth", 1), "illegal move"),
    ("flood", ("--depth", 1), "engine flooded"),
    ("hang", ("--depth", 1, "--timeout", 3000), "engine hung"),
    ("hang", ("--tc", "0.5+0.1"), "time forfeit"),
])
def test_a_misbehaving_engine_loses_and_is_restarted(sumito, fake, behaviour, limit, reason):
    match = sumito.json("match", fake(behaviour), "greedy", "--games", 2, *limit, "--pgn", "g.pgn")
    assert match["losses"] == 2
    assert match["forfeits"] == [{"engine": "fake", "reason": reason, "games": 2}]
    assert (sumito.folder / "g.pgn").read_text().count(f'[Termination "{reason}"]') == 2


def test_a_hopeless_engine_fails_the_job_early(sumito, fake):
    sumito.refuses("match", fake("broken"), "greedy", saying=["cannot start", "find my network"])
    sumito.refuses("match", fake("good") + ",option.Threads=2", "greedy", saying="not declare")
    failed = sumito.run("match", fake("exit"), "greedy", "--games", 10000, status=3)
    assert "something broke" in failed.stderr and sumito.job(3)["games"] < 40


def test_nothing_outlives_a_killed_worker(sumito, fake):
    pids = sumito.write("pids", "")
    command = sumito.start("match", f"{fake('family')},arg={pids}", "greedy", "--depth", 1,
                           "--workers", 1)
    family = [int(pid) for pid in wait_until(lambda: pids.read_text().split(), "the engine")]
    assert all(map(is_alive, family))
    os.kill(children_of(command.pid)[0], signal.SIGKILL)
    wait_until(lambda: not any(map(is_alive, family)), "the engine and its child to end")


def test_a_registered_engine_is_a_snapshot(sumito, fake):
    sumito.write("engine/book.dat", "needed")
    added = sumito.json("engine", "add", "v1", fake("needy"))
    assert [file["path"] for file in added["files"]] == ["fake", "book.dat"]
    (sumito.folder / "engine/book.dat").unlink()
    sumito.write("engine/fake", "#!/bin/false\n")
    assert sumito.json("match", "v1", "greedy", "--games", 2, "--depth", 1)["forfeits"] == []
    sumito.refuses("engine", "add", "v1", "material", saying="is taken")
    assert sumito.json("engine", "list")["engines"][0]["identity"] == added["identity"]


def test_engine_check_says_what_is_wrong(sumito, fake):
    assert sumito.json("engine", "check", fake("good"))["passed"]
    assert "'z9' is not a move" in sumito.run("engine", "check", fake("illegal"), status=1).stdout


@pytest.mark.parametrize("game", ["ataxx", "hexxagon", "abalone"])
def test_an_engine_plays_the_same_through_uai(sumito, game):
    job = ("default", "--game", game, "--games", 4, "--nodes", 200)
    inside = sumito.json("match", "material", *job)
    assert sumito.json("match", f"{BINARY},arg=uai,arg=material", *job)["forfeits"] == []
    for number in (1, 2):
        sumito.run("jobs", "export", number, "--pgn", f"{number}.pgn")
    assert sumito.json("replay", "1.pgn") == sumito.json("replay", "2.pgn") and inside["games"] == 4


def test_clocks_and_adjudication(sumito):
    timed = sumito.json("match", "default,tc=0.1+0.001", "material", "--movetime", 1, "--games", 2,
                        "--margin", 20000, "--scale-nps", 1000000)
    assert timed["terminations"] == {"normal": 2}
    for rule in (("--adjudicate-material", 6), ("--adjudicate-score", 300)):
        match = sumito.json("match", "default", "default,nodes=50", "--games", 10, *rule)
        assert match["terminations"]["adjudication"] > 5 and match["wins"] > 5
    assert sumito.json("match", "greedy", "random", "--games", 4,
                       "--adjudicate-plies", 3)["draws"] == 4


def test_runs_a_cuteataxx_file(sumito, fake):
    sumito.write("settings.json", json.dumps({
        "games": 4, "concurrency": 1, "ratinginterval": 10, "timecontrol": {"depth": 1},
        "options": {"hash": "2", "ownbook": "false"}, "pgn": {"enabled": True, "path": "out.pgn"},
        "engines": [{"name": "A", "path": "engine/fake", "protocol": "UAI", "arguments": "good"},
                    {"name": "B", "builtin": "mostcaptures"}, {"name": "C", "builtin": "random"}]}))
    done = sumito.run("tournament", "--cuteataxx", "settings.json")
    assert "not used: ratinginterval" in done.stderr and "'ownbook'" in done.stderr
    assert len(sumito.json("replay", "out.pgn")["games"]) == 12
