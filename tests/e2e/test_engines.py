"""Other people's engines, well and badly behaved."""

import json
import os
import re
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
    assert sumito.json("match", "greedy", "random", "--games", 4, "--book", "random",
                       "--adjudicate-plies", 3)["draws"] == 4


def conversation(sumito, engine, *options):
    """What the fake engine was sent in a pair of games."""
    sumito.run("match", engine, "random", "--games", 2, "--workers", 1, "--margin", 20000,
               "--log-engines", "log.txt", "--pgn", "g.pgn", *options)
    return re.findall("fake < (.*)", (sumito.folder / "log.txt").read_text())


def test_every_kind_of_clock_reaches_the_engine(sumito, fake):
    def requests(*options, overrides=""):
        sent = conversation(sumito, fake("good") + overrides, *options)
        return [line for line in sent if line.startswith("go")]

    assert requests("--tc", "0+3")[0].endswith("binc 3000 winc 3000")
    assert '[TimeControl "0+3"]' in (sumito.folder / "g.pgn").read_text()
    assert re.match("go btime 6[23]0.. wtime 6[23]0..", requests("--tc", "1:02+0.01")[0])
    periods = requests("--tc", "3/100")
    assert '[TimeControl "3/100+0"]' in (sumito.folder / "g.pgn").read_text()
    assert [line.split("movestogo ")[1] for line in periods[:5]] == ["3", "2", "1", "3", "2"]
    assert 150_000 < max(map(int, periods[3].split()[2:5:2])) <= 200_000
    assert set(requests("--tc", "inf", "--depth", 2)) == {"go depth 2"}
    assert set(requests("--tc", "9", overrides=",nodes=7,tc=inf")) == {"go nodes 7"}
    sumito.refuses("match", "greedy", "random", "--tc", "inf", saying="needs nodes or depth")


def test_an_undeclared_option_can_be_forced(sumito, fake):
    sumito.refuses("match", fake("good") + ",option.Own Book=no", "greedy", saying="force.NAME")
    sumito.run("engine", "add", "fake", fake("good") + ",force.Own Book=no")
    assert "setoption name Own Book value no" in conversation(sumito, "fake", "--depth", 1)


def test_a_signal_to_a_workers_whole_tree_is_no_forfeit(sumito, fake):
    sumito.coordinator()
    pids = sumito.write("pids", "")
    worker = sumito.start("worker", "--threads", 1)
    match = sumito.start("match", f"{fake('once')},arg={pids}", "greedy", "--games", 2,
                         "--depth", 1, "--json")
    engine = int(wait_until(pids.read_text, "the engine to think"))
    os.kill(engine, signal.SIGTERM)
    wait_until(lambda: not is_alive(engine), "the engine to end")
    worker.terminate()
    assert worker.wait() == 0
    sumito.start("worker", "--threads", 1)
    report = json.loads(match.stdout.readline())
    assert report["games"] == 2 and report["forfeits"] == []


def test_only_exact_scores_of_the_best_move_are_recorded(sumito, fake):
    sent = conversation(sumito, fake("chatty") + ",option.mood=all in", "--depth", 1)
    assert "setoption name Mood value All In" in sent
    assert set(re.findall("{([-+][0-9.]+)", (sumito.folder / "g.pgn").read_text())) == {"+0.12"}


def test_no_score_does_not_become_a_score_of_zero(sumito, fake):
    play = ("selfplay", fake("silent"), "--games", 2, "--depth", 1, "--out")
    positions = sumito.json(*play, "g.txt")["positions"]
    rows = (sumito.folder / "g.txt").read_text().splitlines()
    assert [row.split(" | ")[1] for row in rows] == ["none"] * positions
    summary = sumito.json("data", "summary", "g.txt")
    assert (summary["positions"], summary["scored_positions"]) == (positions, 0)
    sumito.refuses(*play, "g.bullet", saying="have no score")
    sumito.write("scored.txt", "x5o/7/7/7/7/7/o5x x | 0 | 1\n")
    done = sumito.run("data", "convert", "g.txt", "scored.txt", "--out", "g.bullet")
    assert f"left out {positions} positions" in done.stderr
    assert (sumito.folder / "g.bullet").stat().st_size == 32


def test_an_engine_is_told_to_quit_and_has_time_to(sumito, fake):
    for command in (("match", "greedy", "--games", 2, "--workers", 1), ("engine", "check")):
        saved = sumito.write("saved", "")
        sumito.run(*command, f"{fake('polite')},arg={saved}")
        wait_until(lambda: "saved" in saved.read_text(), "the engine to be told")


