"""The dashboard's JSON API, its guards, and `sumito dashboard`."""

import json
import signal
import ssl
import urllib.error
import urllib.parse
import urllib.request

import pytest

MATCH = {"kind": "match", "a": "greedy", "b": "random", "games": 4}


def ask(base, path, form=None, token=None, headers=None, context=None):
    """Returns the HTTP status and the JSON."""
    headers = {**(headers or {}), **({"Authorization": f"Bearer {token}"} if token else {})}
    body = None if form is None else urllib.parse.urlencode(form).encode()
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}),
                                         urllib.request.HTTPSHandler(context=context))
    try:
        with opener.open(urllib.request.Request(f"{base}api/{path}", body, headers)) as response:
            return response.status, json.load(response)
    except urllib.error.HTTPError as refusal:
        return refusal.code, json.loads(refusal.read() or "{}")


def read_pages(base, path, key):
    items, cursor = [], ""
    while cursor is not None:
        status, page = ask(base, f"{path}&cursor={cursor}")
        assert status == 200, page
        items += page[key]
        cursor = page["next"]
    return items


def make_token(sumito, role):
    sumito.run("token", "create", "--role", role, "--name", role, "--out", role)
    return json.loads((sumito.folder / role).read_text())["token"]


def test_pages_hold_every_job_and_game_once(sumito):
    base = sumito.coordinator("--workers", 1).dashboard
    reports = [sumito.json("match", "greedy", "random", "--games", games, "--batch", 3)
               for games in (10, 22, 4)]
    assert [job["job"] for job in read_pages(base, "jobs?limit=2", "jobs")] == [3, 2, 1]
    games = read_pages(base, "games?limit=7", "games")
    assert [(game["job"], game["number"]) for game in games] == [
        (r["job"], number + 1) for r in reversed(reports) for number in range(r["games"])]
    earlier, cursor = [], "1-10"
    while cursor:
        page = ask(base, f"games?limit=4&before={cursor}")[1]
        earlier, cursor = page["games"] + earlier, page["next"]
    assert earlier == games and ask(base, "games/count")[1]["count"] == len(games)
    assert [job["games"] for job in read_pages(base, "jobs/search?limit=2&sort=games", "jobs")] == [
        4, 10, 22]
    lost = read_pages(base, "games?limit=3&engine=random&result=loss", "games")
    assert len(lost) == sum(report["wins"] for report in reports)
    assert read_pages(base, "games?ending=time+forfeit", "games") == []


def test_a_pruned_job_leaves_the_games_of_the_others_to_be_found(sumito):
    sumito.run("selfplay", "greedy", "--games", 4)
    sumito.run("match", "greedy", "random", "--games", 4, "--blocked", "fill")
    sumito.run("prune", "--older-than", 0)
    sumito.run("match", "greedy", "random", "--games", 2)
    base = sumito.coordinator().dashboard
    assert [game["job"] for game in read_pages(base, "games?limit=9", "games")] == [3, 3]
    assert ask(base, "games/count")[1]["count"] == 2
    for path in ("games?job=2", "jobs/2/games/1"):
        assert "have been pruned" in ask(base, path)[1]["error"]


def test_steps_of_abalone_moves_lead_to_the_next_position(sumito):
    base = sumito.coordinator("--workers", 1).dashboard
    sumito.run("match", "material", "random", "--game", "abalone", "--layout", "belgian-daisy",
               "--games", 2, "--nodes", 200)
    game = ask(base, "jobs/1/games/1")[1]
    places = [tuple(cell["at"]) for cell in game["board"]["cells"]]
    marbles = [{at: int(mark) for at, mark in zip(places, position["cells"]) if mark != "."}
               for position in game["positions"]]
    for before, move, after in zip(marbles, game["moves"], marbles[1:]):
        for step in move["steps"]:
            assert before.pop(tuple(step["from"])) == step["seat"]
        landed = {tuple(s["to"]): s["seat"] for s in move["steps"] if s["kind"] != "eject"}
        assert {**before, **landed} == after
    kinds = [step["kind"] for move in game["moves"] for step in move["steps"]]
    assert kinds.count("eject") == sum(game["material"]) > 0 and "push" in kinds


