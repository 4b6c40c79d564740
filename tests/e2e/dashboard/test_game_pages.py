"""Finding games and replaying them."""

import re

import pytest
from browsers import PHONE, Firefox
from harness import wait_until
from samples import QUICK
from selenium.webdriver.common.keys import Keys

CELLS = {"ataxx": 49, "ataxx8": 64, "dominate": 64, "hexxagon": 61, "abalone": 61,
         "abalone3": 61, "abalone4": 61, "abalone5": 61, "abalone6": 61}
COLOURS = ["Black", "White", "Red", "Blue", "Green"]
# Answers wait until the test lets them through.
HELD = "(send, url, options) => window.gate.then(() => send(url, options))"


def results_of(page, site, *command, query=""):
    job = site.json(*command)["job"]
    page.open(f"{site.url}games?job={job}&{query}")
    return list(zip(page.column("Result"), page.column("Why")))


def test_losses_are_reviewed_one_after_another_and_the_list_keeps_its_place(page, site):
    report = site.jobs["tournament"]
    page.resize(1200, 600)
    page.open(f"{site.url}games?job={report['job']}&engine=greedy&result=draw")
    draws = len(page.column("Game"))
    page.open(f"{site.url}games?job={report['job']}")
    page.fill(engine=" Greedy", result="loss")
    page.click("Filter")
    greedy = next(player for player in report["players"] if player["name"] == "greedy")
    total = round(greedy["games"] - greedy["points"] - draws / 2)
    page.shows(f"1–25 of {total}", within=".total")
    pages = [page.column("Game")]
    for first in (26, 51):
        page.click("Next page →")
        page.shows(f"{first}–", within=".total")
        pages.append(page.column("Game"))
    page.click("← Previous page")
    page.shows("26–50", within=".total")
    assert page.column("Game") == pages[1]

    page.run("scrollTo(0, document.body.scrollHeight)")
    scrolled = page.run("return scrollY")
    page.click(pages[1][-1])
    for press, game in [("n", pages[2][0]), ("pp", pages[1][-2])]:
        page.shows("Ply 0")
        page.press(press)
        page.shows(f"Game {game.partition('.')[2]} of job")
    page.driver.back()
    page.shows("26–50", within=".total")
    assert page.run("return [scrollY, document.activeElement.textContent]") == [
        scrolled, pages[1][-1]] and scrolled > 0


def test_filter_looks_again_and_a_wrong_name_gets_a_hint(page, site):
    page.open(f"{site.url}games?engine=newcomer")
    page.shows('No engine is called "newcomer"')
    site.run("match", "greedy,name=newcomer", "random", "--games", 2)
    page.click("Filter")
    page.shows("1–2 of 2")
    page.open(f"{site.url}games?engine=newcommer")
    page.click("newcomer")
    page.shows("1–2 of 2")


def test_a_result_says_which_colour_won_and_why(page, site):
    at_random = ("selfplay", "random", "--games", 25, "--random-plies", 0, "--fen")
    drawn = results_of(page, site, *at_random, "x5o/7/7/7/7/7/xx5 x 99 1")
    assert ("Drawn", "100 plies passed without a clone, which draws whatever the count") in drawn

    # White has more stones, but is shut in.
    shut_in = "ooo--2/ooo--2/-----2/-----2/7/7/6x x 0 1"
    (result, why), *_ = results_of(page, site, *at_random, shut_in, "--blocked", "fill")
    assert result == "Black won"
    assert re.fullmatch(r"White could not move, so Black filled \d+ empty cells: 29–6 stones", why)

    forfeits = results_of(page, site, "match", "engine/fake,arg=exit,name=frail", "greedy",
                          "--games", 2, "--depth", 1)
    assert [result for result, _ in forfeits] == ["White won", "Black won"]
    assert forfeits[0][1].startswith("Black forfeited: frail exited")


def test_an_engine_that_holds_several_sides_loses_only_if_none_of_them_wins(page, site):
    match = ("match", "greedy", "random", "--game", "abalone3", "--games", 12, "--max-plies")
    assert results_of(page, site, *match, 200, query="engine=random&result=loss")
    assert set(page.texts(".players strong")) == {"greedy"}
    level = "bbbbb/bbbbbb/7/a6c/aa5cc/aa4cc/aa3cc/aa2c1/aa2c 1 1 0 a 0 1"
    assert results_of(page, site, "selfplay", "greedy", "--game", "abalone3", "--games", 1,
                      "--max-plies", 2, "--random-plies", 0, "--fen", level) == [
        ("Black and White shared the win", "1–1–0 ejected at the limit of 2 plies")]


@pytest.mark.parametrize("game", CELLS)
def test_replay(page, site, game):
    job = site.json("match", "material", "greedy", "--game", game, "--games", 1, "--nodes", 20)
    page.open(f"{site.url}games/{job['job']}/1")
    page.shows("Ply 0 of")
    assert page.count(".board .cell") == CELLS[game]
    colours = [seat for seat in range(6) if page.count(f".piece.seat{seat}")]
    assert len(colours) == (int(game[-1]) if game[:-1] == "abalone" else 2)
    start = page.texts(".fen")
    assert re.match(rf"{start[0].split()[-1]}[.…] \w+$", page.texts(".moves button")[0])
    page.press(Keys.RIGHT)
    page.shows("Ply 1 of")
    assert page.texts(".fen") != start and page.count(".steps > *") > 0
    before = page.count(".piece")
    page.press(Keys.END)
    page.address_has(f"?ply={page.count('.moves button')}")
    material = [int(text) for text in page.texts(".sides strong")]
    if game.startswith("abalone"):
        assert before - page.count(".piece") == sum(material)
    else:
        assert [page.count(f".piece.seat{seat}") for seat in colours] == material
    assert page.plotted()[0]


