"""Sumito's speed beside its peers, as the table of docs/performance.md. Run it on an idle machine.

A peer that is not given is left out. The perft peers take a depth and print the node count.
Zataxx, and Qenolaba without a depth, speak UAI. --released is an earlier `sumito`, and --torch a
Python that has PyTorch.
"""

import argparse
import json
import os
import random
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from itertools import takewhile
from pathlib import Path
from statistics import median
from typing import Any

from measuring import (
    BUILD,
    ONE_CORE,
    SUMITO,
    first_default,
    report,
    simd_levels,
    timed,
    timed_with_peak,
)
from slices import in_slices

GAMES = {"ataxx": "standard", "abalone": "belgian-daisy"}
Rates = dict[str, list[float]]


def take_turns(runs: Mapping[str, Callable[[], float]], rounds: int = 5) -> Rates:
    """Each run gives a rate. A shared machine's speed drifts, so every round has them all."""
    rates: Rates = {name: [] for name in runs}
    for turn in range(rounds):
        for name in list(runs)[::-1 if turn % 2 else 1]:
            rates[name].append(runs[name]())
    return rates


def figure(number: float) -> str:
    return f"{float(f'{number:.3g}'):,g}"


def print_row(task: str, rates: Rates, ours: str = "ours", theirs: str = "") -> None:
    """Medians, with the least and greatest ratio of any round. A rate called `limit` is a bound."""
    cells = [task, figure(median(rates[ours])), "", "", ""]
    if theirs in rates:
        ratios = [mine / other for mine, other in zip(rates[ours], rates[theirs])]
        cells[2] = f"{theirs}, {figure(median(rates[theirs]))}"
        cells[3] = f"{figure(median(ratios))} ({figure(min(ratios))} to {figure(max(ratios))})"
    if "limit" in rates:
        cells[4] = f"{median(rates[ours]) / median(rates['limit']):.0%}"
    print("|", " | ".join(cells), "|", flush=True)


def builds(peers: argparse.Namespace) -> dict[str, list[str]]:
    """Each build's command, with a store of its own."""
    paths = {"ours": SUMITO} | ({"released": peers.released} if peers.released else {})
    return {name: ["env", f"SUMITO_DATA={name}", path] for name, path in paths.items()}


def json_of(*command: object, simd: str = "") -> Any:
    return json.loads(timed(command, simd)[1])


def limit(name: str) -> float:
    return float(json_of(*ONE_CORE, BUILD / "machine_limits")[name])


def at_each_level(peers: argparse.Namespace,
                  run: Callable[[str, str], float]) -> dict[str, Callable[[], float]]:
    """run(binary, level) for this build, and for the released one at the levels that both have."""
    runs = {level: partial(run, SUMITO, level) for level in simd_levels()}
    for level in simd_levels()[1:] if peers.released else []:
        if level != "avx512bw":
            runs[f"released `{level}`"] = partial(run, peers.released, level)
    return dict(runs)


def print_levels(task: str, rates: Rates) -> None:
    for level in reversed(simd_levels()):
        print_row(f"{task}, `{level}`", rates, level,
                  "avx2" if level == "avx512bw" else f"released `{level}`")


def perft(peers: argparse.Namespace) -> None:
    for game, depth, peer in [("ataxx", 7, "libataxx"), ("abalone", 5, "qenolaba")]:
        arguments = ["perft", "--game", game, "--layout", GAMES[game], "--depth", depth]
        nodes = report(*arguments)["nodes"]

        def rate(command: list[object], level: str = "") -> float:
            seconds, output = timed(command, level)
            if str(nodes) not in output.split():
                raise SystemExit(f"{command} does not count {nodes}")
            return float(nodes / seconds / 1e9)

        runs = at_each_level(peers, lambda binary, level: rate([binary, *arguments], level))
        if path := getattr(peers, peer):
            runs[peer] = partial(rate, [path, depth])
        rates = take_turns(runs, 15)
        task = f"{game.title()} perft {depth}, G nodes/s"
        print_row(task, rates, simd_levels()[-1], peer)
        print_levels(task, rates)


def uai_speed(command: list[str], positions: list[str]) -> float:
    """Millions of nodes a second, by the engine's last `info` line in each position."""
    nodes = milliseconds = 0
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          text=True) as engine:
        assert engine.stdin is not None and engine.stdout is not None
        print("uai", file=engine.stdin)
        for fen in positions:
            print(f"isready\nuainewgame\nposition fen {fen}\ngo movetime 100", file=engine.stdin,
                  flush=True)
            lines = takewhile(lambda line: not line.startswith("bestmove"), engine.stdout)
            words = [line for line in lines if " nodes " in line][-1].split()
            nodes += int(words[words.index("nodes") + 1])
            milliseconds += int(words[words.index("time") + 1])
        print("quit", file=engine.stdin, flush=True)
    return nodes / milliseconds / 1000


