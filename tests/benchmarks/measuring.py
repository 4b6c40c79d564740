"""What the benchmarks share."""

import json
import os
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

BUILD = Path(os.environ.get("SUMITO_BUILD", Path(__file__).resolve().parents[2] / "build"))
SUMITO = str(BUILD / "sumito")
ONE_CORE = ["taskset", "-c", "0"]


def timed(command: Sequence[object], simd: str = "") -> tuple[float, str]:
    """The seconds that the whole process takes, and its output."""
    start = time.perf_counter()
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True,
                          env={**os.environ, "SUMITO_SIMD": simd}, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{command} failed:\n{done.stderr}")
    return time.perf_counter() - start, done.stdout


@cache
def first_default(binary: str) -> str:
    """What this build calls the first release's `default`."""
    with tempfile.TemporaryDirectory() as data:
        shown = subprocess.run([binary, "engine", "show", "default@1", "--data", data],
                               capture_output=True, check=False)
    return "default@1" if shown.returncode == 0 else "default"


def timed_with_peak(command: Sequence[object]) -> tuple[float, str, float]:
    """As timed(), with the process's peak memory in megabytes. It writes the file `peak`."""
    seconds, output = timed(["time", "-o", "peak", "-f", "%M", *command])
    return seconds, output, int(Path("peak").read_text()) / 1024


def fastest(command: Sequence[object], runs: int, simd: str = "") -> tuple[float, str]:
    return min(timed(command, simd) for _ in range(runs))


def report(*arguments: object, simd: str = "") -> Any:
    return json.loads(timed([SUMITO, *arguments, "--json"], simd)[1])


def start_coordinator(data: str) -> tuple["subprocess.Popen[str]", str]:
    process = subprocess.Popen([SUMITO, "coordinator", "--data", data, "--json", "--log-level",
                                "warning"], stdout=subprocess.PIPE, text=True)
    assert process.stdout is not None
    return process, json.loads(process.stdout.readline())["dashboard"]


def fetch(url: str | urllib.request.Request) -> str:
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as response:
        return str(response.read().decode())


def simd_levels() -> list[str]:
    levels = ["scalar", "avx2", "avx512bw", "avx512"]
    best = report("perft", "--depth", 1)["simd"]
    return levels[:levels.index(best) + 1] if best in levels else ["scalar", best]


def peak_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
