"""Every page on a phone and on a desktop, in both themes, and by keyboard.

With SUMITO_SCREENSHOTS naming a folder, a picture of each is saved there.
"""

import os
import re
from pathlib import Path

import pytest
from browsers import DESKTOP, PHONE
from harness import ROOT
from samples import JOBS, LONG_NAME
from selenium.webdriver.common.keys import Keys

PICTURES = os.environ.get("SUMITO_SCREENSHOTS")

OVERFLOWING = """
return [...document.querySelectorAll('html, main *')].filter((element) =>
    element instanceof HTMLElement && !element.matches('input, select, textarea') &&
    element.scrollWidth > element.clientWidth + 1 && element.clientWidth > 0)
  .map((element) => `${element.localName}.${element.className}`)"""

# Moves and cells are left out: the arrow keys, and the list of legal moves, do what they do.
MOUSE_ONLY = """
return [...document.querySelectorAll('body *')].filter((element) =>
    (element.onclick || element.matches('a, input, select, textarea, summary')) &&
    element.tabIndex < 0 && !element.closest('.moves, .board')).map(({outerHTML}) => outerHTML)"""

COLOURS = """
const style = getComputedStyle(document.body);
return [style.color, style.backgroundColor].map((colour) => Number(colour.match(/\\d+/)[0]))"""


def paths_of(site):
    many = site.jobs["tournament"]["job"]
    return {
        "overview": "", "jobs": "jobs", "cluster": "cluster", "submit": "submit?kind=tune",
        **{f"jobs-{kind}": f"jobs/{site.jobs[kind]['job']}" for kind in JOBS},
        "explain": f"explain/{many}", "ratings": "ratings?in=ataxx,+nodes%3D100",
        "families": "families/v1", "engines": "engines", "engines-one": f"engines/{LONG_NAME}",
        "compare": f"compare?a={LONG_NAME}&b=v2", "games": f"games?job={many}&engine={LONG_NAME}",
        "games-one": f"games/{many}/3?ply=9", "openings": "openings", "openings-one": "openings/t",
        "analysis": f"analysis?moves=f2&job={site.jobs['analyse']['job']}"}


def save_picture(page, name, size):
    page.resize(size[0], min(2400, page.run("return document.documentElement.scrollHeight")))
    page.driver.save_screenshot(str(Path(PICTURES) / f"{name}.png"))
    page.resize(*size)


def test_no_page_is_left_out(site):
    routes = re.findall(r"^  '(\w+)[/*]*': \w+Page,$",
                        (ROOT / "coordinator/web/assets/app.js").read_text(), re.M)
    assert set(routes) == {name.partition("-")[0] for name in paths_of(site)}


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_every_page_fits_in_both_themes_and_needs_no_mouse(page, site, size):
    page.resize(*size)
    too_wide = {}
    for name, path in paths_of(site).items():
        page.open(site.url + path)
        assert page.texts("main .notice.bad") == [], name
        assert page.run(MOUSE_ONLY) == [], name
        themes = set()
        for _ in range(2):
            page.run("document.querySelector('#theme').click()")
            text, background = page.run(COLOURS)
            themes.add(theme := "dark" if text > background else "light")
            if elements := page.run(OVERFLOWING):
                too_wide[name] = elements
            if PICTURES:
                save_picture(page, f"{name}-{size[0]}-{theme}", size)
        assert len(themes) == 2
    assert not too_wide, str(too_wide)


def test_a_game_is_found_and_stepped_through_by_keyboard_alone(page, site):
    def tab_to(condition):
        for _ in range(40):
            page.press(Keys.TAB)
            if page.run(f"return document.activeElement.matches({condition!r})"):
                return
        pytest.fail(f"Tab does not reach {condition}")

    page.driver.get("about:blank")
    page.open(site.url)
    tab_to("[href='#/games']")
    page.press(Keys.ENTER)
    page.shows("Filter")
    tab_to("[name=job]")
    page.press(str(site.jobs["match"]["job"]), Keys.ENTER)
    page.shows("of 40", within=".total")
    tab_to("td a")
    page.press(Keys.ENTER)
    page.shows("Ply 0")
    page.press("n", Keys.RIGHT)
    page.shows("Game 2 of job")
    page.shows("Ply 1 of")
