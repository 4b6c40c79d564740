"""Pipes as inputs, and outputs that lose nothing."""

import gzip
import json
import os
import signal
import subprocess

import pytest
from harness import BINARY, PATIENCE, wait_until

GAMES = '[Black "a"]\n[White "b"]\n\n1. g2 a2 1-0\n'
MATCH = ("match", "greedy", "random", "--games", 2, "--workers", 1)


def run_with(sumito, *arguments, **streams):
    return subprocess.run([BINARY, *map(str, arguments)], cwd=sumito.folder, env=sumito.env,
                          check=True, timeout=PATIENCE, **streams).stdout


@pytest.mark.parametrize("name", ["g.data", "g.txt", "g.bullet"])
def test_training_data_reads_the_same_from_a_pipe(sumito, name):
    sumito.run("selfplay", "material", "--games", 30, "--nodes", 10, "--out", name)
    expected = sumito.json("data", "summary", name)
    content = (sumito.folder / name).read_bytes()
    for sent in (content, gzip.compress(content)):
        printed = run_with(sumito, "data", "summary", "/dev/stdin", "--json", input=sent,
                           stdout=subprocess.PIPE)
        assert json.loads(printed) == expected
    sumito.write("zeros", content[:len(content) // 64 * 32] + bytes(4096))
    assert "zeros" in sumito.run("data", "summary", "zeros", status=2).stderr


def test_a_worker_rejoins_with_a_join_file_from_a_pipe(sumito):
    coordinator = sumito.coordinator()
    sumito.run("token", "create", "--role", "worker", "--name", "me", "--out", "me.join")
    reader, writer = os.pipe()
    os.write(writer, (sumito.folder / "me.join").read_bytes())
    os.close(writer)
    worker = sumito.start("worker", "--join", f"/dev/fd/{reader}", pass_fds=[reader])
    os.close(reader)
    wait_until(lambda: "joined" in worker.log.read_text(), "the worker")
    coordinator.terminate()
    coordinator.wait()
    sumito.coordinator("--listen", coordinator.address)
    wait_until(lambda: worker.poll() or worker.log.read_text().count("joined") == 2, "its return")
    assert worker.poll() is None


def test_a_file_of_zeros_is_not_training_data(sumito):
    for command in (("data", "summary"), ("fit",)):
        sumito.refuses(*command, sumito.write("z", bytes(3200)), saying="filled with zeros")


def test_no_output_overwrites_an_input_or_the_store(sumito):
    sumito.run("selfplay", "material", "--games", 20, "--nodes", 10, "--out", "g.data")
    sumito.run("engine", "show", "default", "--out", "w")
    sumito.write("g.pgn", GAMES)
    sumito.write("config", "seed = 2\n")
    sumito.write("s.json", json.dumps({"pgn": {"path": "s.json"}, "engines": [
        {"builtin": "random"}, {"builtin": "mostcaptures"}]}))
    (sumito.folder / "link").symlink_to("g.pgn")
    (sumito.folder / "db").symlink_to("data/sumito.db")
    before = {path: path.read_bytes() for path in sumito.folder.glob("*") if path.name != "db"
              and path.is_file()}
    for command in (("fit", "g.data", "--out", "./g.data"),
                    ("data", "convert", "g.data", "--out", "data/../g.data"),
                    ("replay", "g.pgn", "--pgn", "link"), ("ratings", "g.pgn", "--csv", "link"),
                    (*MATCH, "--book", "g.pgn", "--pgn", "g.pgn"),
                    (*MATCH, "--config", "config", "--log-engines", "config"),
                    ("selfplay", "./w,nodes=5", "--out", "w"),
                    ("tournament", "--cuteataxx", "s.json")):
        sumito.refuses(*command, saying="would overwrite the input")
    for path in ("data/sumito.db", "db", "data/sumito.db-wal", "data/owner.token", "data/lock"):
        sumito.refuses("jobs", "export", 1, "--pgn", path, saying="belongs to the store")
    sumito.refuses("jobs", "export", 1, "--pgn", "x", "--out", "./x", saying="both name")
    assert all(path.read_bytes() == content for path, content in before.items())
    sumito.run("jobs", "export", 1, "--pgn", "data/mine.pgn")
    sumito.run("jobs", "export", 1, "--pgn", "link")
    assert (sumito.folder / "link").is_symlink()
    assert len(sumito.json("replay", "g.pgn")["games"]) == 20


def test_standard_output_is_appended_to_and_holds_only_the_file(sumito):
    with sumito.write("all.pgn", GAMES).open("a") as file:
        for _ in range(2):
            run_with(sumito, *MATCH, "--pgn", "/dev/stdout", stdout=file)
    assert len(sumito.json("replay", "all.pgn")["games"]) == 5


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_write_leaves_nothing_behind(sumito, how):
    old = sumito.write("out/old.pgn", "old")
    command = sumito.start("replay", "/dev/stdin", "--pgn", old, "--json")
    # More than a pipe holds, so the command is well under way when this returns.
    command.stdin.write(GAMES * 20_000)
    command.send_signal(how)
    assert command.wait() == -how
    assert os.listdir(old.parent) == ["old.pgn"] and old.read_text() == "old"


def test_a_stored_job_is_summarised_like_its_file(sumito):
    game = ("--game", "hexxagon")
    sumito.run("selfplay", "material", *game, "--games", 5, "--nodes", 10, "--out", "g.data")
    summary = ("data", "summary")
    assert sumito.json(*summary, "job:1") == sumito.json(*summary, "g.data", *game)
    sumito.refuses("data", "summary", "job:1", "--game", "ataxx", saying="for hexxagon, not ataxx")


def test_weights_carry_their_engines_tuned_options(sumito):
    sumito.write("p", "rfp_margin,155,0,200,20,0.02\n")
    sumito.run("spsa", "default", "--params", "p", "--games", 4, "--nodes", 10, "--name", "tuned")
    sumito.run("jobs", "export", 1, "--out", "job.weights")
    tuned = sumito.json("engine", "show", "tuned", "--out", "engine.weights")
    assert tuned["identity"] != sumito.json("engine", "show", "default")["identity"]
    for name in ("job.weights", "engine.weights"):
        assert sumito.json("engine", "show", name)["identity"] == tuned["identity"]


def test_an_ending_never_gets_another_kind_of_content(sumito):
    sumito.run("explore", "material", "--positions", 5, "--nodes", 10, "--name", "t")
    sumito.run("selfplay", "material", "--games", 2, "--nodes", 10, "--out", "g.data")
    for command in (("book", "export", "t", "--out", "x.json"), (*MATCH, "--pgn", "x.pgn.gz"),
                    ("selfplay", "greedy", "--out", "x.weights"),
                    ("fit", "g.data", "--out", "x.data"),
                    ("data", "convert", "g.data", "--out", "x.PGN"),
                    ("engine", "show", "default", "--out", "x.csv"),
                    ("jobs", "export", 2, "--html", "x.json")):
        sumito.refuses(*command, saying="it would hold")
    sumito.refuses("jobs", "export", 1, "--out", "x.weights", saying="has no weights")
    assert not list(sumito.folder.glob("x.*"))