def search(peers: argparse.Namespace) -> None:
    for game, peer in [("ataxx", "zataxx"), ("abalone", "qenolaba")]:
        counts = set()

        def rate(binary: str, level: str) -> float:
            bench = json_of(binary, "bench", first_default(binary), "--game", game, "--json",
                            simd=level)
            counts.add(bench["nodes"])
            return float(bench["nps"] / 1e6)

        print_levels(f"{game.title()} `bench`, M nodes/s", take_turns(at_each_level(peers, rate)))
        if len(counts) > 1:
            raise SystemExit(f"the searches differ: {counts}")
        if not (path := getattr(peers, peer)):
            continue
        report("selfplay", "--game", game, "--layout", GAMES[game], "--games", 4, "--out", "s.txt")
        rows = Path("s.txt").read_text().splitlines()
        positions = [row.split(" |")[0] for row in rows[::len(rows) // 16]]
        runs = {"ours": [SUMITO, "uai", "--game", game], peer: [path]}
        speeds = {name: partial(uai_speed, run, positions) for name, run in runs.items()}
        print_row(f"{game.title()} through UAI, M nodes/s", take_turns(speeds, 3), theirs=peer)


def selfplay(peers: argparse.Namespace) -> None:
    for game, games in [("ataxx", 200), ("abalone", 200)]:
        digests = set()

        def rate(sumito: list[str]) -> float:
            seconds, output = timed([*sumito, "selfplay", first_default(sumito[-1]), "--game", game,
                                     "--layout", GAMES[game], "--games", games, "--nodes", 1000,
                                     "--random-plies", 8, "--seed", 1, "--workers", 2, "--json"])
            digests.add(json.loads(output)["digest"])
            return float(json.loads(output)["positions"] / seconds)

        rates = take_turns({name: partial(rate, run) for name, run in builds(peers).items()})
        print_row(f"{game.title()} `selfplay`, positions/s", rates, theirs="released")
        if len(digests) > 1:
            raise SystemExit(f"the games differ: {digests}")


def cluster(_: argparse.Namespace) -> None:
    """The bare loop starts its games as `--book random` does, and plays until the cluster ends."""
    rates: Rates = {"ours": [], "two bare loops": []}
    for seed in range(3):
        bare: list[list[object]] = [[BUILD / "bare_loop", 10**9, 1000, 2 * seed + i]
                                    for i in (0, 1)]
        (seconds, [output]), (bare_seconds, counts) = in_slices(
            [[SUMITO, "selfplay", "--games", 9000, "--nodes", 1000, "--book", "random",
              "--workers", 2, "--seed", seed, "--json"]], bare)
        rates["ours"].append(json.loads(output)["positions"] / seconds)
        rates["two bare loops"].append(sum(int(text.split()[-1]) for text in counts) / bare_seconds)
    print_row("Self-play on two workers, positions/s", rates, theirs="two bare loops")


def against_cuteataxx(peer: str, task: str, games: int, ours: list[str],
                      theirs: list[dict[str, str]]) -> None:
    """Both play the same openings, on one core. A move through UAI needs a round trip."""
    report("match", "greedy", "greedy", "--games", games, "--adjudicate-plies", 1, "--pgn", "o.pgn")
    tags = [line.split('"')[1] for line in Path("o.pgn").open() if line.startswith("[FEN")]
    Path("book.txt").write_text("\n".join(tags[::2]) + "\n")
    Path("cute.json").write_text(json.dumps({
        "games": games, "concurrency": 1, "ratinginterval": games, "print_early": False,
        "openings": {"path": "book.txt"}, "timecontrol": {"depth": 1}, "pgn": {"enabled": False},
        "engines": [{**engine, "name": str(i)} for i, engine in enumerate(theirs)]}))
    match: list[object] = ["match", *ours, "--depth", 1, "--book", "book.txt", "--workers", 1]
    runs = {"ours": lambda: games / timed([*ONE_CORE, SUMITO, *match, "--games", games])[0],
            "cuteataxx": lambda: games / timed([*ONE_CORE, peer, "cute.json"])[0]}
    if "protocol" in theirs[0]:
        report(*match, "--games", 100, "--pgn", "few.pgn")
        replayed = report("replay", "few.pgn")["games"]
        plies = sum(game["plies"] for game in replayed) / len(replayed)
        runs["limit"] = lambda: limit("round_trips") / float(plies)
    rounds = 3 if "limit" in runs else 9
    print_row(f"{task}, games/s", take_turns(runs, rounds), theirs="cuteataxx")


def runner(peers: argparse.Namespace) -> None:
    if not peers.cuteataxx:
        return
    against_cuteataxx(peers.cuteataxx, "`greedy` against itself, checked and stored", 300_000,
                      ["greedy"] * 2, [{"builtin": "mostcaptures"}] * 2)
    against_cuteataxx(peers.cuteataxx, "Two `sumito uai greedy` processes", 10_000,
                      [f"{SUMITO} uai greedy"] * 2,
                      [{"path": SUMITO, "protocol": "UAI", "arguments": "uai greedy"}] * 2)
    if peers.engine:
        against_cuteataxx(peers.cuteataxx, f"Two {Path(peers.engine).name} processes", 300,
                          [peers.engine] * 2, [{"path": peers.engine, "protocol": "UAI"}] * 2)


def ratings(peers: argparse.Namespace) -> None:
    """Ordo runs once, between Sumito's runs."""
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
    runs = {"ours": lambda: 1000 / timed([SUMITO, "ratings", "many.pgn"])[0],
            "limit": lambda: 1000 / timed(["wc", "-l", "many.pgn"])[0]}
    rates = take_turns(runs, 3)
    if peers.ordo:
        rates["Ordo"] = 6 * [1000 / timed([peers.ordo, "-q", "-s", 100, "-p", "many.pgn"])[0]]
    rates["ours"] += take_turns(runs, 3)["ours"]
    print_row("Rating a PGN file with margins, thousand games/s", rates, theirs="Ordo")


def fit(sumito: list[str], *arguments: object) -> Any:
    """A network's report, with the whole command's seconds and peak memory."""
    seconds, output, peak = timed_with_peak([*sumito, "fit", *arguments, "--model", "nnue",
                                             "--hidden", 128, "--threads", 2, "--json"])
    return json.loads(output) | {"seconds": seconds, "mb": peak}


def network(peers: argparse.Namespace) -> None:
    """Each position adds to 128 floats in each of its 49 rows, which sets the limit."""
    epochs = 2
    timed([peers.released or SUMITO, "selfplay", "--games", 15_000, "--depth", 1, "--out",
           "games.data", "--data", "played"])
    losses = {}

    def rate(name: str, run: Callable[[], Any]) -> float:
        fitted = run()
        losses[name] = f"{fitted['validation_loss']:.5f}"
        return float(fitted["positions_per_second"] / 1e6)

    fits = {name: partial(fit, sumito, "games.data", "--epochs", epochs)
            for name, sumito in builds(peers).items()}
    if peers.torch:
        timed([BUILD / "network_inputs", "games.data", epochs])
        fits["PyTorch"] = partial(json_of, peers.torch, Path(__file__).with_name("torch_fit.py"),
                                  epochs, 2)
    rates = take_turns({**{name: partial(rate, name, run) for name, run in fits.items()},
                        "limit": lambda: 2 * limit("float_additions") / (49 * 128) / 1e6}, 7)
    for peer in list(fits)[1:] or [""]:
        print_row("The network fit on two threads, M positions/s", rates, theirs=peer)
    print("Validation losses:", losses)


def much_data(_: argparse.Namespace) -> None:
    """The network reads one job's games many times over, which costs what distinct ones would."""
    played = report("selfplay", "material", "--games", 20_000, "--depth", 1)
    sources = [f"job:{played['job']}"] * (10_000_000 // played["positions"] + 1)
    for times in (1, 10):
        fitted = fit([SUMITO], *sources * times, "--epochs", 1)
        print(f"{fitted['positions']:,} positions: {fitted['seconds']:.1f} s, at most "
              f"{fitted['mb']:.0f} MB", flush=True)


def newton(_: argparse.Namespace) -> None:
    print(timed([BUILD / "newton_against_adam", 10_000_000])[1], end="")


def start(_: argparse.Namespace) -> None:
    for command in (["games"], ["perft", "--depth", "1"], ["jobs", "list"],
                    ["match", "default", "material", "--games", "2"]):
        seconds = median(timed([SUMITO, *command])[0] for _ in range(11))
        print(f"sumito {' '.join(command)}: {1000 * seconds:.0f} ms")


def main() -> None:
    parts: list[Callable[[argparse.Namespace], None]] = [
        perft, search, selfplay, cluster, runner, ratings, network, much_data, newton, start]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[part.__name__ for part in parts])
    for peer in ("released", "libataxx", "qenolaba", "zataxx", "cuteataxx", "ordo", "engine",
                 "torch"):
        parser.add_argument(f"--{peer}", type=lambda path: os.path.abspath(path), metavar="PATH")
    peers = parser.parse_args()
    print("| | Sumito | Beside it | Ratio | Of the limit |\n|---|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["SUMITO_DATA"] = "data"
        for part in parts:
            if not peers.only or part.__name__ in peers.only:
                part(peers)


if __name__ == "__main__":
    main()
