"""The time and peak memory of `jobs export`, for a job and for one ten times as large."""

import argparse
import os
import tempfile
from pathlib import Path

from measuring import SUMITO, report, timed, timed_with_peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1_000_000)
    games = parser.parse_args().games
    print("| Games | Table | Rows | Seconds | Peak MB |\n|---:|---|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["SUMITO_DATA"] = "data"
        for size in (games // 10, games):
            job = report("match", "greedy", "random", "--games", size, "--book", "random")["job"]
            for table in ("games", "units", "moves"):
                seconds, _, peak = timed_with_peak([SUMITO, "jobs", "export", job, "--table", table,
                                                    "--out", f"{table}.csv"])
                rows = int(timed(["wc", "-l", f"{table}.csv"])[1].split()[0]) - 1
                Path(f"{table}.csv").unlink()
                print(f"| {size:,} | `{table}` | {rows:,} | {seconds:.1f} | {peak:.0f} |",
                      flush=True)


if __name__ == "__main__":
    main()
