"""Starting and changing jobs, tokens, and watching the cluster."""

import json
import shlex
import urllib.parse

from harness import wait_until
from samples import JOBS, PGN

ENDLESS = ("match", "greedy", "random", "--games", 10 ** 12, "--detach")
PAIR = {"a": "v2", "b": "greedy"}
FORMS = {
    "sprt": {**PAIR, "elo1": 200, "games": 10},
    "match": {**PAIR, "games": 4, "seed": 7, "game": "ataxx", "layout": "standard"},
    "tournament": {"engines": "v2\ngreedy\n random ", "format": "gauntlet", "games": 2},
    "race": {"engines": "v2,lmp_base=3\nrandom", "margin": 300},
    "bisect": {"engines": "v2\ngreedy", "max_games": 4},
    "tune": {"engines": "v2", "options": "lmp_base=1:9", "games": 80},
    "spsa": {"engines": "v2", "options": "lmp_base=1:9\naspiration", "games": 4},
    "train": {"generations": 1, "games": 20, "gate_games": 4, "model": "features"},
    "selfplay": {"engines": "v2", "games": 3},
    "fit": {"data": "5", "model": "features"},
    "explore": {"engines": "material", "positions": 5},
    "analyse": {"engines": "material", "line": "f2 a2", "multipv": 2},
    "annotate": {"engines": "material", "games": PGN},
    "layouts": {"engines": "v2", "games": 2},
    "book compare": {**PAIR, "books": "default random", "games": 4},
}


def token_of(sumito, role):
    sumito.run("token", "create", "--role", role, "--name", role, "--out", role)
    return json.loads((sumito.folder / role).read_text())["token"]


def test_every_kind_is_started_from_the_form_as_its_command_would_start_it(page, site):
    assert set(FORMS) == set(JOBS)
    page.open(site.url)
    page.sign_in(site)
    for kind, values in FORMS.items():
        page.open(site.url + "submit?" + urllib.parse.urlencode(
            {"kind": kind, "amount": 30, **values}))
        page.click("Submit")
        page.shows("Submitted as")
        job = site.json("jobs", "watch", page.driver.current_url.rpartition("/")[2],
                        status=(0, 1, 4))
        assert job["kind"] == kind
        twin = site.json(*shlex.split(page.texts(".facts code")[-1])[1:], status=(0, 1, 4))
        for key in ("digest", "sha256", "games"):
            assert twin.get(key) == job.get(key), kind


def test_each_kind_of_limit_has_its_own_amount(page, site):
    page.open(site.url + "submit")
    for limit, amount in [("depth", "4"), ("tc", "1+0.01"), ("nodes", "2000")]:
        page.fill(limit=limit)
        assert page.find("[name=amount]").get_attribute("value") == amount


def test_a_job_is_submitted_watched_and_stopped_only_with_a_token(page, sumito):
    page.open(sumito.coordinator().dashboard + "#/submit")
    page.fill(kind="match", a="material", b="randm", games=10 ** 12)
    page.click("Submit")
    page.shows("needs a token", within="#notice")
    page.enter_token("0" * 64)
    page.shows("not one of this coordinator's", within="dialog")
    assert page.texts("#token") == ["Token"]
    page.click("Close")
    page.sign_in(sumito)
    assert page.texts("#notice") == [""]
    page.click("Submit")
    page.shows("Unknown engine", within="#notice")
    page.fill(b="random")
    assert page.texts("#notice") == [""] and sumito.json("jobs", "list")["jobs"] == []

    page.click("Submit")
    page.shows("queued")
    sumito.start("worker", "--threads", 1)
    page.shows("Pentanomial")  # Without a reload.
    # At this pace it would take centuries.
    assert "left" not in page.texts(".progress")[0]

    # The second click comes after the page has changed.
    box = page.box(page.control("Pause"))
    for clicks in (1, 2):
        for kind in ("mousePressed", "mouseReleased"):
            page.mouse(kind, box["x"] + 9, box["y"] + 9, button="left", clickCount=clicks)
        page.shows("paused", within=".badge")
    assert sumito.job(1)["state"] == "paused"

    page.find("#token").click()
    page.click("Forget")
    page.click("Resume")
    page.shows("needs a token", within="#notice")
    sumito.run("jobs", "resume", 1, "--detach")
    wait_until(lambda: page.texts("#notice") == [""], "the notice to go")
    page.sign_in(sumito)
    page.click("Cancel")
    page.driver.switch_to.alert.accept()
    page.shows("cancelled")


