"""An opening study: importing games, deepening lines, proofs, and publishing."""

import collections
import csv
import json
import re
import sqlite3

import pytest
from dashboard.browsers import start_chromium
from harness import wait_until
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from test_manual import commands_in, scaled_down
from test_real_records import HUMAN_ABALONE_GAMES

QUICK = ("--nodes", 50)


def record(moves, result, **tags):
    tags = {**tags, "Result": result}
    return "".join(f'[{name} "{text}"]\n' for name, text in tags.items()) + \
        f"\n{moves} {result}\n\n"


def moves_of(sumito, *line):
    return {move["move"]: move for move in sumito.json("book", "show", *line)["moves"]}


def test_import_counts_games_once_and_merges_transpositions(sumito):
    first = record("g2 a2 b7 a3", "1-0", Round=1) * 2 + record("b7 a2 g2 b2", "0-1", Round=2)
    sumito.write("a.pgn", first + record("g2 d4", "*") + record("a1b2", "*", Variant="abalone"))
    sumito.write("b.pgn", record("f1 a2", "1/2-1/2") + record("g2", "*") + first)
    done = sumito.run("book", "import", "t", "a.pgn", "--json")
    assert re.search(r"a.pgn:\d+: skipped a game: .*'d4' is illegal", done.stderr)
    assert "game of abalone" in done.stderr
    counts = [(report["games"], report["skipped"]) for report in
              [json.loads(done.stdout),
               *(sumito.json("book", "import", "t", name) for name in ("a.pgn", "b.pgn"))]]
    assert counts == [(3, 2), (0, 5), (2, 3)]
    moves = moves_of(sumito, "t")
    assert {name: move["games"] for name, move in moves.items()} == {"g2": 3, "b7": 1, "f1": 1}
    # The three are one move, up to symmetry.
    assert sum(move["twin_of"] is None for move in moves.values()) == 1
    assert moves["g2"]["played"] == {"games": 5, "wins": 2, "draws": 1, "losses": 1, "score": 0.625}
    assert moves["g2"]["value"] is None
    met = sumito.json("book", "show", "t", "g2 a2 b7")
    assert (met["played"]["games"], met["played"]["wins"]) == (3, 1)
    assert {move["move"]: move["games"] for move in met["moves"]} == {"a3": 2, "b2": 1}
    sumito.write("none.pgn", record("d4", "*"))
    sumito.refuses("book", "import", "u", "none.pgn", saying="no game can be imported")
    sumito.refuses("book", "review", "t", saying="no values yet")
    assert [(tree["name"], tree["games"], tree["positions"])
            for tree in sumito.json("book", "list")["trees"]] == [("t", 5, 0)]


def test_a_job_and_its_export_are_the_same_games(sumito):
    sumito.run("match", "greedy", "material", "--games", 6, *QUICK, "--pgn", "games.pgn")
    assert sumito.json("book", "import", "t", "job:1")["games"] == 6
    assert sumito.json("book", "import", "t", "games.pgn")["duplicates"] == 6
    # They start from three openings, none of which would do as a root.
    assert sumito.json("book", "show", "t")["fen"] == "x5o/7/7/7/7/7/o5x x 0 1"
    data = sumito.json("data", "convert", "games.pgn", "--out", "games.txt")
    assert (data["games"], data["scored_positions"]) == (6, 0)
    stored = sumito.json("data", "summary", "job:1")
    assert 0 <= data["positions"] - stored["positions"] <= 6 * 20
    assert sumito.json("fit", "games.pgn", "--model", "features", "--out", "x.weights")["loss"] > 0


def test_human_abalone_games_make_a_tree_from_their_own_layout(sumito):
    games = [moves.split() for notation, _, moves in HUMAN_ABALONE_GAMES if notation == "abapro"]
    sumito.write("games.apgn", "".join(
        record(" ".join(moves), "1-0", Variant="belgian", Notation="Aba-Pro") for moves in games))
    assert sumito.json("book", "import", "t", "games.apgn")["games"] == len(games)
    assert {name: move["games"] for name, move in moves_of(sumito, "t").items()} == \
        collections.Counter(moves[0] for moves in games)
    sumito.run("explore", "material", "--name", "t", "--follow-games", "--positions", 400, *QUICK)
    assert sumito.json("book", "show", "t", games[0][0])["value"] is not None


