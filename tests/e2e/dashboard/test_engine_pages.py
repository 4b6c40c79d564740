"""Engines, their ratings, and comparing them."""

import math

import pytest
from harness import wait_until
from repositories import Repository
from samples import LONG_NAME, QUICK

POOL = "in=ataxx,+nodes%3D100"


def ratings_of(page, url):
    page.open(url)
    return {row[0].partition(" also ")[0]: row for row in page.rows()}


def restarted(sumito):
    """A new coordinator has no ratings in hand, so it gives those of every game so far."""
    for process in sumito.processes:
        process.terminate()
        process.wait()
    return sumito.coordinator("--workers", 1).dashboard + "#/"


def test_a_version_is_marked_by_the_error_of_its_difference_from_its_parent(page, sumito):
    restarted(sumito)
    nodes = [40, 40, 40, 40, 40, 40, 40, 28]
    for version, limit in enumerate(nodes):
        parent = f"v{version - 1}" if version else "material"
        sumito.run("engine", "add", f"v{version}",
                   f"{parent},nodes={limit},aspiration={50 + version}")
        if version:
            sumito.run("match", f"v{version}", parent, "--games", 200 if limit < 40 else 10)
    sumito.run("engine", "add", "other", "greedy")
    sumito.run("engine", "add", "unrelated", "random")
    sumito.run("tournament", "other", "unrelated", "v7", "--games", 20)
    rows = ratings_of(page, restarted(sumito) + "ratings")
    assert [name for name, row in rows.items() if "regression" in row[2]] == ["v7"]
    assert rows["unrelated"][2] == rows["other"][2] == ""

    # With the other as the anchor, a rating's margin is that of their difference.
    anchored = {p["name"]: p for p in sumito.json("ratings", "--anchor", "v6")["players"]}
    change = f"−{-anchored['v7']['elo']:.1f} ± {anchored['v7']['elo95']:.1f}"
    assert rows["v7"][2] == f"{change} on v6 regression"
    players = {p["name"]: p for p in sumito.json("ratings")["players"]}
    assert -anchored["v7"]["elo"] < math.hypot(players["v7"]["elo95"], players["v6"]["elo95"])

    page.click(change)
    page.shows("Options that differ")
    assert page.tiles()["Difference in Elo"] == change
    assert sum(map(float, page.tiles()["Head to head"].split(" – "))) == 200
    assert ["aspiration", "57", "56"] in page.rows()
    page.click("Their games")
    page.shows("of 200", within=".total")


def test_rating_the_base_engine_erases_no_mark_and_the_pool_stays_as_it_was(page, sumito):
    restarted(sumito)
    sumito.run("engine", "add", "good", "material,nodes=200")
    sumito.run("engine", "add", "bad", "material,nodes=5")
    sumito.run("match", "good", "bad", "--games", 40, "--nodes", 1)
    assert "on good regression" in ratings_of(page, restarted(sumito) + "ratings")["bad"][2]
    sumito.run("match", "material", "bad", "--games", 40, "--nodes", 1)
    rows = ratings_of(page, restarted(sumito) + "ratings")
    assert "material" in rows and "on good regression" in rows["bad"][2]

    sumito.run("match", "greedy", "random", "--games", 200, "--nodes", 2)
    page.shows("nodes=2", within=".tabs")
    assert page.texts(".tabs [aria-current=true]") == ["ataxx, nodes=1"]
    page.address_has("in=ataxx%2C+nodes%3D1")


def test_the_games_link_has_that_very_engine_in_that_pool(page, sumito):
    restarted(sumito)
    for options, games, nodes in [("lmp_base=2", 2, 9), ("lmp_base=3", 4, 9), ("lmp_base=3", 6, 8)]:
        sumito.run("match", f"material,{options},name=mine", "greedy", "--games", games,
                   "--nodes", nodes)
    page.open(restarted(sumito) + "ratings?q=mine&sort=games&in=ataxx,+nodes%3D9")
    assert page.column("Games") == ["2", "4"]
    links = page.run("return [...document.querySelectorAll('td[data-label=Games] a')]"
                     ".map((a) => a.href)")
    for job, (address, games) in enumerate(zip(links, (2, 4)), 1):
        page.open(address)
        assert page.column("Game") == [f"{job}.{number + 1}" for number in range(games)]


def test_an_engine_has_its_lineage_its_other_names_and_its_data(page, site):
    page.open(site.url + "engines?q=v2")
    page.click("v2")
    page.shows("Lineage")
    assert page.texts(".lineage li") == ["material", "v1", "v2"]
    page.open(site.url + "engines/%20V1")
    page.shows("Other namesfirst", within=".facts")
    page.open(site.url + "engines/v11")
    page.shows("similar names are v1")
    assert ratings_of(page, f"{site.url}ratings?{POOL}")["v1"][0].startswith("v1 also first")

    page.open(site.url + "engines/fitted")
    page.shows(site.jobs["fit"]["weights"][0]["name"], within="td")
    page.click(f"Job {site.jobs['selfplay']['job']}")
    page.shows("Self-play by")
    page.open(site.url + "engines/trained-g1")
    page.find(".facts a[href^='#/jobs/']").click()
    page.shows(f"Step of job {site.jobs['train']['job']}")


def test_engines_are_searched_filtered_and_sorted_through_the_address(page, site):
    page.open(site.url + "engines")
    page.fill(q="TRAINED-g")
    page.click("Name")
    page.address_has("q=TRAINED-g&sort=name")
    page.open(page.driver.current_url)
    assert [text[:10] for text in page.column("Name")] == ["trained-g1", "trained-g2"]
    page.fill(q="", kind="greedy")
    wait_until(lambda: page.column("Kind") == ["greedy"], "the filter")
    page.open(f"{site.url}ratings?{POOL}&q=to_its_end")
    assert page.column("Engine") == [LONG_NAME]


def test_git_engines_show_their_commits_their_builds_and_their_familys_rating(page, sumito):
    repository = Repository(sumito.folder / "small")
    hashes = [repository.engine(subject, skill=skill)
              for subject, skill in [("Begin", 95), ("Break the search", 30)]]
    broken = repository.commit("Typo", {"engine.cc": "int main() { return mistyped; }\n"})
    restarted(sumito)
    sumito.run("engine", "add", "base", repository.at(hashes[0]))
    sumito.run("match", repository.at(hashes[1]), "base", "--games", 60, "--depth", 1)
    sumito.run("match", repository.at(broken), "greedy", *QUICK, status=(2, 3))
    url = restarted(sumito)

    page.open(url + "jobs/2")
    page.shows("mistyped", within="details[open] .log")
    page.open(url + "compare?job=1")
    assert [hashes[1][:12], hashes[0][:12]] == [
        cell[:12] for row in page.rows() if row[0] == "Commit" for cell in row[1:]]
    page.open(url + "engines/base")
    page.shows(f"{hashes[0][:12]} Begin", within=".facts")
    page.shows("-DSKILL=95", within=".log")
    page.click("small")
    page.shows("Break the search", within="td")
    rated = sumito.json("ratings")["players"]
    line, *_, falls = page.series()[0]
    assert [point["y"] for point in line["data"]] == pytest.approx([p["elo"] for p in rated])
    assert [point["x"] for point in falls["data"]] == [1]
