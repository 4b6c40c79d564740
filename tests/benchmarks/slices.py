"""Timing two sets of commands to within a percent, on a machine whose speed drifts by more."""

import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from os import close, kill, pidfd_open
from pathlib import Path

# Stopping and starting wakes every thread, which would count against a program that has many.
SLICE_SECONDS = 1.0


def family_of(pid: int) -> list[int]:
    family = [pid]
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            for child in children.read_text().split():
                family += family_of(int(child))
    return family


class Contender:
    """Commands that run together, and are stopped between their slices of time."""

    def __init__(self, commands: Sequence[Sequence[object]]) -> None:
        self.outputs = [tempfile.TemporaryFile("w+") for _ in commands]
        start = time.perf_counter()
        self.processes = [subprocess.Popen([str(word) for word in command], stdout=output,
                                           stderr=subprocess.DEVNULL)
                          for command, output in zip(commands, self.outputs)]
        self.pids = [process.pid for process in self.processes]
        self.first_ends = pidfd_open(self.pids[0])
        self.send(signal.SIGSTOP)
        self.seconds = time.perf_counter() - start

    def send(self, number: int) -> None:
        for pid in self.pids:
            with suppress(ProcessLookupError):
                kill(pid, number)

    def run_slice(self) -> bool:
        """Whether the first command is still running."""
        start = time.perf_counter()
        self.send(signal.SIGCONT)
        select.select([self.first_ends], [], [], SLICE_SECONDS)
        self.send(signal.SIGSTOP)
        self.seconds += time.perf_counter() - start
        # Finding its new processes takes a while, so it is done between slices.
        self.pids = [pid for process in self.processes if process.poll() is None
                     for pid in family_of(process.pid)]
        self.send(signal.SIGSTOP)
        return self.processes[0].returncode is None

    def end(self) -> tuple[float, list[str]]:
        self.send(signal.SIGKILL)
        close(self.first_ends)
        for process, output in zip(self.processes, self.outputs):
            process.wait()
            output.seek(0)
        return self.seconds, [output.read() for output in self.outputs]


def in_slices(*sets: Sequence[Sequence[object]]) -> list[tuple[float, list[str]]]:
    """Each set has the machine in turn, until one ends. Gives each one's seconds and outputs."""
    contenders = [Contender(commands) for commands in sets]
    try:
        while all(contender.run_slice() for contender in contenders):
            pass
    finally:
        results = [contender.end() for contender in contenders]
    return results