def test_a_line_gets_the_positions_and_its_values_flow_back(sumito):
    sumito.run("explore", "material", "--name", "t", "--positions", 500, *QUICK)
    before = moves_of(sumito, "t")
    report = sumito.json("explore", "material", "--name", "t", "--line", "a7c5 a1a3",
                         "--positions", 600, *QUICK)
    assert (report["positions"], report["searched_again"]) == (1100, 0)
    after = moves_of(sumito, "t")
    assert after["a7c5"]["size"] >= before["a7c5"]["size"] + 500
    replies = moves_of(sumito, "t", "a7c5").values()
    assert after["a7c5"]["value"] == -max(reply["value"] for reply in replies)
    assert moves_of(sumito, "t", "a7c5")["a1a3"]["value"] == -report["line"]["value"]
    assert sumito.json("explore", "material", "--name", "t", "--positions", 1300,
                       *QUICK)["positions"] == 1300
    sumito.refuses("explore", "--name", "t", "--line", "g2 g3", "--positions", 9,
                   saying=["ply 2", "legal moves are"])
    sumito.refuses("explore", "--fen", "x2/3/2o x", "--line", "b2", "--positions", 9,
                   saying="finished 1-0")
    sumito.refuses("explore", "--name", "t", "--follow-games", "--positions", 9,
                   saying="no games to follow")


def test_a_better_engine_searches_a_line_again_and_each_value_says_whose_it_is(sumito):
    grow = ("explore", "material", "--name", "t")
    sumito.run(*grow, "--positions", 300, *QUICK)
    again = sumito.json(*grow, "--line", "g2", "--positions", 300, "--nodes", 400)
    assert again["searched_again"] > 0 and again["positions"] + again["searched_again"] == 600
    moves = moves_of(sumito, "t")
    assert (moves["g2"]["engine"], moves["a7a5"]["engine"]) == \
        ("material,nodes=400", "material,nodes=50")
    # A smaller search replaces nothing.
    assert sumito.json(*grow, "--line", "g2", "--positions", 100, "--nodes", 20)[
        "searched_again"] == again["searched_again"]
    sumito.refuses(*grow, "--positions", 900, "--nodes", 400, saying="--line")


def study(sumito, name, workers):
    sumito.run("book", "import", name, "job:1")
    for run in (("--positions", 200), ("--follow-games", "--positions", 200),
                ("--line", "g2", "--positions", 200, "--playouts", 1), ("--positions", 900)):
        report = sumito.json("explore", "material", "--name", name, *run, "--workers", workers,
                             "--nodes", 20 if "--line" not in run else 60)
    return report["digest"], sumito.json("book", "show", name)["moves"]


def test_a_study_is_the_same_on_any_workers_and_after_repair_and_backup(sumito):
    sumito.run("selfplay", "greedy", "--games", 10, "--random-plies", 2)
    made = study(sumito, "a", 1)
    assert study(sumito, "b", 3) == made
    sumito.run("backup", "copy")
    assert sumito.json("book", "show", "a", "--data", "copy")["moves"] == made[1]
    with sqlite3.connect(sumito.data / "sumito.db") as store:
        store.execute("DELETE FROM tree_pages")
        store.execute("DELETE FROM checkpoint_parts")
        store.execute("DELETE FROM batches WHERE job = 2 AND first_unit BETWEEN 150 AND 500")
    store.close()
    assert sumito.json("verify", status=1)["damaged"]
    sumito.run("verify", "--repair")
    assert sumito.json("book", "show", "a")["moves"] == made[1]
    for job in (2, 3):
        sumito.run("jobs", "delete", job)
    assert sumito.json("book", "list")["trees"] == []
    assert sqlite3.connect(sumito.data / "sumito.db").execute(
        "SELECT count(*) FROM files").fetchone() == (0,)


def test_solve_proves_a_small_board_and_respects_the_clock(sumito):
    solve = ("explore", "material", "--solve", "--nodes", 200)
    report = sumito.json(*solve, "--fen", "x1o/3/o1x x", "--name", "t")
    assert report["solved"] == "1-0"
    shown = sumito.json("book", "show", "t")
    assert shown["fen"] == "-------/-------/-------/-------/x1o----/3----/o1x---- x 0 1"
    assert shown["proof"] == shown["moves"][0]["proof"] == \
        {"outcome": "win", "plies": 1, "text": "wins in 1"}
    assert "wins in 1" in sumito.run("book", "show", "t").stdout
    assert sumito.json("book", "show", "t", "b2")["finished"] == "1-0"
    assert sumito.json(*solve, "--name", "t")["positions"] == report["positions"]
    # A plain run stops at a proof too, and only an exhaustive one goes on under it.
    grow = ("explore", "material", "--nodes", 200, "--name", "t", "--positions", 60)
    assert sumito.json(*grow)["positions"] == report["positions"] < 60
    assert sumito.json(*grow, "--exhaustive")["positions"] == 60
    # Black's first move is a jump, which at a clock of 99 draws.
    chase = "x-1-1/--1--/----o/-----/----- x"
    assert sumito.json(*solve, "--fen", chase + " 0 1", "--name", "chase")["solved"] == "0-1"
    assert sumito.json("book", "show", "chase")["proof"]["outcome"] == "loss"
    assert sumito.json("book", "show", "chase", "--fen", chase + " 99 1")["proof"] is None
    late = sumito.json(*solve, "--fen", chase + " 99 1")
    assert (late["solved"], late["solved_without_clock"]) == (None, "0-1")


