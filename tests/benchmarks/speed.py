"""Sumito's speed beside its peers, each ratio from one run. Run it on an idle machine.

A peer that is not given is left out. The perft peers take a depth and print the node count.
Zataxx, and Qenolaba without a depth, speak UAI.
"""

import argparse
import json
import os
import random
import resource
import subprocess
import tempfile
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path

from measuring import BUILD, ONE_CORE, SUMITO, fastest, report, simd_levels, timed


def perft(peers: argparse.Namespace) -> None:
    for game, layout, depth, peer in [("ataxx", "standard", 7, peers.libataxx),
                                      ("abalone", "belgian-daisy", 5, peers.qenolaba)]:
        theirs, output = fastest([peer, depth], 2) if peer else (0.0, "")
        print(f"{game} perft {depth}: the peer takes {theirs:.3f} s")
        for level in simd_levels():
            command = [SUMITO, "perft", "--game", game, "--layout", layout, "--depth", depth]
            ours, counted = fastest(command, 1 if level == "scalar" else 5, level)
            if peer and counted.split()[0] not in output.split():
                raise SystemExit("the counts differ")
            print(f"  {level}: {ours:.3f} s, {theirs / ours:.1f}x")


def uai_speed(command: list[str], positions: list[str]) -> float:
    """Millions of nodes a second, by the engine's last `info` line in each position."""
    nodes = milliseconds = 0
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as engine:
        assert engine.stdin is not None and engine.stdout is not None
        print("uai", file=engine.stdin)
        for fen in positions:
            print(f"isready\nuainewgame\nposition fen {fen}\ngo movetime 200", file=engine.stdin,
                  flush=True)
            lines = takewhile(lambda line: not line.startswith("bestmove"), engine.stdout)
            words = [line for line in lines if " nodes " in line][-1].split()
            nodes += int(words[words.index("nodes") + 1])
            milliseconds += int(words[words.index("time") + 1])
        print("quit", file=engine.stdin, flush=True)
    return nodes / milliseconds / 1000


