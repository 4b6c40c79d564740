"""Git repositories of a small engine, made for a test."""

import os
import subprocess

from harness import ROOT

ENGINE = (ROOT / "tests/tools/small_engine.cc").read_text()
WHO = {f"GIT_{role}_{field}": value for role in ("AUTHOR", "COMMITTER")
       for field, value in (("NAME", "test"), ("EMAIL", "test@localhost"))}


def makefile(skill=90, bench=1000):
    return f"$(EXE): engine.cc\n\t$(CXX) -O1 -DSKILL={skill} -DBENCH={bench} -o $@ $<\n"


class Repository:
    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True)
        self.git("init", "--initial-branch", "main")

    def git(self, *arguments):
        return subprocess.run(["git", "-c", "protocol.file.allow=always", *map(str, arguments)],
                              cwd=self.path, env={**os.environ, **WHO}, capture_output=True,
                              text=True, check=True).stdout.strip()

    def commit(self, message, files, tag=None):
        """Returns the hash."""
        for name, text in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_text(text)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", message)
        if tag:
            self.git("tag", tag)
        return self.git("rev-parse", "HEAD")

    def engine(self, message="An engine", tag=None, **options):
        return self.commit(message, {"engine.cc": ENGINE, "Makefile": makefile(**options)}, tag)

    def at(self, ref):
        return f"git:{self.path}@{ref}"