def test_trying_again_after_a_lost_answer_makes_no_second_job(page, sumito):
    url = sumito.coordinator().dashboard + "#/submit?kind=match&a=greedy&b=random"
    page.open(url)
    page.sign_in(sumito)
    page.intercept("(send, url, options) => send(url, options).then(() => Promise.reject())")
    page.click("Submit")
    page.shows("not answering", within="#notice")
    page.open(url)
    page.fill(b="material")
    page.fill(b="random")
    page.click("Submit")
    page.shows("Job 1:")
    assert len(sumito.json("jobs", "list")["jobs"]) == 1
    page.open(url)
    page.click("Submit")
    page.shows("Job 2:")


def test_over_https_nothing_shows_without_a_token_and_each_role_gets_its_actions(page, sumito):
    link = urllib.parse.urlsplit(sumito.coordinator("--http", "0.0.0.0:0").dashboard)
    url = f"https://127.0.0.1:{link.port}/#/"
    sumito.run(*ENDLESS)
    page.open(url + "jobs/1")
    page.shows("needs a token")
    page.enter_token(token_of(sumito, "worker"))
    page.shows("may not do this", within="dialog")
    page.click("Close")
    page.enter_token(token_of(sumito, "viewer"))
    page.shows("greedy v random")
    assert page.texts("main button") == [] and page.texts("pre") == ["sumito jobs rerun 1"]
    wait_until(lambda: not page.find("#new-job").is_displayed(), "the link to go")

    page.enter_token(token_of(sumito, "submitter"))
    page.shows("✓ submitter", within="#token")
    page.open(url + "jobs/1")
    assert page.texts("main button") == []  # It is the owner's.
    page.open(url + "submit?kind=match&a=greedy&b=random")
    page.click("Submit")
    page.click("Pause")
    page.shows("paused", within=".badge")
    sumito.run("token", "revoke", "submitter")
    wait_until(lambda: page.texts("#token") == ["Token"], "the tick to go")


def test_a_read_only_dashboard_offers_no_action_and_shows_paused_jobs_first(page, sumito):
    coordinator = sumito.coordinator()
    sumito.run(*ENDLESS, "--title", "forgotten")
    sumito.run("jobs", "pause", 1)
    sumito.run(*ENDLESS)
    coordinator.terminate()
    coordinator.wait()
    url = json.loads(sumito.start("dashboard", "--json").stdout.readline())["dashboard"] + "#/"
    page.open(url)
    assert page.texts("h2")[0] == "Paused" and page.column("State")[:2] == ["interrupted", "paused"]
    page.open(url + "jobs?state=paused")
    page.click("1 forgotten")
    page.shows("Reproduce it")
    assert page.texts("main button") == []
    assert not page.find("#new-job").is_displayed() and not page.find("#token").is_displayed()
    page.open(url + "analysis")
    assert "Analyse" not in page.texts("main button")


def test_the_cluster_page_has_each_workers_tasks_and_why_a_job_waits(page, sumito):
    url = sumito.coordinator().dashboard + "#/"
    sumito.run(*ENDLESS, "--priority", 1)
    sumito.run(*ENDLESS)
    page.open(url + "cluster")
    page.shows("Waiting for a worker", within="td")
    sumito.start("worker", "--threads", 1, "--name", "only")
    wait_until(lambda: page.column("Why it waits") == ["", "Queued behind other jobs: 1"], "job 2")
    assert page.column("Worker")[0].endswith("only")
    assert page.column("Tasks")[0].startswith("Job 1: match")


def test_jobs_that_wait_for_a_worker_have_pages_too(page, sumito):
    kinds = [kind for kind in FORMS if kind != "fit"]
    url = sumito.coordinator().dashboard + "#/"
    sumito.run("engine", "add", "v2", "material")
    page.open(url)
    page.sign_in(sumito)
    for kind in kinds:
        page.open(url + "submit?" + urllib.parse.urlencode({"kind": kind, **FORMS[kind]}))
        page.click("Submit")
        page.shows("queued", within=".heading")
        assert not {"NaN", "undefined", "null"} & set(page.find("main").text.split()), kind
    page.open(url)
    page.shows(f"{len(kinds)} queued")


def test_empty_pages_say_what_to_do_and_a_lost_coordinator_is_noticed(page, sumito):
    coordinator = sumito.coordinator()
    for path, advice in [("ratings", "sumito tournament"), ("engines", "sumito engine add"),
                         ("games", "sumito match"), ("openings", "sumito explore"),
                         ("cluster", "sumito worker"), ("jobs/7", "There is no job 7"),
                         ("", "sumito train")]:
        page.open(f"{coordinator.dashboard}#/{path}")
        page.shows(advice)
    assert not page.find("#lost").is_displayed()
    coordinator.terminate()
    wait_until(page.find("#lost").is_displayed, "the notice")
    page.shows("sumito train")
