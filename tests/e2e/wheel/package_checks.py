"""Run by test_python.py with the wheel's interpreter, beside a coordinator that has a worker."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import sumito

ENGINES = ("material", "greedy")
SEARCHERS = ("material", "material,aspiration=50", "material,aspiration=70")


def command(*arguments):
    return json.loads(subprocess.check_output([os.environ["SUMITO"], *map(str, arguments),
                                               "--json"]))


def token(role, name):
    command("token", "create", "--role", role, "--name", name, "--out", f"{name}.join")
    return Path(f"{name}.join")


@pytest.fixture(scope="module")
def cluster():
    with sumito.connect() as connected:
        yield connected


@pytest.fixture(scope="module")
def selfplay(cluster):
    job = cluster.submit("selfplay", "material", games=40, nodes=20)
    job.wait()
    return job


def test_it_is_the_installed_one_and_is_typed():
    folder = Path(sumito.__file__).parent
    assert folder.is_relative_to(sys.prefix) and (folder / "py.typed").exists()


def test_a_match_is_the_commands(cluster, capsys):
    job = cluster.submit("match", *ENGINES, games=20, nodes=20)
    result = job.wait(progress=True)
    assert f"job {job.id} 100%" in capsys.readouterr().err
    assert result["digest"] == command("match", *ENGINES, "--games", 20, "--nodes", 20)["digest"]
    games = job.frame("games")
    assert games.to_dict("records") == list(job.rows("games")) and len(games) == 20
    assert games.plies.sum() == len(job.frame("moves")) == job.frame("units").plies.sum()
    assert job.frame("steps").empty and "verdict" in job.frame("steps")
    assert cluster.ratings() == command("ratings")["players"]


@pytest.mark.parametrize("kind, engines, fields, key", [
    ("sprt", ENGINES, {"elo0": 0, "elo1": 50, "games": 8}, "llr"),
    ("tournament", SEARCHERS, {"format": "round-robin", "games": 2}, "cross_table"),
    ("bisect", SEARCHERS, {"max_games": 8}, "confidence"),
    ("race", SEARCHERS, {"games": 12}, "best"),
    ("tune", ["material"], {"games": 80, "options": [{"name": "aspiration"}]}, "params"),
    ("spsa", ["material"], {"games": 8, "parameters": [
        {"name": "aspiration", "integer": True, "start": 50, "min": 10, "max": 99, "c_end": 5,
         "r_end": 0.01}]}, "params"),
    ("explore", ["material"], {"name": "tree", "positions": 20}, "positions"),
    ("analyse", ["material"], {"multipv": 2}, "positions"),
    ("layouts", ["material"], {"games": 2}, "layouts"),
    ("book compare", SEARCHERS[:2], {"games": 2, "books": [
        {"name": "usual"}, {"name": "random", "random": True}]}, "books"),
    ("train", ["material"], {"generations": 1, "games": 40, "fit": {"model": "features"}},
     "generations")])
def test_each_kind_of_job(cluster, kind, engines, fields, key):
    job = cluster.submit(kind, *engines, nodes=20, **fields)
    result = job.wait()
    assert result["kind"] == kind and result[key] == command("jobs", "show", job.id)[key]


def test_a_fit_comes_back_as_a_weights_file(cluster, selfplay):
    fit = cluster.submit("fit", "material", data=[{"job": selfplay.id}],
                         settings={"model": "features"})
    fit.wait()
    fit.save_weights("fitted.weights")
    shown = command("engine", "show", "./fitted.weights")
    assert cluster.add_engine("fitted", Path("fitted.weights")) == shown["identity"]
    assert cluster.engines()["fitted"] == shown["identity"]


def test_an_executable_is_the_engine_that_the_command_makes_of_it(cluster):
    Path("net.bin").write_text("greedy")
    Path("engine").write_text(f'#!/bin/sh\nexec "{os.environ["SUMITO"]}" uai "$(cat net.bin)"\n')
    Path("engine").chmod(0o755)
    engine = sumito.Engine("./engine", options={"MultiPV": 2}, files=["net.bin"], arguments=["x"])
    assert cluster.add_engine("script", engine) == command(
        "engine", "show", "./engine,option.MultiPV=2,file=net.bin,arg=x")["identity"]
    assert cluster.submit("match", "script", "random", games=2, tc="5+0.1").wait()["games"] == 2


def test_training_data_is_the_same_by_every_way(cluster, selfplay):
    data = selfplay.training_data()
    assert len(data) == selfplay.wait()["positions"] and data.starts_game.sum() == 40
    command("jobs", "export", selfplay.id, "--out", "games.data")
    for name in ("copy.bullet", "copy.txt"):
        command("data", "convert", "games.data", "--out", name)
    command("data", "convert", "copy.txt", "--out", "positions.data")
    for other in (cluster.read_data("games.data"), sumito.read_data("copy.bullet"),
                  sumito.read_data("positions.data")):
        for name in ("own", "other", "blocked", "score", "result", "seat", "move_number"):
            np.testing.assert_array_equal(getattr(other, name), getattr(data, name), name)
    lines = Path("copy.txt").read_text().splitlines()
    for line, planes, seat in zip(lines, data.planes(), data.seat):
        top = "".join("." * int(c) if c.isdigit() else c for c in line.split("/")[0])
        assert list(planes[0, 6]) == [cell == "xo"[seat] for cell in top]

    whole = Path("positions.data").read_bytes()
    for content in (whole[:-1], whole[:50] + b"?" + whole[51:], whole + b"more", b"", b"text\n",
                    whole[:8] + b"\x09" + whole[9:], Path("games.data").read_bytes()):
        Path("bad.data").write_bytes(content)
        with pytest.raises(sumito.InvalidInput, match="bad.data"):
            sumito.read_data("bad.data")


@pytest.mark.parametrize("game", ["ataxx", "ataxx8", "hexxagon", "abalone"])
def test_a_network_scores_in_sumito_as_it_does_in_numpy(cluster, game):
    chance = np.random.default_rng(1)
    rows = chance.integers(-8, 12, (sumito.Network.row_count(game), 32)) / 255
    network = sumito.Network(game, rows, chance.integers(-127, 127, 32) / 64, 0.1)
    network.save("net.weights")
    # One ply of plain search gives minus the score of the position that it moves to.
    job = cluster.submit("selfplay", "./net.weights", game=game, games=1, depth=1)
    job.wait()
    data = job.training_data()
    scores = 400 * network.logits(sumito.Network.inputs(data))
    assert scores.std() > 20 and np.nanmedian(np.abs(data.score[:-1] + scores[1:])) < 5


def test_a_job_can_be_stopped_and_waited_for(cluster):
    cluster.add_engine("busy", "greedy")
    job = cluster.submit("match", "busy", "random", games=10**8, unrated=True)
    with pytest.raises(sumito.WaitTimeout):
        job.wait(timeout=0)
    job.pause()
    with pytest.raises(sumito.Refused, match=f"job {job.id} still needs"):
        cluster.remove_engine("busy")
    with pytest.raises(sumito.JobStopped, match="paused"):
        job.wait()
    short = cluster.submit("match", "greedy", "random", games=2)
    assert [ended.id for ended in cluster.as_completed([job, short])] == [job.id, short.id]
    job.resume()
    job.cancel()
    job.delete()
    assert job.id not in [listed.id for listed in cluster.jobs()]
    with pytest.raises(sumito.NotFound):
        job.status()


@pytest.mark.parametrize("arguments, fields, error, saying", [
    (("duel", *ENGINES), {}, sumito.InvalidInput, "the kinds are"),
    (("match", *ENGINES), {"gmaes": 2}, sumito.InvalidInput, "gmaes"),
    (("match", *ENGINES), {"games": -2}, sumito.InvalidInput, "games"),
    (("match", *ENGINES), {"game": "chess"}, sumito.InvalidInput, "chess"),
    (("match", *ENGINES), {"tc": "fast"}, sumito.InvalidInput, "fast"),
    (("match", *ENGINES), {"book": ["x5o/7 x"], "games": 2}, sumito.InvalidInput, "book"),
    (("match", "greedy", "git:engine@main"), {}, sumito.InvalidInput, "engine add"),
    (("match", "greedy", "nobody"), {}, sumito.NotFound, "nobody"),
    (("match", "greedy", "./nothing"), {}, sumito.NotFound, "nothing"),
    (("spsa", "material"), {"name": "greedy", "games": 2, "parameters": [
        {"name": "aspiration", "start": 50, "min": 10, "max": 99, "c_end": 5, "r_end": 0.01}]},
     sumito.AlreadyExists, "taken")])
def test_a_bad_job_raises_its_error(cluster, arguments, fields, error, saying):
    with pytest.raises(error, match=saying):
        cluster.submit(*arguments, **fields)


def test_a_job_that_fails_raises(cluster):
    Path("broken").write_text("#!/bin/sh\nexit 1\n")
    Path("broken").chmod(0o755)
    with pytest.raises(sumito.JobFailed, match="broken"):
        cluster.submit("match", "./broken", "greedy", games=2, depth=1).wait()


def test_a_connection_that_is_refused_raises(selfplay):
    viewer = token("viewer", "guest")
    with sumito.connect(viewer) as guest:
        assert len(guest.job(selfplay.id).frame()) == 40
        with pytest.raises(sumito.PermissionDenied):
            guest.submit("match", *ENGINES)
    command("token", "revoke", "guest")
    with pytest.raises(sumito.PermissionDenied):
        sumito.connect(join=viewer)
    viewer.write_text(json.dumps({**json.loads(viewer.read_text()), "server_name": "another"}))
    with pytest.raises(sumito.Unavailable):
        sumito.connect(join=viewer)
    viewer.write_text("{}")
    with pytest.raises(sumito.InvalidInput, match="not a join file"):
        sumito.connect(join=viewer)
    with pytest.raises(sumito.Unavailable, match="no coordinator is running"):
        sumito.connect("elsewhere")