def test_each_sides_line_has_its_colour(page, site):
    job = site.json("selfplay", "material", "--game", "abalone5", "--games", 1, "--nodes", 20,
                    "--max-plies", 80)["job"]
    page.open(f"{site.url}games/{job}/1")
    for seat, line in enumerate(page.series()[0][:5]):
        red, green, blue = bytes.fromhex(line["borderColor"][1:])
        assert line["label"].startswith(COLOURS[seat])
        assert page.find(f".piece.seat{seat}").value_of_css_property("fill") == (
            f"rgb({red}, {green}, {blue})")


def test_a_proven_score_is_given_exactly_and_says_whose_it_is(page, site):
    job = site.json("match", "material", "random", "--games", 2, "--nodes", 500)["job"]
    page.open(f"{site.url}games/{job}/2?ply=999")
    page.shows("+29999 (a win in 1 ply) for White, so −29999 for Black", within=".ply")
    box = page.box(page.find("canvas"))
    point = page.run("const {x, y} = Chart.getChart(document.querySelector('canvas'))"
                     ".getDatasetMeta(0).data.at(-1); return [x, y]")
    page.mouse("mouseMoved", box["x"] + point[0] - 1, box["y"] + point[1] - 5)
    lines = wait_until(lambda: page.run(
        "return (Chart.getChart(document.querySelector('canvas')).tooltip.body || [])"
        ".flatMap(({lines}) => lines)"), "the tooltip")
    assert "+29999 (a win in 1 ply) for White" in lines[0]


def test_replay_draws_blocked_cells_and_downloads_pgn(page, site, tmp_path):
    job = site.json("match", "material", "greedy", "--game", "hexxagon", "--games", 2, *QUICK,
                    "--pgn", "both.pgn")["job"]
    page.open(f"{site.url}games/{job}/2?ply=3")
    page.shows("Ply 3 of")
    assert page.count(".board .blocked") == 3
    saved = page.download("Download PGN", tmp_path / f"sumito-{job}-2.pgn")
    assert (site.folder / "both.pgn").read_text().endswith(saved)


def test_the_board_and_its_buttons_stay_on_a_small_screen(page, site):
    page.resize(1366, 650)
    page.open(f"{site.url}games/{site.jobs['match']['job']}/1")
    assert page.is_on_screen(".board") and page.is_on_screen("[aria-label=Forward]")
    page.resize(*PHONE)
    page.run("document.querySelector('.moves').scrollIntoView()")
    assert not page.is_on_screen(".board")
    page.find(".moves button:nth-child(2)").click()
    page.shows("Ply 2 of")
    assert page.is_on_screen(".board")


def test_keys_that_are_pressed_during_a_load_count(page, site):
    page.open(site.url + "engines")
    page.intercept(HELD)
    for path, text in [(f"games/{site.jobs['match']['job']}/1", "Ply 2 of"), ("openings/t", "1… ")]:
        page.run("window.gate = new Promise((resolve) => { window.release = resolve; })")
        page.visit(site.url + path)
        page.find(".loading")
        page.press(Keys.RIGHT, Keys.RIGHT)
        page.run("window.release()")
        page.shows(text)


def hold_forward(browser, url, plies):
    browser.visit(url)
    wait_until(lambda: browser.run("return Boolean(document.querySelector('.ply'))"), "the game")
    browser.run("window.faults = []; window.changes = 0;"
                "addEventListener('error', ({message}) => faults.push(message));"
                "addEventListener('unhandledrejection', ({reason}) => faults.push(`${reason}`));"
                "const replace = history.replaceState.bind(history);"
                "history.replaceState = (...all) => { ++window.changes; replace(...all); };"
                "window.began = performance.now();")
    browser.press(*[Keys.RIGHT] * plies)
    wait_until(lambda: browser.run("return location.hash").endswith(f"ply={plies}"), "the address")
    assert browser.run("return document.querySelector('.ply').textContent").startswith(
        f"Ply {plies} of {plies}")
    faults, changes, seconds = browser.run(
        "return [faults, changes, (performance.now() - began) / 1000]")
    # Safari's limit is the strictest.
    assert faults == [] and changes <= 2 + seconds * 100 / 30


def test_holding_the_arrow_key_goes_through_a_long_game_in_both_browsers(page, site, tmp_path):
    firefox = Firefox(tmp_path / "profile")
    try:
        job = site.json("selfplay", "random", "--game", "abalone", "--games", 1,
                        "--max-plies", 250, "--random-plies", 0)["job"]
        hold_forward(page, f"{site.url}games/{job}/1", 250)
        firefox.connect()
        hold_forward(firefox, f"{site.url}games/{job}/1", 250)
    finally:
        firefox.close()
