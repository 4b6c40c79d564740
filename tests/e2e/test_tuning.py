"""train, fit, data, spsa and explore."""

import gzip
import json
import subprocess

import pytest
from harness import BINARY, wait_until


def test_train_improves_and_survives_a_crash(sumito):
    command = sumito.start("train", "--generations", 3, "--games", 400, "--nodes", 150,
                           "--name", "mine", "--out", "best.weights")
    wait_until(lambda: sumito.json("engine", "list")["engines"], "the first version")
    command.kill()
    command.wait()
    trained = sumito.json("jobs", "resume", 1)
    ladder = {player["name"]: player["elo"] for player in trained["players"]}
    assert len(trained["generations"]) == 3 and ladder[trained["best"]] > 100
    steps = [job["step"] for job in sumito.json("jobs", "list", "--parent", 1)["jobs"]]
    assert len(steps) == len(set(steps))
    names = (trained["best"], "mine", "./best.weights")
    assert len({sumito.json("engine", "show", name)["identity"] for name in names}) == 1


def test_train_moves_on_to_a_network_once_it_has_the_games(sumito):
    trained = sumito.json("train", "--generations", 2, "--games", 15000, "--depth", 1,
                          "--gate-games", 100, "--epochs", 1, "--hidden", 32)
    steps = {job["step"]: job["job"] for job in sumito.json("jobs", "list", "--parent", 1)["jobs"]}
    assert [sumito.job(steps[f"g{n}-fit"])["model"] for n in (1, 2)] == ["patterns", "nnue"]
    assert trained["generations"][1]["validation_loss"] < 0.69


@pytest.mark.parametrize("options,cut_short", [((), True), (("--adjudicate-score", 32000), False)])
def test_train_ends_decided_cloning_games_unless_told_otherwise(sumito, options, cut_short):
    sumito.run("train", "--generations", 1, "--games", 40, "--gate-games", 2, *options)
    steps = {job["step"]: job["job"] for job in sumito.json("jobs", "list", "--parent", 1)["jobs"]}
    sumito.run("jobs", "export", steps["g1-selfplay"], "--pgn", "g.pgn")
    assert ("adjudication" in (sumito.folder / "g.pgn").read_text()) == cut_short


def test_train_learns_a_move_order_once_it_has_the_games(sumito):
    sumito.run("train", "--generations", 5, "--games", 800, "--depth", 1, "--gate-games", 40)
    steps = {job["step"]: job["job"] for job in sumito.json("jobs", "list", "--parent", 1)["jobs"]}
    learnt = ["policy_moves" in sumito.job(steps[f"g{n}-fit"]) for n in range(1, 6)]
    assert learnt == [False, False, False, True, True]
    sumito.refuses("train", "--game", "abalone3", "--policy", "on", saying="games for two")


def test_a_fitted_move_order_is_used_and_goes_with_the_file(sumito):
    def identity(engine):
        return sumito.json("engine", "show", engine)["identity"]

    sumito.run("selfplay", "--game", "abalone", "--games", 300, "--nodes", 200, "--max-plies", 120)
    fit = ("fit", "job:1", "--game", "abalone", "--model", "features", "--score-weight", 0.9)
    assert "policy_moves" not in sumito.json(*fit)
    fitted = sumito.json(*fit, "--policy", "on", "--name", "mine", "--out", "mine.weights")
    assert fitted["policy_accuracy"] > 0.2
    assert identity("mine") == identity("./mine.weights") == identity("mine,search=tuned")
    assert sumito.json("match", "mine", "mine,policy=0", "--game", "abalone", "--games", 60,
                       "--nodes", 500, "--max-plies", 120)["elo"] > 50
    assert sumito.json("bench", "mine", "--depth", 5)["nodes"] != sumito.json(
        "bench", "mine,policy=0", "--depth", 5)["nodes"]


