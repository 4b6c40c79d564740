"""What the sandbox costs: one match at 1+0.01 as the owner's and as a submitter's, in turn.

sandbox.py [ENGINE [GAMES]]. The default engine plays at once, which is the worst case.
"""

import json
import statistics
import subprocess
import sys
import tempfile

from measuring import SUMITO, report, start_coordinator, timed

ROUNDS = 5


def main(player: str = "greedy", games: str = "2000") -> None:
    with tempfile.TemporaryDirectory() as folder:
        data, join = f"{folder}/data", f"{folder}/submitter.join"
        coordinator, _ = start_coordinator(data)
        worker = subprocess.Popen([SUMITO, "worker", "--data", data, "--log-level", "error"],
                                  text=True)
        try:
            report("token", "create", "--role", "submitter", "--name", "s", "--out", join,
                   "--data", data)
            engine = f"{SUMITO},arg=uai,arg={player}"
            match = [SUMITO, "match", engine, engine, "--tc", "1+0.01", "--games", games, "--json"]
            ratios = []
            for seed in range(ROUNDS):
                free, confined = (json.loads(timed([*match, "--seed", seed, *where])[1])["seconds"]
                                  for where in (["--data", data], ["--join", join]))
                ratios.append(free / confined)
            print(f"games a second in the sandbox: {statistics.mean(ratios):.3f} times those "
                  f"outside, with a standard error of {statistics.stdev(ratios) / ROUNDS**.5:.3f}")
        finally:
            for process in (worker, coordinator):
                process.kill()
                process.wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
