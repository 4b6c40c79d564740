"""A scripted UAI engine for Ataxx: fake_engine.py BEHAVIOUR [FILE].

It plays the first legal move that it finds. Each misbehaviour strikes on its first move of a game.
"""

import os
import subprocess
import sys
import time

BEHAVIOUR = sys.argv[1]


def choose(fen):
    rows, mover = fen.split()[:2]
    cells = {}
    for rank, row in enumerate(reversed(rows.split("/"))):
        expanded = "".join("." * int(c) if c.isdigit() else c for c in row)
        cells.update({(file, rank): c for file, c in enumerate(expanded)})
    for distance in (1, 2):
        for source in (cell for cell, c in cells.items() if c == mover):
            for target in (cell for cell, c in cells.items() if c == "."):
                if max(abs(source[0] - target[0]), abs(source[1] - target[1])) == distance:
                    return "".join(f"{'abcdefg'[f]}{r + 1}" for f, r in (source, target))
    return "pass"


def misbehave():
    if BEHAVIOUR == "exit":
        sys.exit("something broke")
    if BEHAVIOUR in ("hang", "family"):
        time.sleep(600)
    if BEHAVIOUR == "once" and os.path.getsize(sys.argv[2]) == 0:
        with open(sys.argv[2], "w") as pid:
            print(os.getpid(), file=pid)
        time.sleep(600)
    while BEHAVIOUR == "flood":
        print("info string " + "x" * 10000)
    return "z9" if BEHAVIOUR == "illegal" else None


def info_lines():
    if BEHAVIOUR == "chatty":
        return ("info\tdepth 1  multipv 1 score\tcp 12\ninfo multipv 2 score cp -70\n"
                "info depth 2 score cp 500 lowerbound\ninfo string score 9\n")
    return "" if BEHAVIOUR == "silent" else "info score 5\r\n"


def main():
    if BEHAVIOUR == "broken":
        sys.exit("cannot find my network")
    if BEHAVIOUR == "family":
        child = subprocess.Popen(["sleep", "600"], start_new_session=True)
        with open(sys.argv[2], "a") as pids:
            print(os.getpid(), child.pid, file=pids)
    if BEHAVIOUR == "needy":
        open("book.dat").close()
    fen, moves, ready = "", 0, False
    for line in sys.stdin:
        word, _, rest = line.strip().partition(" ")
        if word == "uai" and BEHAVIOUR == "uci":
            print("Unknown command: uai")
        elif word == "uci":
            print(f"option name UCI_Variant type combo default chess var {sys.argv[2]}\nuciok")
        elif word == "uai":
            print("A banner\nid name Fake\noption name hash type spin default 1 min 1 max 9\n"
                  "option name Mood type combo default Calm var Calm var All In\nuaiok")
        elif word == "quit" and BEHAVIOUR == "polite":
            print("Saving my table", flush=True)
            with open(sys.argv[2], "a") as saved:
                print("saved", file=saved)
        elif word == "isready":
            ready = True
            print("readyok")
        elif word == "setoption" and ready:
            sys.exit("too late for options")
        elif word == "uainewgame":
            moves = 0
        elif word == "position":
            fen = rest.removeprefix("fen ")
            if BEHAVIOUR == "uci":
                fen = fen.translate(str.maketrans("Ppwb", "xoxo"))
        elif word == "go":
            moves += 1
            print(f"{info_lines()}bestmove {(moves == 1 and misbehave()) or choose(fen)}\r")
        sys.stdout.flush()


main()