def search(peers: argparse.Namespace) -> None:
    for game, layout, peer in [("ataxx", "standard", peers.zataxx),
                               ("abalone", "belgian-daisy", peers.qenolaba)]:
        speeds = dict.fromkeys(simd_levels(), 0.0)
        for level in 3 * list(speeds):
            nps = report("bench", "--game", game, "--depth", 11, simd=level)["nps"]
            speeds[level] = max(speeds[level], nps / 1e6)
        print(f"{game} search, M nodes/s:", ", ".join(f"{k} {v:.1f}" for k, v in speeds.items()))
        if not peer:
            continue
        report("selfplay", "--game", game, "--layout", layout, "--games", 4, "--out", "s.txt")
        rows = Path("s.txt").read_text().splitlines()
        positions = [row.split(" |")[0] for row in rows[::len(rows) // 16]]
        ours = uai_speed([SUMITO, "uai", "--game", game], positions)
        print(f"  through UAI: {ours:.1f}, and the peer {uai_speed([peer], positions):.1f}")


def cluster(_: argparse.Namespace) -> None:
    """The two take turns, because a shared machine's speed drifts."""
    games, rounds = 700, 4
    bare = ours = 0.0
    for seed in range(rounds):
        loops = [subprocess.Popen([BUILD / "bare_loop", str(games), "1000", str(2 * seed + i)],
                                  stdout=subprocess.PIPE, text=True) for i in (0, 1)]
        bare += sum(float(loop.communicate()[0]) for loop in loops) / rounds
        ours += 2 * games / rounds / timed([SUMITO, "selfplay", "--games", 2 * games, "--nodes",
                                            1000, "--workers", 2, "--seed", seed])[0]
    print(f"self-play: {ours:.0f} games/s, two bare loops {bare:.0f}: {ours / bare:.1%}")


def start(_: argparse.Namespace) -> None:
    for command in (["games"], ["perft", "--depth", "1"], ["jobs", "list"],
                    ["match", "default", "material", "--games", "2"]):
        print(f"sumito {' '.join(command)}: {1000 * fastest([SUMITO, *command], 10)[0]:.0f} ms")


def against_cuteataxx(peer: str, title: str, games: int, ours: list[str],
                      theirs: list[dict[str, str]]) -> None:
    """Both play the same openings, on one core."""
    report("match", "greedy", "greedy", "--games", games, "--adjudicate-plies", 1, "--pgn", "o.pgn")
    tags = [line.split('"')[1] for line in Path("o.pgn").open() if line.startswith("[FEN")]
    Path("book.txt").write_text("\n".join(tags[::2]) + "\n")
    Path("cute.json").write_text(json.dumps({
        "games": games, "concurrency": 1, "ratinginterval": games, "print_early": False,
        "openings": {"path": "book.txt"}, "timecontrol": {"depth": 1}, "pgn": {"enabled": False},
        "engines": [{**engine, "name": str(i)} for i, engine in enumerate(theirs)]}))
    mine = games / fastest([*ONE_CORE, SUMITO, "match", *ours, "--games", games, "--depth", 1,
                            "--book", "book.txt", "--workers", 1], 2)[0]
    other = games / fastest([*ONE_CORE, peer, "cute.json"], 2)[0]
    print(f"{title}: {mine:.0f} games/s, cuteataxx {other:.0f}: {mine / other:.2f}x")


def runner(peers: argparse.Namespace) -> None:
    if not peers.cuteataxx:
        return
    against_cuteataxx(peers.cuteataxx, "built-in greedy", 100_000, ["greedy"] * 2,
                      [{"builtin": "mostcaptures"}] * 2)
    against_cuteataxx(peers.cuteataxx, "UAI greedy", 3000, [f"{SUMITO} uai greedy"] * 2,
                      [{"path": SUMITO, "protocol": "UAI", "arguments": "uai greedy"}] * 2)
    if peers.engine:
        against_cuteataxx(peers.cuteataxx, "a real engine", 300, [peers.engine] * 2,
                          [{"path": peers.engine, "protocol": "UAI"}] * 2)


def ratings(peers: argparse.Namespace) -> None:
    dice = random.Random(1)
    elos = [dice.gauss(0, 200) for _ in range(500)]
    with Path("many.pgn").open("w") as pgn:
        for number in range(1_000_000):
            white, black = dice.sample(range(500), 2)
            won = dice.random() < 1 / (1 + 10 ** ((elos[black] - elos[white]) / 400))
            result = "1-0" if won else "0-1"
            pgn.write(f'[Event "synthetic"]\n[Site "?"]\n[Date "????.??.??"]\n[Round "{number}"]\n'
                      f'[White "p{white}"]\n[Black "p{black}"]\n[Result "{result}"]\n\n'
                      f'{result}\n\n')
    ours = fastest([SUMITO, "ratings", "many.pgn"], 3)[0]
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    theirs = timed([peers.ordo, "-q", "-s", 100, "-p", "many.pgn"])[0] if peers.ordo else 0
    print(f"ratings: {ours:.2f} s, at most {peak:.0f} MB; Ordo {theirs:.1f} s: "
          f"{theirs / ours:.0f}x")


def fitting(_: argparse.Namespace) -> None:
    """The network reads one job's games many times over, which costs what distinct ones would."""
    played = report("selfplay", "material", "--games", 50_000, "--depth", 1)
    sources = [f"job:{played['job']}"] * (100_000_000 // played["positions"] + 1)
    fit = json.loads(timed(["time", "-o", "peak", "-f", "%M", SUMITO, "fit", *sources, "--model",
                            "nnue", "--hidden", 128, "--epochs", 1, "--json"])[1])
    print(f"network training: {fit['positions']} positions at "
          f"{fit['positions_per_second'] / 1e6:.2f} M a second, in at most "
          f"{int(Path('peak').read_text()) / 1024:.0f} MB", flush=True)
    print(timed([BUILD / "newton_against_adam", 10_000_000])[1], end="")


def main() -> None:
    parts: list[Callable[[argparse.Namespace], None]] = [
        ratings, perft, search, cluster, start, runner, fitting]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[part.__name__ for part in parts])
    for peer in ("libataxx", "qenolaba", "zataxx", "cuteataxx", "ordo", "engine"):
        parser.add_argument(f"--{peer}", type=lambda path: os.path.abspath(path), metavar="PATH")
    peers = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["SUMITO_DATA"] = "data"
        for part in parts:
            if not peers.only or part.__name__ in peers.only:
                part(peers)


if __name__ == "__main__":
    main()
