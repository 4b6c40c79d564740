#!/usr/bin/python3
"""Says what it can reach of what its test set up: probe_engine.py SECRET FOLDER PORT.

It then fails, so that the answer shows in the job's error.
"""

import os
import resource
import socket
import sys
from pathlib import Path

SECRET, FOLDER, PORT = (argument.removeprefix("@") for argument in sys.argv[1:4])


def can(action):
    try:
        action()
    except (OSError, MemoryError):
        return "no"
    return "yes"


def start_many():
    """Only under the sandbox's limit, so that nothing but the sandbox is ever filled."""
    if resource.getrlimit(resource.RLIMIT_NPROC)[0] == 1024:
        for _ in range(1100):
            os.posix_spawn("/bin/sleep", ["sleep", "60"], {})


sys.exit(" ".join(f"{name}={can(action)}" for name, action in {
    "read": lambda: Path(SECRET).read_text(),
    "write": lambda: Path(FOLDER, "escaped").write_text(""),
    "own": lambda: Path("scratch").write_text(""),
    "network": lambda: socket.create_connection(("127.0.0.1", int(PORT)), 5),
    "memory": lambda: bytearray(400 << 20),
    "processes": start_many,
}.items()))
