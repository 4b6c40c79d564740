"""Each kind of job's page: its figures, and the command that repeats it."""

import re
import shlex

import pytest
from harness import Sumito, wait_until
from samples import JOBS, MARKUP, QUICK, TITLE

# A tile's label, and the key of `jobs show --json` that it gives.
FIGURES = {
    "Games": "games", "Positions": "positions", "Loss": "loss", "Log-likelihood ratio": "llr",
    "Validation loss": "validation_loss", "Plies in a game": "plies", "Root value": "value",
    "Games in the model": "model_games", "Best version": "best", "Winner": "best", "Tree": "name",
    "Tuned engine": "engine", "Model": "model", "Version that lost strength": "culprit"}
PERCENTAGES = {"Confidence": "confidence", "Chance of being stronger": "los",
               "First player's score": "first_player_score"}
CHARTS = {"sprt": 3, "match": 2, "tournament": 1, "selfplay": 1, "fit": 1, "train": 2, "spsa": 1,
          "tune": 2, "race": 2}


def open_job(page, site, kind):
    page.open(f"{site.url}jobs/{site.jobs[kind]['job']}")
    return site.job(site.jobs[kind]["job"])


def assert_rounds_to(text, value):
    """The text is the value, to as many places as it has."""
    if isinstance(value, str):
        assert text == value
        return
    number = re.sub("[,%]", "", text).replace("−", "-")
    assert abs(float(number) - value) <= 0.5001 * 10 ** -len(number.partition(".")[2]), text


def outcome_of(report):
    """What must repeat. Jobs made of other jobs have no digest of their own."""
    if "digest" in report or "sha256" in report:
        return report.get("digest") or report["sha256"]
    rows = report.get("generations") or report.get("layouts") or report["books"]
    return [{key: value for key, value in row.items() if key not in ("job", "name", "seconds")}
            for row in rows]


def test_every_kind_of_job_is_among_the_samples(page, site):
    page.open(site.url + "submit")
    kinds = site.run("jobs", "list", "--kind", "none", status=2).stderr.rpartition("they are ")[2]
    assert set(page.texts("[name=kind] option")) == set(JOBS) == set(kinds.strip().split(", "))


@pytest.mark.parametrize("kind", JOBS)
def test_the_page_has_the_figures_of_jobs_show_and_a_command_that_repeats_the_job(
        page, site, kind, tmp_path):
    shown = open_job(page, site, kind)
    for label, text in page.tiles().items():
        if label in FIGURES:
            assert_rounds_to(text, shown[FIGURES[label]])
        if label in PERCENTAGES:
            assert_rounds_to(text, 100 * shown[PERCENTAGES[label]])
        if label in ("Elo", "Gain") and "±" in text:
            for part, key in zip(text.split(" ± "), (label.lower(), label.lower() + "95")):
                assert_rounds_to(part, shown[key])
    printed = site.run("jobs", "show", shown["job"]).stdout.split("\n", 1)[1]
    words = " ".join(page.texts(".result .printed, .result th, .result td")).split()
    assert words == re.sub("(?m)^Warning: .*", "", printed).split()
    if kind in CHARTS:
        assert [len(points) > 0 for points in page.plotted()] == [True] * CHARTS[kind]

    # The reader is in another folder, with none of the job's files.
    program, *arguments = shlex.split(page.texts("pre")[-1])
    again = Sumito(tmp_path).json(*arguments, status=(0, 4))
    assert program == "sumito" and again["job"] > shown["job"]
    assert outcome_of(again) == outcome_of(shown)


def test_a_tree_that_was_extended_repeats_too(site):
    for positions in (20, 50):
        grown = site.json("explore", "material", "--name", "twice", "--positions", positions,
                          "--breadth", positions, *QUICK)
    again = site.json("jobs", "rerun", grown["job"])
    assert again["digest"] == grown["digest"] and again["name"] != "twice"


