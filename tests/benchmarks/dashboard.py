#!/usr/bin/env python3
"""Times the dashboard's data over a large store, and what open dashboards cost a running job."""

import argparse
import contextlib
import http.client
import json
import math
import os
import statistics
import subprocess
import tempfile
import time
import urllib.parse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from measuring import cpu_seconds

ENGINES = 20
POLL_SECONDS = 2.0
# Longer than the coordinator shares an answer, so that each timing is of a fresh one.
BETWEEN_TIMINGS = 0.55


class Site:
    def __init__(self, binary: str, data: Path, link: str, pid: int) -> None:
        self.binary, self.data, self.pid = binary, data, pid
        self.address = urllib.parse.urlsplit(link).netloc

    def run(self, *arguments: object) -> Any:
        command = [self.binary, *map(str, arguments), "--data", str(self.data), "--json"]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)

    def fetch(self, path: str) -> bytes:
        with contextlib.closing(http.client.HTTPConnection(self.address, timeout=30)) as link:
            link.request("GET", f"/api/{path}", headers={"Accept-Encoding": "gzip, br"})
            response = link.getresponse()
            body = response.read()
        if response.status != 200:
            raise RuntimeError(f"{path}: {response.status} {body!r}")
        return body

    def get(self, path: str) -> Any:
        return json.loads(self.fetch(path))


@contextlib.contextmanager
def coordinator(binary: str, data: Path, workers: int) -> Iterator[Site]:
    command = [binary, "coordinator", "--data", str(data), "--workers", str(workers), "--json",
               "--log-level", "error"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout is not None
            yield Site(binary, data, json.loads(process.stdout.readline())["dashboard"],
                       process.pid)
        finally:
            process.terminate()


def fill(site: Site, jobs: int, games: int) -> None:
    """Rated matches among versions that search one node, so that the games come quickly."""
    for version in range(ENGINES):
        site.run("engine", "add", f"v{version}", f"material,nodes=1,aspiration={100 + version}")
    for job in range(jobs):
        site.run("match", f"v{job % ENGINES}", "random", "--games", games // jobs, "--seed", job,
                 "--detach")
        while job % 10 == 9 and site.get("cluster")["running"]:
            time.sleep(0.05)
    site.run("explore", "material", "--name", "tree", "--positions", 2000, "--nodes", 100)
    site.run("match", "material", "greedy", "--game", "abalone", "--games", 2, "--nodes", 100)


def time_pages(site: Site, jobs: int) -> None:
    def ratings() -> None:
        while site.get("ratings").get("pending"):
            time.sleep(0.01)

    start = time.perf_counter()
    ratings()
    print(f"the ratings are ready after a start in {1000 * (time.perf_counter() - start):.0f} ms")
    pages = {
        "overview": ["cluster", "jobs"],
        "oldest jobs": ["jobs?cursor=26"],
        "job": [f"jobs/{jobs // 2}"],
        "ratings": ["ratings"],
        "engines": ["engines"],
        "engine": ["engine?name=v7"],
        "games": ["games"],
        "games won by one engine": ["games?engine=v7&result=win"],
        "games, a filter that none passes": ["games?ending=time+forfeit"],
        "replay": [f"jobs/{jobs + 2}/games/2"],
        "trees": ["trees"],
        "explorer": ["tree?name=tree&moves=f2"],
    }
    times: dict[str, list[float]] = {name: [] for name in pages}
    for _ in range(10):
        time.sleep(BETWEEN_TIMINGS)
        for name, paths in pages.items():
            start = time.perf_counter()
            for path in paths:
                answer = site.get(path)
                # As the page does, go on until there are games to show or none are left.
                while answer.get("games") == [] and answer["next"]:
                    answer = site.get(f"{path}&cursor={answer['next']}")
            times[name].append(1000 * (time.perf_counter() - start))
    for name, taken in times.items():
        print(f"{name}: median {statistics.median(taken):.1f} ms, slowest {max(taken):.1f} ms")


def watch(site: Site, job: int, viewers: int, seconds: float) -> tuple[float, float]:
    """Returns the job's games a second, and the coordinator's share of one core."""
    def reading() -> tuple[float, int, float]:
        cluster = site.get(f"cluster?fresh={time.monotonic()}")
        return cluster["time"], cluster["games_stored"], cpu_seconds(site.pid)

    # Of every five viewers, three have the overview open, one the job and one the ratings.
    pages = 3 * [["cluster", "jobs"]] + [[f"jobs/{job}"], ["ratings"]]
    before, start = reading(), time.monotonic()
    for poll in range(round(viewers * seconds / POLL_SECONDS)):
        time.sleep(max(0.0, start + poll * POLL_SECONDS / viewers - time.monotonic()))
        for path in pages[poll % len(pages)]:
            site.fetch(path)
    time.sleep(max(0.0, start + seconds - time.monotonic()))
    elapsed, games, cpu = (new - old for new, old in zip(reading(), before))
    return games / elapsed, cpu / elapsed


def time_viewers(site: Site, viewers: int, rounds: int) -> None:
    job = site.run("match", "material", "greedy", "--games", 10_000_000, "--nodes", 200,
                   "--batch", 10, "--detach")["job"]
    watch(site, job, 0, POLL_SECONDS)
    alone: list[tuple[float, float]] = []
    watched: list[tuple[float, float]] = []
    for turn in range(rounds):
        for count in (0, viewers) if turn % 2 else (viewers, 0):
            (watched if count else alone).append(watch(site, job, count, 2 * POLL_SECONDS))
    site.run("jobs", "cancel", job)
    for name, windows in [("no dashboards", alone), (f"{viewers} dashboards", watched)]:
        speed, cpu = (statistics.mean(column) for column in zip(*windows))
        print(f"{name}: {speed:.0f} games a second; the coordinator uses {cpu:.1%} of a core")
    mean = statistics.mean(speed for speed, _ in alone)
    costs = [(a - b) / mean for (a, _), (b, _) in zip(alone, watched)]
    error = statistics.stdev(costs) / math.sqrt(rounds)
    print(f"cost to the job: {statistics.mean(costs):.1%}, standard error {error:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--jobs", type=int, default=1000)
    parser.add_argument("--games", type=int, default=1_000_000)
    parser.add_argument("--viewers", type=int, default=50)
    parser.add_argument("--rounds", type=int, default=16, help="pairs of 4-second windows")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        with coordinator(options.binary, Path(folder), options.workers) as site:
            fill(site, options.jobs, options.games)
            while (cluster := site.get("cluster?fresh"))["running"]:
                time.sleep(0.1)
            print(f"stored {cluster['games_stored']} games in {options.jobs + 2} jobs")
        with coordinator(options.binary, Path(folder), options.workers) as site:
            time_pages(site, options.jobs)
            time_viewers(site, options.viewers, options.rounds)
    print(f"load average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
