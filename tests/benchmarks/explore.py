"""Grows a large opening tree with a worker on each core, and times reading it."""

import argparse
import json
import os
import subprocess
import tempfile
import time

from measuring import SUMITO, cpu_seconds, fetch, peak_megabytes, report, start_coordinator, timed


def grow(options: argparse.Namespace, data: str, url: str, workers: list[int]) -> None:
    job = report("explore", options.engine, "--game", options.game, "--layout", options.layout,
                 "--positions", options.positions, "--nodes", 5000, "--name", options.game,
                 "--detach", "--data", data)["job"]
    start, spent = time.monotonic(), sum(map(cpu_seconds, workers))
    samples = [(0, start)]
    state = "running"
    while state == "running":
        time.sleep(0.6)
        status = json.loads(fetch(f"{url}api/jobs/{job}"))
        state = status["state"]
        samples.append((status["report"].get("positions", 0), time.monotonic()))
    seconds = samples[-1][1] - start
    busy = (sum(map(cpu_seconds, workers)) - spent) / len(workers) / seconds
    print(f"{state}: {samples[-1][0]} positions in {seconds:.0f} s, workers {busy:.1%} busy")
    for low, high in [(0.05, 0.15), (0.9, 1.0)]:
        first, last = (next(sample for sample in samples if sample[0] >= share * options.positions)
                       for share in (low, high))
        cost = 1e6 * (last[1] - first[1]) / max(1, last[0] - first[0])
        print(f"from {first[0]} to {last[0]} positions: {cost:.0f} us each")


def read(name: str, data: str) -> None:
    """Whole commands, for the root and down the best line."""
    line: list[str] = []
    times = []
    for _ in range(8):
        seconds, output = timed([SUMITO, "book", "show", name, *line, "--data", data, "--json"])
        times.append(1000 * seconds)
        line += [move["move"] for move in json.loads(output)["moves"][:1]]
    print(f"book show: from {min(times):.0f} to {max(times):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="ataxx")
    parser.add_argument("--layout", default="standard")
    parser.add_argument("--engine", default="default")
    parser.add_argument("--positions", type=int, default=1_000_000)
    parser.add_argument("--data", help="keep the tree here, under the game's name")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        data = options.data or folder
        coordinator, url = start_coordinator(data)
        workers = [subprocess.Popen([SUMITO, "worker", "--threads", "1", "--data", data,
                                     "--log-level", "error"], text=True)
                   for _ in os.sched_getaffinity(0)]
        try:
            grow(options, data, url, [worker.pid for worker in workers])
            print(f"the coordinator's peak: {peak_megabytes(coordinator.pid):.0f} MB")
            read(options.game, data)
        finally:
            for process in [*workers, coordinator]:
                process.terminate()
                process.wait()
        read(options.game, data)


if __name__ == "__main__":
    main()
