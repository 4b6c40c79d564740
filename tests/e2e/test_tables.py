"""Results as tables, read by pandas."""

import io
import json
import re

import pandas
import pytest
from harness import ROOT, Sumito

AWKWARD = '=1+1 "é"; b'
TRAIN = ("train", "--from", "material", "--model", "features", "--generations", 1, "--games", 60,
         "--nodes", 30)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A store whose job 1 is a match, job 2 self-play, and job 3 a training run."""
    sumito = Sumito(tmp_path_factory.mktemp("played"))
    sumito.run("engine", "add", AWKWARD, "material")
    sumito.run("match", AWKWARD, "greedy", "--games", 40, "--nodes", 20, "--note", "@SUM(1)",
               "--workers", 1)
    sumito.run("selfplay", "material", "--games", 20, "--nodes", 20, "--workers", 1)
    sumito.run(*TRAIN, "--workers", 1)
    return sumito


def table(sumito, job, name, ending="jsonl"):
    sumito.run("jobs", "export", job, "--table", name, "--out", f"t.{ending}")
    path = sumito.folder / f"t.{ending}"
    return pandas.read_csv(path) if ending == "csv" else pandas.read_json(path, lines=True)


@pytest.mark.parametrize("ending, name", [("csv", f"'{AWKWARD}"), ("jsonl", AWKWARD)])
def test_the_sums_of_a_match_are_its_own_figures(played, ending, name):
    match = played.job(1)
    games, moves, units = (table(played, 1, kind, ending) for kind in ("games", "moves", "units"))
    assert list(games.game) == list(range(1, 41)) and (games.black == name).sum() == 20
    points = games.black_points.where(games.black == name, games.white_points)
    assert [(points == share).sum() for share in (1, 0, 0.5)] == [
        match["wins"], match["losses"], match["draws"]]
    assert [(units.points == halves / 2).sum() for halves in range(5)] == match["penta"]
    assert set(units.engine) == {name} and units.games.sum() == match["games"]
    assert list(moves.groupby("game").size()) == list(games.plies)
    assert units.plies.sum() == len(moves)
    assert list(moves[moves.ply == 1].fen) == list(games.fen)
    searched = moves[(moves.engine == name) & ~moves.opening]
    assert searched.score.notna().all() and searched.nodes.sum() > len(searched)


def test_the_moves_are_those_of_the_pgn(played):
    played.run("jobs", "export", 1, "--table", "moves", "--out", "m.csv", "--pgn", "m.pgn")
    moves = pandas.read_csv(played.folder / "m.csv", dtype={"move": str})
    text = re.sub(r"(?m)\{[^}]*\}|^\[.*", "", (played.folder / "m.pgn").read_text())
    assert list(moves.move) == re.findall(r"\b(?:[a-g][1-7]){1,2}\b|\b0000\b", text)


def test_the_sums_of_self_play_and_training_are_their_own_figures(played):
    assert table(played, 2, "units").positions.sum() == played.job(2)["positions"]
    steps, games = table(played, 3, "steps", "csv"), table(played, 3, "games", "csv")
    assert {"selfplay", "fit"} <= set(steps.kind)
    assert steps.games.sum() == len(games) == played.job(3)["games"]
    assert dict(games.groupby("job").size()) == dict(steps[steps.games > 0].set_index("job").games)
    fit = steps[steps.kind == "fit"].iloc[0]
    assert fit.loss == pytest.approx(played.job(fit.job)["loss"])
    assert table(played, 1, "steps", "csv").empty


@pytest.mark.parametrize("name", ["games", "moves", "units", "steps"])
def test_the_manual_lists_each_column_in_order(played, name):
    section = (ROOT / "docs/tables.md").read_text().split(f"### `{name}`")[1].split("\n#")[0]
    cells = re.findall(r"(?m)^\| (`.*?) \|", section)
    assert re.findall(r"`(\w+)`", " ".join(cells)) == list(table(played, 3, name, "csv").columns)


def test_three_sides_have_three_columns(sumito):
    game = next(g["name"] for g in sumito.json("games")["games"] if g["sides"] == 3)
    match = sumito.json("match", "greedy", "random", "--game", game, "--games", 3, "--workers", 1)
    games = table(sumito, 1, "games")
    sides = ("black", "white", "third")
    assert sum(games[f"{side}_points"].sum() for side in sides) == pytest.approx(match["games"])
    assert [(games[side] == "greedy").sum() for side in sides] == [1, 1, 1]


def test_lists_are_csv_and_a_users_text_is_no_formula(played):
    def listed(*command):
        return pandas.read_csv(io.StringIO(played.run(*command, "--csv", "-").stdout))

    jobs = listed("jobs", "list").set_index("job")
    assert jobs.note[1] == "'@SUM(1)" and json.loads(jobs.engines[1]) == [AWKWARD, "greedy"]
    assert list(jobs.bytes) == [job["bytes"] for job in played.json("jobs", "list")["jobs"]]
    assert listed("engine", "list").name[0] == f"'{AWKWARD}"
    assert f"'{AWKWARD}" in set(listed("ratings").name)
    assert len(played.json("jobs", "list", "--csv", "jobs.csv")["jobs"]) == 3
    assert len(pandas.read_csv(played.folder / "jobs.csv")) == 3


@pytest.mark.parametrize("arguments, saying", [
    ((1, "--table", "plies", "--out", "bad.csv"), "choose games, moves, units or steps"),
    ((1, "--table", "games"), "needs --out"),
    ((1, "--table", "games", "--out", "bad.xlsx"), ".csv or .jsonl"),
    ((1, "--table", "games", "--out", "bad.csv", "--format", "bullet"), "csv or jsonl"),
    ((99, "--table", "games", "--out", "bad.csv"), "job 99")])
def test_a_bad_request_writes_nothing(played, arguments, saying):
    played.refuses("jobs", "export", *arguments, saying=saying)
    assert not list(played.folder.glob("*bad*"))
