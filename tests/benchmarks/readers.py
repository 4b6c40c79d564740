"""Each reader's time and memory on a large file, and on one ten times as large."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from measuring import SUMITO, report

PLAY = ["--games", "2", "--nodes", "1", "--workers", "1"]


def measure(command: list[str]) -> tuple[float, float]:
    """Seconds of processor time and peak megabytes, with those of the command's children."""
    with Path("errors").open("w") as errors:
        process = subprocess.Popen(["time", "-o", "usage", "-f", "%U %S %M", SUMITO, *command],
                                   stdout=subprocess.DEVNULL, stderr=errors)
    if process.wait() != 0:
        raise SystemExit(f"{command} failed:\n{Path('errors').read_text()[:1000]}")
    user, system, kilobytes = map(float, Path("usage").read_text().split())
    return user + system, kilobytes / 1024


def main() -> None:
    report("selfplay", "material", "--nodes", 1, "--games", 4000, "--out", "all.txt")
    report("selfplay", "random", "--games", 1, "--pgn", "all.pgn")
    samples = Path("all.txt").read_text().splitlines()
    game = Path("all.pgn").read_text().split("[Event ")[1].replace("random", "other", 1)
    moves = "g2 a2 g2e3 a2c3 f2 b2 f3 b3\n"
    engines = [{"builtin": "random"}, {"builtin": "mostcaptures"}]
    readers: dict[str, tuple[list[str], int, Callable[[int], str]]] = {
        "book": (["match", "greedy", "random", *PLAY, "--book"], 30_000,
                 lambda n: "".join(row.split("|")[0] + "\n" for row in samples[:n])),
        "PGN, rated": (["ratings"], 10_000, lambda n: f"[Event {game}" * n),
        "PGN, replayed": (["replay"], 2000, lambda n: f"[Event {game}" * n),
        "move list": (["replay"], 30_000, lambda n: moves * n),
        "training text": (["data", "convert", "--out", "o.data"], 30_000,
                          lambda n: "\n".join(samples[:n])),
        "terms": (["fit", "--model", "linear"], 100_000, lambda n: "result,a,b\n" + "".join(
            f"{i * i % 7 % 2},{i % 5},{i % 11}\n" for i in range(n))),
        "SPSA list": (["spsa", "material", *PLAY, "--params"], 4000,
                      lambda n: "lmp_base,3,1,20,2,0.01\n" + "# lmr_base,3,1,20,2,0.01\n" * n),
        "cuteataxx settings": (["tournament", "--cuteataxx"], 400, lambda n: json.dumps(
            {"games": 2, "engines": engines, "unused": {f"key{i}": i for i in range(n)}})),
        "config": (["perft", "--config"], 10_000, lambda n: "depth = 1\n" * n),
    }
    for name, (command, count, make) in readers.items():
        figures = []
        for scale in (1, 10):
            size = Path("file").write_text(make(scale * count))
            figures.append((size / 1e6, *measure([*command, "file"])))
        (size_0, seconds_0, memory_0), (size_1, seconds_1, memory_1) = figures
        print(f"{name}: {size_0:.2f} to {size_1:.2f} MB of input, {seconds_0:.2f} to "
              f"{seconds_1:.2f} s, {memory_0:.0f} to {memory_1:.0f} MB", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["SUMITO_DATA"] = "data"
        main()
