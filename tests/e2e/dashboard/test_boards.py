"""The opening explorer and the analysis board."""

import urllib.parse

from harness import wait_until
from samples import QUICK
from selenium.webdriver.common.keys import Keys

# Black's only stone takes White's by moving next to it.
NEARLY_WON = "7/7/7/7/7/7/x1o4 x 0 1"


def test_explorer_follows_clicks_on_the_board_and_keys(page, site):
    moves = site.json("book", "show", "t")["moves"]
    page.open(site.url + "openings")
    page.click("t")
    page.shows("Black to move")
    assert page.column("Move") == [move["move"] for move in moves if not move["twin_of"]]
    assert page.count("svg.results") == page.count("tbody tr")
    page.find(".target.best circle").click()
    page.shows("White to move")
    assert page.driver.current_url.endswith("?moves=" + moves[0]["move"])
    page.press(Keys.LEFT)
    page.shows("Black to move")


def test_the_best_moves_value_can_be_read_on_its_mark(page, site):
    page.open(site.url + "openings/t")
    mark, value = page.run("return [...document.querySelector('.target.best').children]"
                           ".filter((part) => part.localName !== 'title')"
                           ".map((part) => getComputedStyle(part).fill)")
    assert mark != value == "rgb(255, 255, 255)"


def test_a_value_leaves_the_marble_that_it_would_push_in_sight(page, site):
    site.run("explore", "material", "--game", "abalone", "--layout", "belgian-daisy", "--name",
             "daisy", "--positions", 120, "--line", "a2b3", "--nodes", 1)
    page.open(site.url + "openings/daisy?moves=a2b3")
    hidden = page.run("return [...document.querySelectorAll('.piece')].filter((piece) => {"
                      "const {x, y, width, height} = piece.getBoundingClientRect();"
                      "return document.elementFromPoint(x + width / 2, y + height / 2) !== piece;"
                      "}).length")
    assert page.count(".target rect") > 0 and hidden == 0


def test_a_tree_shows_real_games_proofs_and_the_end_of_a_game(page, site):
    job = site.json("selfplay", "material", "--games", 20, "--random-plies", 2, *QUICK)["job"]
    site.run("book", "import", "played", f"job:{job}")
    played = [move for move in site.json("book", "show", "played")["moves"] if not move["twin_of"]]
    page.open(site.url + "openings/played")
    assert page.column("Real games") == [str(move["played"]["games"]) for move in played] != []

    page.sign_in(site)
    page.fill(engine="material,nodes=9", positions=20)
    page.click("Deepen this line")
    page.shows("Explore the tree")
    site.run("jobs", "watch", page.driver.current_url.rpartition("/")[2])
    page.open(site.url + "openings")
    assert ["played", "ataxx", "material,nodes=9", "20", "20"] in [row[:5] for row in page.rows()]

    site.run("explore", "material", "--fen", NEARLY_WON, "--name", "won", "--positions", 30, *QUICK)
    page.open(site.url + "openings/won")
    assert page.column("Proof")[0] == "wins in 1"
    page.press(Keys.RIGHT)
    page.shows("Black won: 3–0 stones")
    assert not any(text in page.texts("main")[0] for text in ("to move", "Deepen", "grow"))


def test_a_position_is_pasted_or_set_up_and_played_on(page, site):
    page.open(site.url + "analysis")
    page.fill(fen="7/7 x")
    page.click("Show")
    page.shows("rows", within="#notice")
    page.fill(fen=f" {NEARLY_WON} ")
    page.click("Show")
    page.shows(NEARLY_WON, within=".fen")
    page.click("Set up a position")
    page.click("White")
    page.click_cell("g7")
    page.click("Blocked")
    page.find(".spot[aria-label=d4]").send_keys(Keys.ENTER)
    page.click("Done")
    page.shows("6o/7/7/3-3/7/7/x1o4 x 0 1", within=".fen")

    page.click_cell("a2")
    page.shows("White to move")
    page.click_cell("c1")
    page.click_cell("e1")
    page.shows("1… c1e1", within=".moves")
    page.fill(moves="2. a3, d4")
    page.click("Play")
    page.shows("Ply 4 of the line", within="#notice")
    page.run("document.activeElement.blur()")
    page.press(Keys.HOME, Keys.RIGHT)
    wait_until(lambda: page.driver.current_url.endswith("moves=a2"), "the address")
    page.open(page.driver.current_url)
    page.shows("6o/7/7/3-3/7/x6/x1o4 o", within=".fen")


def test_marbles_are_moved_in_line_and_sideways_by_clicks(page, site):
    page.open(site.url + "analysis?game=abalone&layout=standard")
    for cells, move in [("a1 b2 c3 d4", "a1b2"), ("g5 g6 f6", "g5g6f5")]:
        for cell in cells.split():
            page.click_cell(cell)
        page.shows(move, within=".moves")


def test_the_board_gives_the_best_lines_and_deepens_a_trees_line(page, site):
    site.run("explore", "material", "--name", "deep", "--positions", 30, *QUICK)
    page.open(site.url + "openings/deep?moves=f2")
    page.sign_in(site)
    page.click("Open on the analysis board")
    page.fill(engines="material", amount=300, multipv=2)
    page.click("Analyse")
    page.shows("For White", within="th")
    lines = site.json("analyse", "material", "--line", "f2", "--multipv", 2,
                      "--nodes", 300)["positions"][0]["lines"]
    assert page.column("Line") == ["".join(line["pv"]) for line in lines]
    assert [int(text.replace("−", "-")) for text in page.column("For White")] == [
        line["score"] for line in lines]

    page.find("td .line button").click()
    line = ["f2", lines[0]["move"]]
    page.address_has(urllib.parse.urlencode({"moves": " ".join(line)}))
    page.fill(positions=40)
    page.click("Deepen this line")
    page.shows("Explore the tree")
    site.run("jobs", "watch", page.driver.current_url.rpartition("/")[2])
    deepened = site.json("book", "show", "deep", *line)
    assert deepened["size"] >= 40 and deepened["engine"] == "material,nodes=100"
