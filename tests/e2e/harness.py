"""Running the real binary, as a user would."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SUMITO_BUILD", ROOT / "build")).resolve()
BINARY = str(BUILD / "sumito")
PATIENCE = int(os.environ.get("SUMITO_PATIENCE", 240))
CRASHES = (signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGSEGV)


def wait_until(condition, what):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


def children_of(pid):
    found = []
    for task in Path(f"/proc/{pid}/task").glob("*"):
        try:
            found += [int(child) for child in (task / "children").read_text().split()]
        except OSError:
            pass
    return found


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class Child(subprocess.Popen):
    """Remembers whether the test has told it to end."""

    signalled = False

    def send_signal(self, sig):
        self.signalled = self.signalled or sig not in (signal.SIGSTOP, signal.SIGCONT)
        super().send_signal(sig)

    def end(self):
        """Returns what was wrong with how it ended, if anything."""
        # A status that the test has seen is for it to judge, and a faulty worker is meant to fail.
        expected = (self.signalled or self.returncode is not None
                    or Path(self.args[0]).name == "faulty_worker")
        status = self.poll()
        if status is None:
            self.kill()
        self.communicate()
        log = self.log.read_text(errors="replace")
        # Its own children write to the same log.
        crashed = "Sanitizer" in log or "*** SIG" in log or (status and -status in CRASHES)
        if crashed or (status and not expected):
            return f"{self.args} ended with {status}:\n{log[-3000:]}"
        return None


class Sumito:
    """One working folder and its data directory. Whatever it starts ends with the test."""

    def __init__(self, folder):
        self.folder = folder
        self.data = folder / "data"
        self.env = {**os.environ, "SUMITO_DATA": str(self.data),
                    "XDG_CACHE_HOME": str(folder / "cache")}
        self.env.pop("SUMITO_SIMD", None)
        self.processes = []

    def run(self, *arguments, status=0, env=None, stdin=""):
        """`status` is the exit status to expect, or a tuple of them."""
        done = subprocess.run([BINARY, *map(str, arguments)], cwd=self.folder, input=stdin,
                              env={**self.env, **(env or {})}, capture_output=True, text=True,
                              timeout=PATIENCE, check=False)
        expected = status if isinstance(status, tuple) else (status,)
        assert done.returncode in expected, f"{arguments}: {done.returncode}\n{done.stderr}"
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def refuses(self, *arguments, saying):
        """Expects exit status 2, and a message with each of these parts."""
        message = self.run(*arguments, status=2).stderr
        for part in [saying] if isinstance(saying, str) else saying:
            assert part in message, message

    def start(self, *arguments, program=BINARY, env=None, **options):
        """In the background. Its standard error goes to the file `process.log`."""
        log = self.folder / f"process-{len(self.processes)}.log"
        with log.open("w") as errors:
            process = Child([program, *map(str, arguments)], cwd=self.folder,
                            env={**self.env, **(env or {})}, stdin=subprocess.PIPE,
                            stdout=subprocess.PIPE, stderr=errors, text=True, **options)
        process.log = log
        self.processes.append(process)
        return process

    def coordinator(self, *arguments, **options):
        """A standing one, once it listens. It has an `address` and a `dashboard`."""
        process = self.start("coordinator", "--json", *arguments, **options)
        line = process.stdout.readline()
        assert line, process.log.read_text()
        process.address, process.dashboard = (json.loads(line)[k] for k in ("address", "dashboard"))
        return process

    def job(self, number):
        return self.json("jobs", "show", number)

    def wait_for_games(self, number, games=1):
        def counted():
            done = self.run("jobs", "show", number, "--json", status=(0, 2))
            return done.returncode == 0 and json.loads(done.stdout).get("games", 0) >= games
        wait_until(counted, f"{games} games of job {number}")

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def close(self):
        """Fails if a child has crashed, or has failed without the test noticing."""
        faults = [fault for process in reversed(self.processes) if (fault := process.end())]
        assert not faults, "\n".join(faults)
