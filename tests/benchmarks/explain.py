"""What `jobs explain` marks in real games: explain.py [SEEDS].

It plants a weakness in one colour, one late in the game and one slow worker, and then counts the
seeds in which anything is marked between equal engines.
"""

import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from measuring import SUMITO, report, start_coordinator

HANDICAPPED = Path(__file__).with_name("handicapped_engine.py").resolve()
# They differ enough to play other games, and by far less than these matches can measure.
EQUALS = ("default,nodes=100", "default,nodes=100,aspiration=102,order_rim=321,order_seal=430")


def run(data: str, *arguments: object) -> Any:
    return report(*arguments, "--data", data)


def findings(data: str, job: int) -> list[str]:
    return [finding["text"] for finding in run(data, "jobs", "explain", job)["findings"]]


def with_a_slow_worker(data: str) -> list[str]:
    """One of two workers, which have a core each, is stopped for two thirds of the time."""
    started = [start_coordinator(data)[0]]
    try:
        for name in ("fast", "slow"):
            started.append(subprocess.Popen([SUMITO, "worker", "--data", data, "--threads", "1",
                                             "--name", name], stderr=subprocess.DEVNULL, text=True))
        job = run(data, "match", *EQUALS, "--games", 1500, "--detach")["job"]
        while run(data, "jobs", "show", job)["state"] in ("queued", "running"):
            for _ in range(100):
                started[-1].send_signal(signal.SIGSTOP)
                time.sleep(0.004)
                started[-1].send_signal(signal.SIGCONT)
                time.sleep(0.002)
        return findings(data, job)
    finally:
        for process in reversed(started):
            process.kill()
            process.wait()


def main() -> None:
    seeds = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    with tempfile.TemporaryDirectory() as folder:
        data = f"{folder}/data"
        script = Path(folder, "engine", "planted")
        script.parent.mkdir()
        script.write_text(f"#!{sys.executable}\n{HANDICAPPED.read_text()}")
        script.chmod(0o755)
        for weakness in ("white", "late"):
            engine = f"{script},arg={SUMITO},arg={weakness}"
            match = run(data, "match", engine, "default", "--nodes", 150, "--games", 600,
                        "--workers", 1)
            print(f"{weakness}:", *findings(data, match["job"]), sep="\n  ")
        print("slow worker:", *with_a_slow_worker(data), sep="\n  ")
        marked = 0
        for seed in range(1, seeds + 1):
            match = run(data, "match", *EQUALS, "--games", 200, "--seed", seed, "--workers", 2)
            marked += bool(findings(data, match["job"]))
        print(f"equal engines: something is marked in {marked} of {seeds} seeds")


if __name__ == "__main__":
    main()
