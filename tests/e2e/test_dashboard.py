"""The dashboard in headless Chromium, against a real coordinator with real jobs."""

import os
import shutil

import pytest
from harness import Sumito, wait_until
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

MARKUP = "<img src=x onerror=alert(1)>"
TITLE = "</script><b>bold</b>"
QUICK = ("--nodes", 200)
CELLS = {"ataxx": 49, "ataxx8": 64, "dominate": 64, "hexxagon": 61, "abalone": 61,
         "abalone3": 61, "abalone4": 61, "abalone5": 61, "abalone6": 61}


class Page:
    def __init__(self, driver):
        self.driver = driver

    def open(self, url):
        """Clears the last page first, so that nothing of it can be mistaken for the next."""
        self.driver.execute_script("document.querySelector('main')?.replaceChildren()")
        self.driver.refresh() if url == self.driver.current_url else self.driver.get(url)

    def texts(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)",
            selector)

    def count(self, selector):
        return len(self.texts(selector))

    def shows(self, text, within="main"):
        wait_until(lambda: any(text in found for found in self.texts(within)), repr(text))

    def find(self, selector):
        return wait_until(lambda: self.driver.find_elements(By.CSS_SELECTOR, selector), selector)[0]

    def click(self, text):
        path = f"//*[self::a or self::button][normalize-space()='{text}']"
        wait_until(lambda: self.driver.find_elements(By.XPATH, path), text)[0].click()

    def press(self, key):
        webdriver.ActionChains(self.driver).send_keys(key).perform()

    def plotted(self):
        """For each chart, the points of its first series."""
        return self.driver.execute_script(
            "return [...document.querySelectorAll('canvas')]"
            ".map((canvas) => Chart.getChart(canvas).data.datasets[0].data)")

    def enter_token(self, token):
        self.find("#token").click()
        self.find("dialog input").send_keys(token, Keys.ENTER)


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    for flag in ["--headless=new", "--disable-gpu", "--disable-dev-shm-usage",
                 "--window-size=1200,1000"] + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    yield driver
    driver.quit()


@pytest.fixture
def page(browser):
    """Fails the test on any script error or breach of the content security policy."""
    yield Page(browser)
    browser.get("about:blank")
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A coordinator that has run every kind of job. `jobs` has each one's report."""
    sumito = Sumito(tmp_path_factory.mktemp("site"))
    try:
        sumito.url = sumito.coordinator("--workers", 1).dashboard + "#/"
        sumito.run("engine", "add", "v1", "material")
        sumito.run("engine", "add", "v2", "v1,nodes=1")
        sumito.run("engine", "add", MARKUP, "greedy")
        parameters = sumito.write("parameters", "aspiration,120,10,400,20,0.02\n")
        commands = {
            "sprt": ("sprt", "v1", "random", "--elo1", 50),
            "match": ("match", MARKUP, "v1", "--games", 30, "--title", TITLE),
            "tournament": ("tournament", "v1", "v2", "greedy", "--games", 60),
            "bisect": ("bisect", "v1", "material", "random"),
            "selfplay": ("selfplay", "material", "--games", 60, "--out", "games.data"),
            "fit": ("fit", "job:5", "--model", "features", "--name", "fitted", "--from", "v1"),
            "train": ("train", "--generations", 2, "--games", 60, "--gate-games", 20,
                      "--model", "features"),
            "spsa": ("spsa", "material", "--params", parameters, "--games", 20),
            "explore": ("explore", "material", "--positions", 60, "--playouts", 2, "--name", "t"),
        }
        sumito.jobs = {kind: sumito.json(*command, *(() if kind == "fit" else QUICK))
                       for kind, command in commands.items()}
        yield sumito
    finally:
        sumito.close()


def open_job(page, site, kind):
    report = site.jobs[kind]
    page.open(f"{site.url}jobs/{report['job']}")
    page.shows(f"sumito {kind}", within="pre")
    return report


def test_overview_lists_jobs_and_workers(page, site):
    page.open(site.url)
    page.shows(site.json("workers")["workers"][0]["simd"], within="td")
    page.shows("v1 v random", within="td")
    assert set(site.jobs) <= set(page.texts("td"))


def test_sprt_page_plots_the_ratio_the_elo_and_the_pentanomial(page, site):
    report = open_job(page, site, "sprt")
    page.shows("H1 accepted")
    ratio, elo, pentanomial = page.plotted()
    assert ratio[-1] == {"x": report["games"], "y": pytest.approx(report["llr"])}
    assert elo[-1]["y"] == pytest.approx(report["elo"])
    assert pentanomial == report["penta"]