def test_only_the_owner_repeats_a_job_that_reads_files_of_the_coordinators_machine(site):
    job = site.json("fit", "games.data", "--model", "features")["job"]
    site.run("token", "create", "--role", "submitter", "--name", "other", "--out", "other.join")
    site.refuses("jobs", "rerun", job, "--join", "other.join", saying="only the owner")
    site.refuses("jobs", "rerun", 999_999, saying="no job 999999")


def test_sprt_page_plots_the_ratio_the_elo_and_the_pentanomial(page, site):
    report = open_job(page, site, "sprt")
    page.shows("H1 accepted")
    ratio, elo, pentanomial = page.plotted()
    assert ratio[-1] == {"x": report["games"], "y": pytest.approx(report["llr"])}
    assert elo[-1]["y"] == pytest.approx(report["elo"])
    assert pentanomial == report["penta"]


def test_a_tune_has_a_curve_with_its_band_for_each_option(page, site):
    curves = {effect["name"]: effect["curve"] for effect in open_job(page, site, "tune")["effects"]}
    for line, high, low, *_ in page.series():
        drawn = [[a["x"], a["y"], b["y"], c["y"]]
                 for a, b, c in zip(line["data"], low["data"], high["data"])]
        assert drawn == curves.pop(line["label"])
    assert not curves


def test_a_race_shows_who_was_dropped_when(page, site):
    report = open_job(page, site, "race")
    lasted = [player["dropped_after"] or report["games"] for player in report["players"]]
    assert page.plotted()[0] == sorted(lasted, reverse=True) and min(lasted) < report["games"]


def test_a_race_calls_nobody_equal_who_is_far_behind(page, site):
    race = open_job(page, site, "race")
    assert race["equal"] == ["greedy"] and race["players"][1]["elo"] < -500
    assert "equal" not in page.texts(".result")[0]


def test_a_charts_axes_follow_the_theme(page, site):
    open_job(page, site, "selfplay")
    grid = "return document.querySelector('sumito-plot').chart.options.scales.y.grid.color"
    before = page.run(grid)
    page.run("document.querySelector('#theme').click()")
    after = page.run(grid)
    page.run("document.querySelector('#theme').click()")
    assert before != after and page.run(grid) == before


def test_the_limit_and_the_book_are_those_that_were_used(page, site, tmp_path):
    job = site.json("match", "material,nodes=7", "material,depth=1", "--games", 2,
                    "--pgn", "own.pgn")["job"]
    page.open(f"{site.url}jobs/{job}")
    page.shows("nodes=7 and depth=1", within=".heading")
    pgn = (site.folder / "own.pgn").read_text()
    assert '[Limits "nodes=7 depth=1"]' in pgn and '[Limits "depth=1 nodes=7"]' in pgn
    assert "nodes=2000" not in pgn + page.texts("main")[0]

    job = open_job(page, site, "match")["job"]
    page.shows("the book", within=".facts")
    saved = page.download("Download the book", tmp_path / f"sumito-{job}-book.txt")
    assert saved == (site.folder / "book.txt").read_text()


def test_a_jobs_games_are_annotated_as_the_command_annotates_them(page, site, tmp_path):
    source = site.json("match", "greedy", "random", "--games", 2, "--blocked", "fill")["job"]
    page.open(f"{site.url}submit?kind=annotate&engines=material&amount=30&games={source}")
    page.sign_in(site)
    page.click("Submit")
    page.shows("Blunders", within="th")
    job = page.driver.current_url.rpartition("/")[2]
    saved = page.download("Download the annotated games", tmp_path / f"sumito-{job}-annotated.pgn")
    site.run(*shlex.split(page.texts(".facts code")[-1])[1:])
    assert saved == (site.folder / "annotated.pgn").read_text() and "$4" in saved


