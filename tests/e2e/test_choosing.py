"""tune, race, matches that stop at a width, and the default openings."""

import re
import sys
from pathlib import Path

import pytest

BROKEN = "default@1,lmp_base=1,lmp_growth=0,order_capture=0,order_rim=0"
REPAIR = ("--option", "lmp_base=1:20", "--option", "order_capture", "--option", "time_share",
          "--nodes", 100)


@pytest.fixture
def planted(sumito):
    source = (Path(__file__).parent / "planted_engine.py").read_text()
    sumito.write("planted", f"#!{sys.executable} -IS\n{source}").chmod(0o755)
    return "./planted"


def test_tune_repairs_an_engine_and_a_test_confirms_it(sumito):
    tuned = sumito.json("tune", BROKEN, *REPAIR, "--games", 1200, "--name", "mended", "--sprt",
                        "--elo1", 40)
    effects = {effect["name"]: effect for effect in tuned["effects"]}
    assert tuned["games"] == 1200 and tuned["model_games"] + tuned["check_games"] == 1200
    assert tuned["gain"] > tuned["gain95"] > 0 and tuned["verdict"] == "H1"
    assert effects["lmp_base"]["effective"] and effects["lmp_base"]["low"] > 1
    assert not effects["time_share"]["effective"]
    assert all(e["low"] <= tuned["params"][name] <= e["high"] for name, e in effects.items())
    pasted = sumito.json("engine", "show", f"{BROKEN},{tuned['overrides']}")
    assert pasted["identity"] == sumito.json("engine", "show", "mended")["identity"]
    text = sumito.run("jobs", "show", 1).stdout
    assert "no measurable effect" in text and "█" in text


def test_tune_is_the_same_on_any_cluster_and_can_be_extended(sumito):
    command = ("tune", BROKEN, *REPAIR, "--games", 400)
    first = sumito.json(*command, "--workers", 1)
    second = sumito.json(*command, "--workers", 3, "--batch", 3, env={"SUMITO_SIMD": "scalar"})
    assert all(first[key] == second[key] for key in ("digest", "effects", "gain"))
    longer = sumito.json("tune", "--extend", 1, "--games", 200)
    longest = sumito.json("tune", "--extend", longer["job"], "--games", 200, "--lag", 5)
    assert [longer["model_games"], longest["model_games"]] == [540, 720]
    assert longest["effects"][0]["low"] > 1 and longest["gain"] > 50
    sumito.refuses("jobs", "delete", 1, saying=str(longer["job"]))
    sumito.refuses("tune", "default", "--extend", 1, "--games", 200, saying="give none")
    sumito.refuses("tune", "--extend", 1, "--games", 200, "--nodes", 5, saying="give none")


def test_tune_takes_every_type_of_option_and_survives_crashes(sumito, planted):
    tuned = sumito.json("tune", planted, "--all", "--option", "weight=0:1", "--games", 600,
                        "--depth", 1)
    params, effects = tuned["params"], {effect["name"]: effect for effect in tuned["effects"]}
    assert set(params) == {"Level", "Weight", "Careful", "Idle", "Style"}
    assert params["Careful"] is True and params["Style"] == "solid"
    assert 5 < params["Level"] < 55 and 0.4 < params["Weight"] <= 1
    assert effects["Style"]["crashes"] == [2] and tuned["gain"] > 100


def test_what_cannot_be_tuned_is_refused_with_what_would_be_right(sumito, planted):
    for arguments, saying in [
            (("default", "--option", "lmp"), "lmp_base"),
            (("default", "--option", "lmp_base=5:5"), ["empty", "1:400"]),
            (("default", "--option", "lmp_base=9:2"), "empty"),
            (("default", "--option", "lmp_base=0:9"), "1:400"),
            (("default", "--option", "lmp_base=3"), "LO:HI"),
            (("default", "--option", "lmp_base", "--option", "LMP_base"), "twice"),
            (("default", "--all"), ["too few", "at least"]),
            (("default",), "--option"),
            (("greedy", "--all"), "no options"),
            ((planted, "--option", "Clear Hash"), "Level"),
            ((planted, "--option", "Weight"), "Weight=0:100"),
            ((planted, "--option", "Style=0:1"), "leave out the range")]:
        sumito.refuses("tune", *arguments, "--games", 200, saying=saying)
    sumito.refuses("spsa", planted, "--option", "Style", "--games", 200, saying="sumito tune")
    assert not sumito.json("jobs", "list")["jobs"]