def test_an_engine_is_found_on_the_path(sumito, fake):
    env = {"PATH": f"{sumito.folder}/engine:{os.environ['PATH']}"}
    done = sumito.run("match", "fake good", "greedy", "--games", 2, "--depth", 1, env=env)
    assert "engine/fake, found on PATH" in done.stderr
    sumito.run("engine", "add", "fake", "greedy")
    assert "files" not in sumito.json("engine", "show", "fake", env=env)


def test_a_python_engine_takes_its_modules_along(sumito, fake):
    sumito.write("py/main", f"#!{sys.executable}\nimport os, brain as b\n").chmod(0o755)
    sumito.write("py/brain.py", "from parts.loop import *\n")
    sumito.write("py/parts/loop.py", (sumito.folder / "engine/fake").read_text())
    sumito.write("py/book.dat", "")
    sumito.write("py/unused.py", "")
    added = sumito.json("engine", "add", "v1", "py/main,arg=needy")
    assert [f["path"] for f in added["files"]] == ["main", "brain.py", "parts/loop.py", "book.dat"]
    assert sumito.json("match", "v1", "greedy", "--games", 2, "--depth", 1)["forfeits"] == []
    listed = sumito.run("engine", "add", "v2", "py/main", "--file", "brain.py")
    assert "brain.py imports parts" in listed.stderr and "--file" in listed.stderr
    sumito.refuses("match", "v2", "greedy", saying=["No module named", "--file PATH"])


def test_a_uci_engine_plays_ataxx_or_is_refused_with_the_reason(sumito, fake):
    engine = fake("uci")
    assert "position fen P5p/7/7/7/7/7/p5P w - - 0 1" in conversation(
        sumito, engine + ",arg=ataxx", "--depth", 1, "--random-plies", 0)
    assert '[Termination "illegal move"]' not in (sumito.folder / "g.pgn").read_text()
    sumito.refuses("match", engine + ",arg=shogi", "greedy", saying="no UCI_Variant 'ataxx'")
    sumito.refuses("match", engine + ",arg=ataxx", "greedy", "--game", "hexxagon",
                   saying="plays ataxx but not hexxagon")


def run_cuteataxx(sumito, **settings):
    """Each game's PGN, from a fixed opening."""
    sumito.write("book", "x5o/7/7/7/7/7/o5x x 0 3\n")
    sumito.write("s.json", json.dumps({
        "games": 2, "openings": {"path": "book"}, "pgn": {"path": "out.pgn", "override": True},
        "engines": [{"builtin": "mostcaptures"}, {"builtin": "random"}], **settings}))
    sumito.run("tournament", "--cuteataxx", "s.json", "--log-engines", "log.txt")
    return sumito.json("replay", "out.pgn")["games"]


def test_cuteataxx_adjudication_means_what_it_means_there(sumito):
    assert [g["plies"] for g in run_cuteataxx(sumito, adjudicate={"gamelength": 5})] == [4, 4]
    for game in run_cuteataxx(sumito, adjudicate={"material": 3}):
        board, mover = game["fen"].split()[:2]
        assert board.count(mover) - board.count("o" if mover == "x" else "x") >= 3
        assert game["result"] == ("1-0" if mover == "x" else "0-1")


def test_a_cuteataxx_file_appends_its_games_unless_it_overrides(sumito):
    settings = {"timecontrol": {"depth": 1}, "pgn": {"path": "out.pgn"}}
    sumito.write("out.pgn", "1. g2 1-0")
    assert [len(run_cuteataxx(sumito, **settings)) for _ in range(2)] == [3, 5]
    sumito.run("jobs", "resume", 2)
    assert len(sumito.json("replay", "out.pgn")["games"]) == 5
    assert len(run_cuteataxx(sumito)) == 2


def test_a_cuteataxx_engine_inherits_the_time_control(sumito, fake):
    run_cuteataxx(sumito, timecontrol={"depth": 3, "time": 90000, "inc": 10}, engines=[
        {"path": "engine/fake", "arguments": "good", "timecontrol": {"inc": 50}},
        {"builtin": "random"}])
    assert "go btime 90000 wtime 90000 binc 50 winc 10" in (sumito.folder / "log.txt").read_text()


def test_runs_a_cuteataxx_file(sumito, fake):
    sumito.write("settings.json", json.dumps({
        "games": 4, "concurrency": 1, "ratinginterval": 10, "timecontrol": {"depth": 1},
        "options": {"hash": "2", "ownbook": "false"}, "pgn": {"enabled": True, "path": "out.pgn"},
        "engines": [{"name": "A", "path": "engine/fake", "protocol": "UAI", "arguments": "good"},
                    {"name": "B", "builtin": "mostcaptures"}, {"name": "C", "builtin": "random"}]}))
    done = sumito.run("tournament", "--cuteataxx", "settings.json")
    assert "not used: ratinginterval" in done.stderr and "'ownbook'" in done.stderr
    assert len(sumito.json("replay", "out.pgn")["games"]) == 12