def test_bad_requests_say_what_is_wrong(sumito):
    base = sumito.coordinator("--workers", 1).dashboard
    token = (sumito.data / "owner.token").read_text()
    sumito.run("match", "greedy", "random", "--games", 2)
    for path, form, status, words in [
            ("games?limit=0", None, 400, "from 1 to 500"),
            ("games?cursor=x", None, 400, "earlier page"),
            ("games?result=best", None, 400, "win, draw or loss"),
            ("games?ending=soon", None, 400, "time forfeit"),
            ("jobs/1/games/0", None, 404, "no game 0"), ("jobs/1/games/3", None, 404, "no game 3"),
            ("engine?name=x", None, 404, "no engine"), ("tree?name=x", None, 404, "unknown tree"),
            ("nothing", None, 404, "nothing at"),
            ("jobs", {**MATCH, "kind": "duel"}, 400, "one of: match, sprt"),
            ("jobs", {**MATCH, "a": "material,fast"}, 400, "not key=value"),
            ("jobs", {"kind": "tournament", "engines": "greedy", "format": "cup"}, 400, "gauntlet"),
            ("jobs", {"kind": "fit", "data": "games.data"}, 400, "number of a job"),
            ("jobs", {"kind": "tune", "engines": "material", "options": "x"}, 400, "no option"),
            ("jobs/search?sort=luck", None, 400, "one of: game"),
            ("games/count?job=9", None, 404, "no job 9"), ("jobs/1/book", None, 404, "no book"),
            ("position?moves=f2+f2", None, 400, "ply 2"),
            ("position?cells=0", None, 400, "49 characters"),
            ("jobs", {"kind": "annotate", "games": "\n1. g2 d4 *"}, 400, "games, line 2"),
            ("jobs", {"kind": "annotate", "games": ""}, 400, "no move to annotate"),
            ("jobs/1/annotated.pgn", None, 400, "annotates no games"),
            ("tree/deepen", {"name": "x"}, 404, "unknown tree"),
            ("jobs", {**MATCH, "a": "./engine"}, 404, "unknown engine"),
            ("jobs", {**MATCH, "nodes": 5, "depth": 5}, 400, "only one"),
            ("jobs", {**MATCH, "kind": "sprt", "elo1": "nan"}, 400, "must be a number"),
            ("jobs/1/pause", {}, 400, "already done")]:
        answer = ask(base, path, form, token)
        assert answer[0] == status and words in answer[1]["error"], (path, answer)


def test_changes_need_a_submitter_on_the_dashboards_own_page(sumito):
    base = sumito.coordinator().dashboard
    viewer, submitter = make_token(sumito, "viewer"), make_token(sumito, "submitter")
    assert ask(base, "jobs", MATCH)[0] == 401
    assert ask(base, "jobs", MATCH, viewer)[0] == 403
    assert ask(base, "jobs", MATCH, submitter, {"Origin": "http://other.invalid"})[0] == 403
    assert ask(base, "jobs", headers={"Host": "other.invalid"})[0] == 403
    assert ask(base, "jobs", {**MATCH, "title": "x" * 70_000}, submitter)[0] == 413
    assert ask(base, "jobs")[1]["jobs"] == []
    assert ask(base, "jobs", {**MATCH, "kind": "sprt"}, submitter)[1]["kind"] == "sprt"
    assert len(ask(base, "jobs")[1]["jobs"]) == 1


def test_away_from_loopback_reading_needs_tls_and_a_token(sumito):
    link = urllib.parse.urlsplit(sumito.coordinator("--http", "0.0.0.0:0").dashboard)
    base = f"{link.scheme}://127.0.0.1:{link.port}/"
    assert link.scheme == "https"
    self_signed = ssl.create_default_context()
    self_signed.check_hostname, self_signed.verify_mode = False, ssl.CERT_NONE
    viewer = make_token(sumito, "viewer")
    for path in ["cluster", "jobs", "games", "ratings", "engines", "trees", "workers", "token",
                 "jobs/search", "games/count", "position"]:
        assert ask(base, path, token=viewer, context=self_signed)[0] == 200
        assert ask(base, path, context=self_signed)[0] == 401


def test_dashboard_command_reads_a_directory_without_holding_it(sumito):
    sumito.run("match", "greedy", "random", "--games", 2)
    process = sumito.start("dashboard", "--json")
    base = json.loads(process.stdout.readline())["dashboard"]
    assert ask(base, "cluster")[1]["live"] is False
    sumito.run("match", "greedy", "random", "--games", 4)
    assert len(ask(base, "games")[1]["games"]) == 6
    process.send_signal(signal.SIGINT)
    assert process.wait() == 0


def test_dashboard_command_points_to_a_running_coordinator(sumito):
    link = sumito.coordinator().dashboard
    assert sumito.json("dashboard") == {"dashboard": link, "live": True}


@pytest.mark.parametrize("address, words", [("0.0.0.0:0", "only loopback"), ("off", "off")])
def test_dashboard_command_refuses_other_addresses(sumito, address, words):
    sumito.refuses("dashboard", "--http", address, saying=words)