def test_tune_all_leaves_out_what_a_policy_replaces(sumito):
    def tuned(engine):
        return set(sumito.json("tune", engine, "--all", "--games", 4000, "--depth", 1,
                               "--adjudicate-plies", 2)["params"])

    with_policy, without = tuned("default"), tuned("default@1")
    assert "lmp_base" in with_policy and "policy" not in without
    assert without - with_policy == {name for name in without if name.startswith("order_")} != set()


def test_spsa_chooses_its_own_steps(sumito):
    tuned = sumito.json("spsa", BROKEN, *REPAIR, "--games", 800)
    assert tuned["params"]["order_capture"] > 30 and tuned["params"]["lmp_base"] > 1


def test_race_drops_the_weak_and_is_the_same_on_any_cluster(sumito):
    command = ("race", "default", "--vary", "nodes=20,40,80,300", "--margin", 30)
    raced = sumito.json(*command, "--workers", 1)
    assert raced["best"] == "default,nodes=300" and raced["decided"]
    assert sum(player["games"] for player in raced["players"]) == 2 * raced["games"]
    assert raced["players"][-1]["dropped_after"] and raced["games"] < 1000
    assert sumito.json(*command, "--workers", 3, "--batch", 5)["digest"] == raced["digest"]
    assert not sumito.json(*command[:-1], 1, "--games", 8, status=4)["decided"]
    sumito.refuses("race", "default", "--vary", "option.lmp_base=3", saying="two values")
    sumito.refuses("race", "default", "material", "--confidence", 95, saying="0.95")


def test_race_says_when_candidates_are_equal(sumito):
    text = sumito.run("race", "default", "--vary", "option.time_share=10,20,30", "--nodes", 30,
                      "--margin", 30).stdout
    assert "is equal to" in text


def test_race_stops_when_its_book_runs_out(sumito):
    sumito.write("book.txt", "x5o/7/7/7/7/7/o5x x 0 1\nx5o/7/7/7/7/7/o5x o 0 1\n")
    raced = sumito.json("race", "default", "--vary", "nodes=20,30,40,50", "--book", "book.txt",
                        status=4)
    assert raced["games"] == 8 and "too small" in raced["warnings"][0]


def test_match_stops_at_a_width_that_it_foretold(sumito):
    engines = ("default,nodes=50", "default,nodes=40")
    done = sumito.run("match", *engines, "--until-elo95", 30)
    foretold = int(re.search(r"about ([\d,]+) games", done.stderr)[1].replace(",", ""))
    played = sumito.job(1)
    assert 29 < played["elo95"] <= 30 and foretold / 2 < played["games"] < 3 * foretold
    assert played["anytime_low"] < played["elo"] - 30 < played["elo"] + 30 < played["anytime_high"]
    capped = sumito.json("match", *engines, "--until-elo95", 3, "--games", 20, status=4)
    assert capped["games"] == 20


def test_a_margin_that_means_nothing_is_not_shown(sumito):
    assert "±" not in sumito.run("stats", "--penta", "0,0,1,0,0").stdout
    assert "at least" in sumito.run("stats", "--penta", "0,0,0,0,50").stdout
    assert "±" in sumito.run("stats", "--penta", "20,0,50,0,30").stdout
    assert sumito.json("stats", "--penta", "0,0,1,0,5000")["elo_is_bound"]


@pytest.mark.parametrize("game,digest", [("ataxx", "d9ebb0897282"), ("abalone", "b24175a1282d")])
def test_book_random_gives_the_released_openings(sumito, game, digest):
    command = ("match", "greedy", "material", "--game", game, "--games", 20, "--nodes", 50)
    assert sumito.json(*command, "--book", "random")["digest"].startswith(digest)
    assert not sumito.json(*command)["digest"].startswith(digest)
    start = {"ataxx": "x5o/7/7/7/7/7/o5x x 0 1",
             "abalone": "ss1SS/sssSSS/1ss1SS1/8/9/8/1SS1ss1/SSSsss/SS1ss 0 0 b 0 1"}[game]
    sumito.write("random", start + "\n")
    assert sumito.json(*command, "--book", "random")["games"] == 2


def test_self_play_is_rarely_a_wipe_out(sumito):
    def short_games(*options):
        sumito.run("selfplay", "--games", 200, "--nodes", 50, "--pgn", "g.pgn", *options)
        return sum(game["plies"] <= 20 for game in sumito.json("replay", "g.pgn")["games"])
    assert short_games() <= 10 and short_games("--book", "random") >= 25