@pytest.mark.parametrize("kind, text, charts", [
    ("match", "Pentanomial", 2), ("tournament", "Cross table", 1), ("bisect", "Steps", 2),
    ("selfplay", "Plies in a game", 1), ("fit", "Named weights", 1), ("train", "g2-gate", 2),
    ("spsa", "aspiration", 1), ("explore", "Explore the tree", 0)])
def test_each_kind_of_job_has_its_page(page, site, kind, text, charts):
    open_job(page, site, kind)
    page.shows(text)
    assert [len(points) > 0 for points in page.plotted()] == [True] * charts


def test_ratings_mark_the_version_that_lost_strength(page, site):
    page.open(site.url + "ratings")
    page.shows("regression", within="td")
    assert any(row.startswith("v2") and "on v1 regression" in row for row in page.texts("tr"))
    assert page.texts("td .badge") == ["regression"]
    assert len(page.plotted()[0]) == page.count("tbody tr")


def test_engine_page_has_lineage_and_weights(page, site):
    page.open(site.url + "engines")
    page.click("v2")
    page.shows("Lineage")
    assert page.texts(".lineage li") == ["material", "v1", "v2"]
    page.open(site.url + "engines/fitted")
    page.shows(site.jobs["fit"]["weights"][0]["name"], within="td")


def test_markup_in_names_and_titles_stays_text(page, site):
    job = site.jobs["match"]["job"]
    for path, text in [("", TITLE), (f"jobs/{job}", TITLE), (f"games?job={job}", MARKUP),
                       (f"games/{job}/1", MARKUP), ("ratings", MARKUP), ("engines", MARKUP)]:
        page.open(site.url + path)
        page.shows(text)
        assert page.count("main img, main b") == 0
    page.click(MARKUP)
    page.shows(MARKUP, within="h1")
    assert page.count("main img") == 0


def test_games_are_filtered_and_the_filter_is_in_the_address(page, site):
    report = site.jobs["match"]
    page.open(f"{site.url}games?job={report['job']}")
    page.click("Next page →")
    page.shows("First page")
    assert page.count("tbody tr") == 5
    page.find("[name=engine]").send_keys("v1")
    Select(page.find("[name=result]")).select_by_value("win")
    page.click("Filter")
    wait_until(lambda: "result=win" in page.driver.current_url, "the filter")
    page.open(page.driver.current_url)
    page.shows("v1 won")
    assert set(page.texts("td:nth-child(3)")) == {"v1 won"}
    assert page.count("tbody tr") == min(25, report["losses"])


@pytest.mark.parametrize("game", CELLS)
def test_replay(page, site, game):
    job = site.json("match", "material", "greedy", "--game", game, "--games", 1, "--nodes", 50)
    page.open(f"{site.url}games/{job['job']}/1")
    page.shows("Ply 0 of")
    assert page.count(".board .cell") == CELLS[game]
    colours = [seat for seat in range(6) if page.count(f".piece.seat{seat}")]
    assert len(colours) == (int(game[-1]) if game[:-1] == "abalone" else 2)
    start = page.texts(".fen")
    page.press(Keys.RIGHT)
    page.shows("Ply 1 of")
    assert page.texts(".fen") != start and page.count(".steps > *") > 0
    before = page.count(".piece")
    page.press(Keys.END)
    assert page.driver.current_url.endswith(f"?ply={page.count('.moves button')}")
    material = [int(text) for text in page.texts(".sides strong")]
    if game.startswith("abalone"):
        assert before - page.count(".piece") == sum(material)
    else:
        assert [page.count(f".piece.seat{seat}") for seat in colours] == material
    assert page.plotted()[0]


def test_replay_draws_blocked_cells_and_downloads_pgn(page, site, tmp_path):
    job = site.json("match", "material", "greedy", "--game", "hexxagon", "--games", 2, *QUICK,
                    "--pgn", "both.pgn")["job"]
    page.open(f"{site.url}games/{job}/2?ply=3")
    page.shows("Ply 3 of")
    assert page.count(".board .blocked") == 3
    page.driver.execute_cdp_cmd("Browser.setDownloadBehavior",
                                {"behavior": "allow", "downloadPath": str(tmp_path)})
    page.click("Download PGN")
    saved = tmp_path / f"sumito-{job}-2.pgn"
    wait_until(lambda: saved.exists() and saved.read_text(), "the download")
    assert (site.folder / "both.pgn").read_text().endswith(saved.read_text())