def test_a_network_short_of_games_keeps_them_all_and_plays_no_deeper(sumito):
    small = ("--from", "default", "--generations", 6, "--games", 40, "--nodes", 30,
             "--gate-games", 20)
    kept = sumito.json("train", *small)["generations"]
    assert min(generation["gate_elo"] for generation in kept[:-1]) < 25
    assert {generation["nodes"] for generation in kept} == {30}
    steps = {job["step"]: job["job"] for job in sumito.json("jobs", "list", "--parent", 1)["jobs"]}
    played = sum(sumito.job(job)["positions"] for step, job in steps.items()
                 if step.endswith(("selfplay", "extra")))
    assert kept[-1]["positions"] == played
    narrow = sumito.json("train", *small, "--window", 1)["generations"]
    assert narrow[-1]["positions"] < played / 3


def test_every_format_holds_the_same_data(sumito):
    played = sumito.json("selfplay", "--games", 400, "--nodes", 100, "--out", "g.data")
    for name in ("g.txt", "g.bullet"):
        sumito.run("jobs", "export", 1, "--out", name)
    spreadsheet = (sumito.folder / "g.txt").read_text().replace("|", ";").replace(".", ",")
    sumito.write("packed", gzip.compress(spreadsheet.encode("utf-16")))
    fits = [sumito.json("fit", source, "--model", "features", "--validation", 0)
            for source in ("g.data", "job:1", "g.txt", "g.bullet", "packed")]
    assert {fit["positions"] for fit in fits} == {played["positions"]}
    assert max(fit["loss"] for fit in fits) - min(fit["loss"] for fit in fits) < 1e-7
    unique = sumito.json("data", "summary", "g.txt", "g.bullet", "--deduplicate")
    assert unique["positions"] == unique["distinct_positions"] <= played["positions"]


def test_bad_data_is_reported_with_its_position(sumito):
    sumito.run("selfplay", "--games", 20, "--nodes", 50, "--out", "g.data")
    sumito.write("cut.data", (sumito.folder / "g.data").read_bytes()[:-40])
    sumito.write("g.txt", "x5o/7/7/7/7/7/o5x x 0 1 | g2 | 5 | [1.0]\nx5o/7/7/7/7/7/o5x x | 5 | 2\n")
    sumito.refuses("fit", "cut.data", saying=["cut.data: byte 12", "cut off"])
    sumito.refuses("fit", "g.data", "--game", "abalone", saying="data for ataxx")
    sumito.refuses("fit", "g.txt", saying="g.txt:2: the result is '2'")
    assert sumito.json("data", "summary", "g.txt", "--skip-bad-rows")["skipped_rows"] == 1
    wild = sumito.run("fit", "g.data", "--learning-rate", 1e4, "--out", "w", status=3)
    assert "diverged" in wild.stderr and not (sumito.folder / "w").exists()


def test_a_network_learns_to_play(sumito):
    sumito.run("selfplay", "--games", 1500, "--nodes", 100)
    fit = sumito.json("fit", "job:1", "--model", "nnue", "--hidden", 32, "--epochs", 4,
                      "--name", "net")
    assert fit["validation_loss"] < fit["curve"][0] < 0.69
    assert sumito.json("match", "net", "material", "--games", 100, "--nodes", 200)["elo"] > 100
    refined = sumito.json("fit", "job:1", "--from", "net")
    widened = sumito.json("fit", "job:1", "--from", "net", "--hidden", 64)
    assert (len(refined["curve"]), len(widened["curve"])) == (3, 10)
    assert refined["curve"][0] < fit["curve"][0]


