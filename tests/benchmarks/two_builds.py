"""This build beside another: two_builds.py OTHER_SUMITO [NAME...].

Each command runs on both in turn, on a fresh copy of its own store. The figures are medians.
"""

import contextlib
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from measuring import SUMITO, first_default, timed

ROUNDS = 15
OPENINGS = "--book openings.txt --reuse-openings"
# Both builds run the same UAI engine, which is the other build.
UAI = "./engine,arg=uai,arg=greedy"
COMMANDS = {
    "perft": "perft --depth 7",
    "perft-abalone": "perft --game abalone --layout belgian-daisy --depth 5",
    "search": "bench ENGINE --depth 9",
    "selfplay": "selfplay ENGINE --games 300 --nodes 1000 --random-plies 8",
    "greedy": f"match greedy greedy --games 100000 {OPENINGS}",
    "uai": f"match {UAI} {UAI} --games 2000 --depth 1 {OPENINGS}",
    "spsa": f"spsa material --params p.csv --games 2000 --nodes 100 --lag 64 {OPENINGS}",
    "explore": "explore ENGINE --positions 20000 --nodes 500",
    "fit-features": "fit games.data --model features",
    "fit-patterns": "fit job:1 --model patterns",
    "fit-network": "fit games.data --model nnue --epochs 2",
    "ratings": "ratings",
    "ratings-pgn": "ratings games.pgn",
    "start": "games",
    "list": "jobs list",
    "two-games": f"match greedy random --games 2 {OPENINGS}",
}


def prepare(binary: str, data: Path) -> None:
    for command in ("selfplay material --games 12000 --nodes 20 --random-plies 8 --out games.data",
                    f"match greedy random --games 100000 --pgn games.pgn {OPENINGS}"):
        timed([binary, *command.split(), "--data", data])


def seconds_of(binary: str, command: str, store: Path) -> float:
    shutil.rmtree("data", ignore_errors=True)
    shutil.copytree(store, "data")
    command = command.replace("ENGINE", first_default(binary))
    return timed(["env", "SUMITO_DATA=data", binary, *command.split()])[0]


def main(other: str, *names: str) -> None:
    shutil.copy(other, "engine")
    Path("p.csv").write_text("lmp_base,10,1,40,4,0.02\n")
    timed([other, "explore", "material", "--depth", 1, "--positions", 5000, "--data", "tree"])
    timed([other, "book", "export", "tree1", "--out", "openings.txt", "--ply", "1-", "--data",
           "tree"])
    builds = {SUMITO: Path("ours"), other: Path("theirs")}
    for binary, store in builds.items():
        prepare(binary, store)
    for name in names or COMMANDS:
        times: dict[str, list[float]] = {binary: [] for binary in builds}
        while len(times[other]) < ROUNDS or sum(times[other]) < 1.5:
            for binary in list(builds)[::1 if len(times[other]) % 2 else -1]:
                times[binary].append(seconds_of(binary, COMMANDS[name], builds[binary]))
        ours, theirs = (statistics.median(times[binary]) for binary in builds)
        print(f"{name:14} {ours:7.3f} s against {theirs:7.3f} s {ours / theirs - 1:+7.1%}",
              flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    path = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        main(path, *sys.argv[2:])