def test_explorer_follows_clicks_on_the_board_and_keys(page, site):
    moves = site.json("book", "show", "t")["moves"]
    page.open(site.url + "openings")
    page.click("t")
    page.shows("Black to move")
    assert page.texts("td:first-child") == [move["move"] for move in moves]
    assert page.count("svg.results") == len(moves)
    page.find(".target.best circle").click()
    page.shows("White to move")
    assert page.driver.current_url.endswith("?moves=" + moves[0]["move"])
    page.press(Keys.LEFT)
    page.shows("Black to move")


def test_exported_report_needs_no_server(page, site):
    report = site.jobs["match"]
    site.run("jobs", "export", report["job"], "--html", "report.html")
    page.open((site.folder / "report.html").as_uri())
    page.shows(TITLE, within="h1")
    assert page.plotted()[1] == report["penta"]
    assert page.count("img, b") == 0


def test_themes_switch_and_pages_fit_a_phone(page, site):
    page.open(site.url)
    before = page.find("body").value_of_css_property("background-color")
    page.find("#theme").click()
    page.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": 360, "height": 800, "deviceScaleFactor": 1, "mobile": False})
    try:
        for path in ["", "jobs/1", "jobs/3", "ratings", "games", "games/2/1", "openings/t"]:
            page.open(site.url + path)
            wait_until(lambda: page.count(".card") and not page.count(".loading"), path)
            assert page.driver.execute_script("return document.documentElement.scrollWidth") <= 360
        page.driver.refresh()
        assert page.find("body").value_of_css_property("background-color") != before
    finally:
        page.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_a_job_is_submitted_watched_and_stopped_only_with_a_token(page, sumito):
    coordinator = sumito.coordinator()
    page.open(coordinator.dashboard + "#/submit")
    page.find("[name=a]").send_keys("greedy")
    page.find("[name=b]").send_keys("random")
    Select(page.find("[name=kind]")).select_by_value("match")
    page.find("[name=games]").send_keys("10000000")
    page.click("Submit")
    page.shows("needs a token")
    assert sumito.json("jobs", "list")["jobs"] == []

    page.enter_token((sumito.data / "owner.token").read_text())
    page.click("Submit")
    page.shows("queued")
    page.shows("sumito match greedy random --game ataxx --nodes 2000 --games 10000000")
    sumito.start("worker", "--threads", 1)
    page.shows("Pentanomial")  # Without a reload.
    page.click("Pause")
    page.shows("paused")
    assert sumito.job(1)["state"] == "paused"

    page.find("#token").click()
    page.click("Forget")
    page.click("Resume")
    page.shows("needs a token")
    assert sumito.job(1)["state"] == "paused"
    page.enter_token((sumito.data / "owner.token").read_text())
    page.click("Resume")
    page.shows("running")
    page.click("Cancel")
    page.driver.switch_to.alert.accept()
    page.shows("cancelled")


def test_jobs_that_wait_for_a_worker_have_pages_too(page, sumito):
    url = sumito.coordinator().dashboard
    parameters = sumito.write("parameters", "aspiration,120,10,400,20,0.02\n")
    engines = ("material", "greedy", "random")
    for command in [("sprt", *engines[:2]), ("tournament", *engines, "--format", "swiss"),
                    ("bisect", *engines), ("train",), ("explore", "material", "--positions", 9),
                    ("spsa", "material", "--params", parameters, "--games", 20)]:
        page.open(f"{url}#/jobs/{sumito.json(*command, '--detach')['job']}")
        page.shows("queued")
        assert "NaN" not in page.texts("main")[0]
    page.open(url + "#/")
    page.shows("6 queued")


def test_a_tune_plots_its_options_and_a_race_has_a_page(page, sumito):
    url = sumito.coordinator("--workers", 1).dashboard
    sumito.run("tune", "default,lmp_base=1,lmp_growth=0", "--option", "lmp_base=1:20",
               "--games", 200, "--nodes", 100)
    sumito.run("race", "material", "greedy", "random", "--nodes", 50, "--margin", 100)
    page.open(f"{url}#/jobs/1")
    page.shows("20 fresh games")
    assert [len(points) > 0 for points in page.plotted()] == [True]
    page.open(f"{url}#/jobs/2")
    page.shows("Dropped after")


def test_empty_pages_say_what_to_do_and_a_lost_coordinator_is_noticed(page, sumito):
    coordinator = sumito.coordinator()
    for path, advice in [("ratings", "sumito tournament"), ("engines", "sumito engine add"),
                         ("games", "sumito match"), ("openings", "sumito explore"),
                         ("jobs/7", "There is no job 7"), ("", "sumito train")]:
        page.open(f"{coordinator.dashboard}#/{path}")
        page.shows(advice)
    assert not page.find("#lost").is_displayed()
    coordinator.terminate()
    wait_until(page.find("#lost").is_displayed, "the notice")
    page.shows("sumito train")