def test_main_lines_and_tables_list_twins_once(sumito):
    sumito.run("explore", 'material,name==1+"x"', "--name", "t", "--positions", 600, *QUICK)
    root = [move for move in sumito.json("book", "show", "t")["moves"] if not move["twin_of"]]
    assert len(root) == 5
    sumito.run("book", "export", "t", "--out", "t.csv")
    rows = list(csv.DictReader((sumito.folder / "t.csv").open()))
    assert [(row["move"], int(row["value"])) for row in rows if row["ply"] == "0"] == \
        [(move["move"], move["value"]) for move in root]
    assert len({row[column] for row in rows for column in ("key", "next_key")}) == 600
    assert rows[0]["engine"] == "'=1+\"x\",nodes=50"
    for how in (("--format", "pgn"), ()):
        sumito.run("book", "export", "t", "--out", "t.pgn", *how)
        assert len(sumito.json("replay", "t.pgn")["games"]) == 1
    # Each variation is legal where it stands.
    text = re.sub(r"\[.*\]|\{[^}]*\}|\d+\.+|\*", "", (sumito.folder / "t.pgn").read_text())
    stack, lines = [[]], []
    for word in re.findall(r"[()]|\w+", text):
        if word == "(":
            stack.append(stack[-1][:-1])
        elif word == ")":
            lines.append(stack.pop())
        else:
            stack[-1].append(word)
    assert stack[0][0] == root[0]["move"] and len(lines) > 3
    sumito.write("lines.txt", "".join(" ".join(line) + "\n" for line in lines))
    assert len(sumito.json("replay", "lines.txt")["games"]) == len(lines)
    sumito.refuses("book", "export", "t", "--out", "t.html", "--count", 5, saying="--positions")


@pytest.fixture
def browser():
    with start_chromium() as driver:
        yield driver
        assert driver.get_log("browser") == []


def test_the_manuals_study_runs_and_its_page_works(sumito, browser):
    smaller = {"--positions": "700", "--nodes": "100", "--games": "400"}
    for words in map(scaled_down, commands_in("docs/exploring.md")):
        words = [smaller.get(before, word) for before, word in zip(["", *words], words)]
        is_slow = words[0] == "analyse" and "--depth" not in words
        sumito.run(*words, *(QUICK if is_slow else ()))
    mistake = sumito.json("book", "review", "club")["mistakes"][0]
    moves = moves_of(sumito, "club", *mistake["line"])
    assert moves[mistake["move"]]["played"]["games"] == mistake["played"]["games"] >= 10
    assert moves[mistake["instead"]]["value"] >= moves[mistake["move"]]["value"] + 100

    def texts(selector):
        return browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)",
            selector)

    def shows(line):
        wait_until(lambda: texts("#line a") == ["Start", *line], line)
        shown = sumito.json("book", "show", "club", *line)
        assert texts("#fen") == [shown["fen"]]
        for mark in "xo":
            assert len(texts(f"#board circle.{mark}")) == shown["fen"].split()[0].count(mark)
        listed = [move["move"] for move in shown["moves"] if not move["twin_of"]]
        assert texts("#moves td:first-child") == listed
        return listed

    browser.get((sumito.folder / "club.html").as_uri())
    best = shows([])[0]
    webdriver.ActionChains(browser).send_keys(Keys.RIGHT).perform()
    reply = shows([best])[0]
    browser.find_element(By.CSS_SELECTOR, "#moves tbody td:nth-child(2)").click()
    wait_until(lambda: texts("#line a")[1:] == [best, reply], "the reply")
    webdriver.ActionChains(browser).send_keys(Keys.LEFT).perform()
    browser.refresh()
    shows([best])
    browser.find_element(By.CSS_SELECTOR, "#mistakes a").click()
    assert mistake["move"] in shows(mistake["line"])

    name = "</script><img src=x onerror=alert(1)>"
    sumito.run("explore", "material", "--name", name, "--game", "abalone", "--positions", 99,
               *QUICK)
    sumito.run("book", "export", name, "--out", "other.html")
    browser.get((sumito.folder / "other.html").as_uri())
    assert (texts("h1"), len(texts("#board rect")), texts("img")) == ([name], 61, [])
