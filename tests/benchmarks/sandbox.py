"""What the sandbox costs: one match at 1+0.01 as the owner's and as a submitter's, in turn.

sandbox.py [GAMES]. The engine sleeps in place of thinking, so both matches have the same games and
differ only in what is spent around the engine.
"""

import json
import statistics
import subprocess
import sys
import tempfile

from measuring import BUILD, SUMITO, report, start_coordinator, timed

ROUNDS = 5


def main(games: str = "24") -> None:
    with tempfile.TemporaryDirectory() as folder:
        data, join = f"{folder}/data", f"{folder}/submitter.join"
        coordinator, _ = start_coordinator(data)
        worker = subprocess.Popen([SUMITO, "worker", "--data", data, "--log-level", "error"],
                                  text=True)
        try:
            report("token", "create", "--role", "submitter", "--name", "s", "--out", join,
                   "--data", data)
            engine = f"{BUILD}/sleeping_engine,option.Skill=100"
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