def test_linear_weights_become_a_header_that_compiles(sumito):
    rows = "".join(f"{int((i * 7) % 10 < 5 + i % 3)},{i % 3},{i % 5}\n" for i in range(600))
    sumito.write("terms.csv", 'result,mobility,"odd \\ name"\n' + rows)
    fit = sumito.json("fit", "terms.csv", "--model", "linear", "--out", "w.json", "--export", "w.h")
    assert json.loads((sumito.folder / "w.json").read_text())["weights"] == fit["weights"]
    assert fit["weights"][0]["value"] > 2 * fit["weights"][0]["error"] > 0
    sumito.write("use.cc", '#include "w.h"\nstatic_assert(sumito_weights::kTerms[0].value > 0);')
    subprocess.run(["c++", "-fsyntax-only", "use.cc"], cwd=sumito.folder, check=True)


def test_spsa_mends_a_spoilt_option(sumito):
    sumito.write("p.csv", "name,start,min,max,c_end,r_end\nlmp_base, int, 60, 1, 80, 20, 0.02\n")
    job = ("spsa", "default,gap_base=65535,futility_depth=0", "--params", "p.csv", "--games", 600,
           "--nodes", 300, "--lag", 8)
    tuned = sumito.json(*job, "--name", "tuned", "--workers", 1)
    assert tuned["params"]["lmp_base"] < 50
    assert sumito.json("engine", "show", "tuned")["options"]["lmp_base"] == \
        tuned["params"]["lmp_base"]
    tested = sumito.json(*job, "--workers", 3, "--sprt", "--elo1", 60)
    assert tested["digest"] == tuned["digest"] and tested["sprt"]["verdict"] == "H1"


@pytest.mark.parametrize("engine", ["default", f"{BINARY},arg=uai"])
def test_a_tree_grows_in_stages_and_makes_a_book(sumito, engine):
    grow = ("explore", engine, "--nodes", 200)
    whole = sumito.json(*grow, "--name", "a", "--positions", 3000, "--workers", 1)
    sumito.run(*grow, "--name", "b", "--positions", 1000, "--workers", 3)
    assert sumito.json(*grow, "--name", "b", "--positions", 3000)["digest"] == whole["digest"]
    sumito.refuses("explore", "material", "--name", "a", "--positions", 9, saying="cannot be")

    root = sumito.json("book", "show", "a")
    assert root["size"] == 3000 and root["value"] == root["moves"][0]["value"]
    twins = [sumito.json("book", "show", "a", move) for move in ("g2", "b7")]
    assert twins[0]["value"] == twins[1]["value"] and twins[0]["fen"] != twins[1]["fen"]
    sumito.refuses("book", "show", "a", "d4", saying="illegal")
    sumito.refuses("book", "show", "a", "--fen", "7/7/7/2xo3/7/7/7 x", saying="not in the tree")
    sumito.refuses("book", "show", "c", saying="unknown tree")
    sumito.refuses("book", "export", "a", "--count", 5000, "--out", "x", saying="qualify")
    for name in ("book.txt", "book.pgn", "tree.jsonl"):
        sumito.run("book", "export", "a", "--count", 20, "--ply", "2-9", "--out", name)
    assert len([json.loads(line) for line in (sumito.folder / "tree.jsonl").open()]) == 3000
    books = sumito.json("book", "compare", "default,book=a", "material", "book.txt", "book.pgn",
                        "--games", 40, "--nodes", 100)["books"]
    assert books[0]["games"] == 40 and books[0]["nelo"] == books[1]["nelo"]
    level = sumito.run("book", "compare", "greedy", "greedy", "random", "default", "--games", 4)
    assert level.stdout.count("unknown") == 2


def test_playouts_and_the_layout_report(sumito):
    sumito.run("explore", "--exhaustive", "--max-ply", 1, "--playouts", 6, "--nodes", 50)
    win = sumito.json("book", "show", "tree1")["moves"][0]["results"]["win"]
    assert win["low"] <= win["rate"] + 1e-9 and win["rate"] <= win["high"] + 1e-9
    report = sumito.json("layouts", "--game", "dominate", "--games", 10, "--nodes", 50)
    assert len(report["layouts"]) == 4 and all(row["plies"] > 20 for row in report["layouts"])
