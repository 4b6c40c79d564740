"""A UAI engine for Ataxx whose options have known best values: planted_engine.py.

It plays the best immediate capture, except that it plays at random the more often, the further its
options are from Level 30, Weight 0.7, Careful true and Style solid. Idle does nothing. Style wild
ends the process when it is set, and a Level above 80 does so at the first move.
"""

import random
import sys

OPTIONS = {"Level": "spin default 60 min 0 max 100", "Weight": "string default 0.3",
           "Careful": "check default false", "Idle": "spin default 5 min 0 max 10",
           "Style": "combo default plain var plain var solid var wild",
           "Clear Hash": "button"}
NEAR = [[[t for t in range(49) if max(abs(t // 7 - s // 7), abs(t % 7 - s % 7)) == distance]
         for s in range(49)] for distance in (1, 2)]


def name(cell):
    return f"{'abcdefg'[cell % 7]}{7 - cell // 7}"


def choose(fen, values):
    rows, own = fen.split()[:2]
    cells = "".join("." * int(c) if c.isdigit() else c for c in rows.replace("/", ""))
    moves = []
    for target in (t for t in range(49) if cells[t] == "."):
        around = [cells[t] for t in NEAR[0][target]]
        gain = around.count("o" if own == "x" else "x")
        if own in around:
            moves.append((gain + 1, name(target)))
        else:
            moves += [(gain, name(s) + name(target)) for s in NEAR[1][target] if cells[s] == own]
    errors = (((float(values["Level"]) - 30) / 60) ** 2 + (float(values["Weight"]) - 0.7) ** 2
              + 0.2 * (values["Careful"] != "true") + 0.2 * (values["Style"] != "solid"))
    dice = random.Random(fen)
    dice.shuffle(moves)
    if not moves:
        return "0000"
    return (moves[0] if dice.random() < errors / 2 else max(moves, key=lambda move: move[0]))[1]


def main():
    values = {key: text.split()[2] for key, text in OPTIONS.items() if "default" in text}
    fen = ""
    for line in sys.stdin:
        word, _, rest = line.strip().partition(" ")
        if word == "uai":
            print(*(f"option name {key} type {text}" for key, text in OPTIONS.items()), "uaiok",
                  sep="\n")
        elif word == "setoption":
            key, _, values[key] = rest.removeprefix("name ").partition(" value ")
        elif word == "isready":
            if values["Style"] == "wild":
                sys.exit("too wild")
            print("readyok")
        elif word == "position":
            fen = rest.removeprefix("fen ")
        elif word == "go":
            if float(values["Level"]) > 80:
                sys.exit("too high")
            print("bestmove", choose(fen, values))
        sys.stdout.flush()


main()
