"""Runs the manual's commands, in order and at a fraction of their size."""

import re
import shlex

import pytest
from harness import BINARY, ROOT
from repositories import Repository

# What each of these options is cut down to.
SMALLER = {"--budget": "2s", "--games": "100", "--max-games": "8", "--positions": "3000",
           "--count": "40", "--nodes": "100", "--tc": "0.1+0.002", "--ply": "2-8"}
QUICK = {"train": ["--nodes", "50"], "fit": ["--epochs", "1"], "explore": ["--nodes", "100"],
         "spsa": ["--nodes", "50", "--elo1", "150"], "match": ["--nodes", "100"],
         "tournament": ["--nodes", "50"], "bisect": ["--nodes", "100", "--max-games", "200"],
         "race": ["--nodes", "30", "--games", "100"], "sprt": ["--max-games", "8"],
         "annotate": ["--nodes", "100"], "book compare": ["--nodes", "100"]}


def commands_in(page):
    for block in re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text(), re.DOTALL):
        for command in re.split(r"\n| && ", block):
            if command.startswith("sumito "):
                yield shlex.split(command, comments=True)[1:]


def scaled_down(words):
    words = [SMALLER.get(before, word) for before, word in zip(["", *words], words)]
    extra = QUICK.get(words[0]) or QUICK.get(" ".join(words[:2]), [])
    if words[0] == "tune" and "--extend" not in words:
        extra = QUICK["spsa"]
    if "--tc" in words and "--nodes" in extra:
        extra = extra[2:]
    for option, value in zip(extra[::2], extra[1::2]):
        words += [] if option in words else [option, value]
    return words


def provide_what_the_reader_would_have(sumito):
    for name, engine in [("new", "default"), ("old", "material")]:
        sumito.write(name, f'#!/bin/sh\nexec "{BINARY}" uai {engine}\n').chmod(0o755)
    for number, name in enumerate([*"abcde", *(f"v{i}" for i in range(1, 9))]):
        sumito.run("engine", "add", name, f"material,aspiration={100 + number}")
    terms, parameters = re.findall(r"\n\n```\n(.*?)```", (ROOT / "docs/tuning.md").read_text(),
                                   re.DOTALL)
    sumito.write("terms.csv", terms)
    sumito.write("search.csv", parameters)
    repository = Repository(sumito.folder / "engine")
    for tag, skill in (("v1.0", 95), ("middle", 94), ("patch", 20)):
        repository.engine(tag=tag, skill=skill)
    repository.engine(skill=21)
    sumito.write("old.txt", "x5o/7/7/7/7/7/o5x x 0 1\n")
    sumito.write("settings.json", """{"games": 2, "engines": [{"builtin": "random"},
                                      {"builtin": "mostcaptures"}]}""")


@pytest.mark.parametrize("page", ["README.md", "docs/testing-engines.md", "docs/tuning.md",
                                  "docs/choosing.md", "docs/exploring.md", "docs/games.md",
                                  "docs/cluster.md", "docs/git-engines.md",
                                  "docs/explaining.md", "docs/tables.md", "docs/housekeeping.md"])
def test_every_command_runs(sumito, page):
    provide_what_the_reader_would_have(sumito)
    commands = [scaled_down(words) for words in commands_in(page)]
    assert commands
    for words in commands:
        if words[0] == "coordinator":
            sumito.coordinator("--workers", 1)
        elif words[-1] == "&":
            sumito.start(*words[:-1])
        else:
            decides = words[0] in ("sprt", "bisect", "race") or "--sprt" in words
            done = sumito.run(*words, status=(0, 1, 4) if decides else 0, stdin="uai\nquit\n")
            assert done.stdout or done.stderr, words
            for option, name in zip(words, words[1:]):
                if option in ("--out", "--pgn", "--export", "--csv"):
                    assert (sumito.folder / name).stat().st_size > 0, words
