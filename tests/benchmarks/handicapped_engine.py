"""Sumito's engine with a planted weakness: handicapped_engine.py SUMITO white|late.

It searches a fifth of the nodes as White, or once 36 cells are full.
"""

import subprocess
import sys


def main() -> None:
    engine = subprocess.Popen([sys.argv[1], "uai"], stdin=subprocess.PIPE, text=True, bufsize=1)
    assert engine.stdin is not None
    weak = False
    for line in sys.stdin:
        words = line.split()
        if words[:2] == ["position", "fen"]:
            stones = sum(cell in "xo" for cell in words[2])
            weak = words[3] == "o" if sys.argv[2] == "white" else stones >= 36
        if words[:2] == ["go", "nodes"] and weak:
            line = f"go nodes {int(words[2]) // 5}\n"
        engine.stdin.write(line)


main()
