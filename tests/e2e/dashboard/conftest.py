"""One browser, and one coordinator that has run every kind of job, for all the tests here."""

import sys

import pytest
from browsers import DESKTOP, Page, start_chromium
from harness import ROOT, Sumito
from samples import ENGINES, JOBS, PGN, QUICK


@pytest.fixture(scope="session")
def browser():
    driver = start_chromium()
    yield driver
    driver.quit()


@pytest.fixture
def page(browser):
    """Fails the test on any script error or breach of the content security policy."""
    opened = Page(browser)
    opened.resize(*DESKTOP)
    yield opened
    # The next test finds the scripts loaded, but nothing else of this one.
    if opened.run("return location.host && (sessionStorage.length > 0 || 'realFetch' in window)"):
        opened.run("sessionStorage.clear()")
        browser.get("about:blank")
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """`jobs` has the report of each of JOBS."""
    sumito = Sumito(tmp_path_factory.mktemp("site"))
    try:
        sumito.url = sumito.coordinator("--workers", 1).dashboard + "#/"
        script = (ROOT / "tests/e2e/fake_engine.py").read_text()
        sumito.write("engine/fake", f"#!{sys.executable}\n{script}").chmod(0o755)
        sumito.write("parameters", "aspiration,120,10,400,20,0.02\n")
        sumito.write("games.pgn", PGN)
        sumito.write("book.txt", "".join(
            f"x5o/7/7/{left}x{6 - left}/{right}o{6 - right}/7/o5x x 0 1\n"
            for left in range(1, 6) for right in range(1, 6)))
        for name, engine in ENGINES.items():
            sumito.run("engine", "add", name, engine)
        sumito.jobs = {}
        for kind, command in JOBS.items():
            data = [f"job:{sumito.jobs['selfplay']['job']}"] if kind == "fit" else QUICK
            sumito.jobs[kind] = sumito.json(*kind.split(), *command, *data, status=(0, 4))
        yield sumito
    finally:
        sumito.close()