def test_an_inconclusive_bisect_names_nobody(page, site):
    job = site.json("bisect", "v1", "v2", "greedy", "--max-games", 8, *QUICK, status=4)["job"]
    page.open(f"{site.url}jobs/{job}")
    assert page.tiles()["Version that lost strength"] == "Inconclusive"
    page.open(site.url)
    assert page.column("Result")[0].startswith("inconclusive")
    assert "lost strength" not in site.run("jobs", "list", "--limit", 1).stdout


def test_a_sweep_is_shown_as_a_bound(page, site):
    report = site.json("match", "v1", "random", "--games", 20, "--nodes", 500)
    assert report["wins"] == 20
    page.open(f"{site.url}jobs/{report['job']}")
    assert page.tiles() == {"Elo": f"≥ +{report['elo_low']:.1f}", "Games": "20"}
    assert page.plotted() == [report["penta"]]
    assert not re.search(r"1,?[12]\d\d\.\d", page.texts("main")[0])
    steps = open_job(page, site, "bisect")["steps"]
    assert any(step["elo"] < -1199 for step in steps) and "1199" not in page.texts("main")[0]
    assert any(cell.startswith("≤ -") for cell in page.texts(".result td"))
    assert any(row["elo"] > 1199 for row in open_job(page, site, "layouts")["layouts"])
    assert "≥ +190.8" in page.texts(".result td")


def test_explain_has_its_tables_linked_to_the_games(page, site):
    job = open_job(page, site, "match")["job"]
    explained = site.json("jobs", "explain", job)
    page.click("Explain the result")
    page.shows("By colour")
    assert_rounds_to(page.tiles()["Score"], 100 * explained["score"])
    linked = [row["games"] for key in ("colour", "opponent", "length", "termination")
              for row in explained[key]]
    addresses = page.run(
        "return [...document.querySelectorAll('td[data-label=Games] a')].map((a) => a.href)")
    assert len(addresses) == len(linked) > 3
    page.find("td[data-label='Some losses'] a").click()
    page.shows(f"Game {explained['colour'][0]['losses'][0]} of job {job}")
    page.shows("White won")
    for address, games in zip(addresses, linked):
        page.open(address)
        wait_until(lambda: page.texts(".total")[0].endswith(f" of {games}"), address)


def test_jobs_are_searched_filtered_and_sorted_through_the_address(page, site):
    page.open(site.url + "jobs")
    page.fill(q=" BOLD ")
    wait_until(lambda: set(page.column("Kind")) == {"match"}, "the search")
    assert all(TITLE in text for text in page.column("Job"))
    page.fill(q="", engine="V1")
    page.find("th.number button").click()
    page.address_has("engine=V1&sort=-games")
    page.open(page.driver.current_url)
    games = [int(text.replace(",", "")) for text in page.column("Games")]
    assert games == sorted(games, reverse=True) and games[0] == site.jobs["tournament"]["games"]
    page.fill(kind="race", engine="")
    wait_until(lambda: set(page.column("Kind")) == {"race"}, "the filter")


def test_markup_in_names_and_titles_stays_text(page, site):
    job = site.jobs["match"]["job"]
    for path, text in [("jobs?q=bold", TITLE), (f"jobs/{job}", TITLE), (f"explain/{job}", MARKUP),
                       (f"games?job={job}", MARKUP), (f"games/{job}/1", MARKUP),
                       (f"compare?job={job}", MARKUP), ("ratings?in=ataxx,+nodes%3D100", MARKUP),
                       ("engines?q=img", MARKUP)]:
        page.open(site.url + path)
        page.shows(text)
        assert page.count("main img, main b") == 0
    page.click(MARKUP)
    page.shows(MARKUP, within="h1")
    assert page.count("main img") == 0


def test_exported_report_needs_no_server(page, site):
    report = site.jobs["match"]
    site.run("jobs", "export", report["job"], "--html", "report.html")
    page.open((site.folder / "report.html").as_uri())
    page.shows(TITLE, within="h1")
    assert page.plotted()[-1] == report["penta"]
    assert page.count("img, b") == 0 and page.texts("pre") == [f"sumito jobs rerun {report['job']}"]
