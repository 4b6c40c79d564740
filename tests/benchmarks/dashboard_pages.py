#!/usr/bin/env python3
"""Times every page in Chromium, over a store with many engines and jobs."""

import argparse
import random
import statistics
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from pathlib import Path
from typing import Any

from dashboard import Site, coordinator
from measuring import fetch

E2E = Path(__file__).resolve().parents[1] / "e2e"
sys.path += [str(E2E), str(E2E / "dashboard")]
start_chromium = __import__("browsers").start_chromium

FAMILIES = 4
# Milliseconds from the start of the navigation to the frame after the last region was drawn.
WHEN_USABLE = """
const done = arguments[0];
const has = (selector) => document.querySelector(selector);
const check = () => has('main .stack > *') && !has('.loading') ?
    requestAnimationFrame(() => setTimeout(() => done(
        has('.notice.bad')?.textContent || performance.now()))) :
    setTimeout(check, 4);
check();"""


def fill(site: Site, engines: int, jobs: int) -> None:
    """Families of versions. Most matches are against a recent ancestor, and a tenth against any."""
    for number in range(engines):
        parent = f"v{number - FAMILIES}" if number >= FAMILIES else "material"
        site.run("engine", "add", f"v{number}", f"{parent},aspiration={20 + number}")
    headers = {"Authorization": f"Bearer {(site.data / 'owner.token').read_text()}"}
    chance = random.Random(1)
    for job in range(jobs):
        new = job * engines // jobs
        recent = (new - FAMILIES * chance.randint(1, 5)) % engines
        old = recent if job % 10 else (new + chance.randrange(1, engines)) % engines
        form = {"kind": "match", "a": f"v{new}", "b": f"v{old}", "games": 10, "nodes": 1,
                "seed": job + 2, "title": f"test {job}"}
        fetch(urllib.request.Request(f"http://{site.address}/api/jobs",
                                     urllib.parse.urlencode(form).encode(), headers))
        while (job % 200 == 199 or job == jobs - 1) and site.get(f"cluster?at={job}")["running"]:
            time.sleep(0.1)
    site.run("explore", "material", "--name", "tree", "--positions", 2000, "--nodes", 10)


def pages(engines: int, jobs: int) -> list[str]:
    last = f"v{engines - 1}"
    return ["", "jobs", "jobs?q=test+7&sort=-seconds", f"jobs?engine={last}", f"jobs/{jobs}",
            f"explain/{jobs}", "cluster", "ratings", "families/v0", "engines",
            "engines?q=v9&sort=name", f"engines/{last}", f"compare?a={last}&b=v0", "games",
            "games?engine=v7&result=loss", "games?ending=time+forfeit", f"games/{jobs}/1",
            "openings", "openings/tree", "analysis", "submit"]


def time_page(browser: Any, site: Site, path: str) -> float:
    browser.get("about:blank")
    browser.get(f"http://{site.address}/#/{path}")
    return float(browser.execute_async_script(WHEN_USABLE))


def time_pages(binary: str, data: Path, paths: list[str], rounds: int) -> None:
    browser = start_chromium()
    try:
        print(f"{'Milliseconds':32}{'just started':>14}{'median':>8}{'slowest':>9}")
        for path in paths:
            # The first time, the coordinator has nothing in hand.
            with coordinator(binary, data, 0) as site:
                first = time_page(browser, site, path)
                while site.get("ratings").get("pending"):
                    time.sleep(0.05)
                later = [time_page(browser, site, path) for _ in range(rounds)]
            print(f"#/{path:30}{first:14.0f}{statistics.median(later):8.0f}{max(later):9.0f}",
                  flush=True)
    finally:
        browser.quit()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--engines", type=int, default=1000)
    parser.add_argument("--jobs", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--data", type=Path, help="where to keep the store, to use it again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        data = options.data or Path(folder) / "data"
        if not data.exists():
            with coordinator(options.binary, data, 1) as site:
                fill(site, options.engines, options.jobs)
        time_pages(options.binary, data, pages(options.engines, options.jobs), options.rounds)


if __name__ == "__main__":
    main()
