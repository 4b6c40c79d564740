"""Every reader gives the same result for a file however it was saved."""

import gzip
import json
import re
from dataclasses import dataclass

import pytest

PLAY = ("--nodes", 20, "--workers", 1)
POSITIONS = ["x5o/7/7/7/7/6x/o5x o 0 1", "x5o/1x5/7/7/7/7/o5x o 0 1", "x5o/7/x6/7/7/7/o5x o 0 1"]
TITLE = "Données d'été"


@dataclass
class Reader:
    """`{name}` in the text is someone's name, and FILE in the command is the file."""
    text: str
    command: tuple
    keys: tuple
    separator: str = ""
    comment: str = "# a note"


def pgn(first, second, result):
    return f'[Event "e"]\n[Black "{first}"]\n[White "{second}"]\n[Result "{result}"]\n\n' \
           f"1. g2 a2 2. g2e3 {result}\n\n"


GAMES = pgn("{name}", "b", "1-0") * 2 + pgn("b", "{name}", "1-0") + pgn("b", "{name}", "1/2-1/2")
READERS = {
    "book": Reader("\n".join(POSITIONS) + "\n",
                   ("match", "material", "greedy", "--games", 6, "--book", "FILE", *PLAY),
                   ("digest",)),
    "book of games": Reader("1. g2 a2\n1. f2 b2\n",
                            ("match", "material", "greedy", "--games", 4, "--book", "FILE", *PLAY),
                            ("digest",)),
    "replayed PGN": Reader(GAMES, ("replay", "FILE"), ("games",), comment="; a note"),
    "rated PGN": Reader(GAMES, ("ratings", "FILE"), ("players",), comment="; a note"),
    "move list": Reader("g2 a2 g2e3\n1. f2 b2 1-0\n", ("replay", "FILE"), ("games",)),
    "training text": Reader(
        "".join(f"{POSITIONS[i % 3]} | {7 * i - 90} | {i * i % 5 % 3 / 2}\n" for i in range(30)),
        ("fit", "FILE", "--model", "features", "--score-weight", 0.5), ("loss", "positions"), "|"),
    "terms": Reader(
        "result,{name},b\n" + "".join(f"{i * i % 5 % 3 / 2},{i % 7 / 4},{i % 3}\n"
                                      for i in range(60)),
        ("fit", "FILE", "--model", "linear"), ("weights",), ","),
    "SPSA list": Reader("rfp_margin,70,0,200,20.5,0.02\nlmp_base,int,3,1,20,1.5,0.02\n",
                        ("spsa", "material", "--params", "FILE", "--games", 8, *PLAY),
                        ("digest", "params"), ","),
    "cuteataxx settings": Reader(
        json.dumps({"games": 4, "concurrency": 1, "timecontrol": {"depth": 1}, "engines": [
            {"name": "{name}", "builtin": "mostcaptures"}, {"name": "b", "builtin": "random"}]},
            indent=2), ("tournament", "--cuteataxx", "FILE"), ("digest", "players")),
    "config": Reader("game =\xa0hexxagon\n[sprt]\nelo1 = 20.5\nmax-games = 4\n"
                     "elo-model = logistic\n",
                     ("sprt", "material", "greedy", "--config", "FILE", *PLAY),
                     ("digest", "llr"), ";"),
}


def with_decimal_commas(text, reader):
    return re.sub(r"(\d)\.(\d)", r"\1,\2", text.replace(reader.separator, ";"))


def forms_of(reader, text):
    yield "a byte-order mark", text.encode("utf-8-sig")
    yield "UTF-16", text.encode("utf-16")
    yield "big-endian, CRLF", ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-be")
    yield "CRLF", text.replace("\n", "\r\n")
    yield "blank lines", "\n" + text.replace("\n", "\n\n")
    yield "stray spaces", " " + text.replace("\n", " \t\n  ")
    yield "upper case", text.upper()
    yield "a comment", f"{reader.comment}\n{text}"
    yield "a title", f"{TITLE}\n\n{text}"
    yield "a code fence", f"```text\n{text}\n```\n"
    yield "no-break spaces", text.replace(" ", "\xa0")
    yield "gzip", gzip.compress(text.encode("utf-16"))
    if reader.separator:
        yield "semicolons and decimal commas", with_decimal_commas(text, reader)


@pytest.mark.parametrize("kind", READERS)
def test_every_form_reads_like_the_clean_file(sumito, kind):
    reader = READERS[kind]

    def essence(report):
        return json.dumps([report[key] for key in reader.keys], ensure_ascii=False).lower()

    def read(content):
        command = [sumito.write("file", content) if word == "FILE" else word
                   for word in reader.command]
        done = sumito.run(*command, "--json", status=(0, 4))
        return essence(json.loads(done.stdout)), done.stdout + done.stderr

    clean = reader.text.replace("{name}", "имя名前")
    expected, said = read(clean)
    assert "skipped" not in said.replace("skipped_rows", "")
    if "{name}" in reader.text and kind != "replayed PGN":
        assert "имя名前" in expected
    for form, content in forms_of(reader, clean):
        result, said = read(content)
        assert result == expected, form
        assert bool(re.search(r"file:1: skipped (the|a) title", said)) == (form == "a title"), form
    piped = ["/dev/stdin" if word == "FILE" else word for word in reader.command]
    assert essence(sumito.json(*piped, status=(0, 4), stdin=clean)) == expected, "a pipe"
    assert not list(sumito.data.glob("piped*"))


def test_what_is_ambiguous_is_refused_with_its_cause(sumito):
    match = ("sprt", "greedy", "random", "--config")
    sumito.refuses(*match, sumito.write("a", "elo1 = 1,000\n"), saying=["--elo1", "1,000"])
    sumito.refuses(*match, sumito.write("b", "game abalone\n"), saying="b:1: expected name = value")
    sumito.refuses("fit", sumito.write("c", "result,a\n1,0.5\n0,1,5\n"), "--model", "linear",
                   saying="c:3: the row has 3 values")
    sumito.refuses("fit", sumito.write("d", "result,a\n1,2\n#DIV/0!,1\n"), "--model", "linear",
                   saying="d:3: the result is '#DIV/0!'")
    sumito.refuses("fit", sumito.write("e", "x5o/7/7/7/7/7/o5x x;5;1\n#REF!;5;1\n"), saying="e:2:")
    sumito.run("selfplay", "greedy", "--games", 2, "--out", "g.data")
    sumito.refuses("fit", "g.data", "--model", "linear", saying="not a table of terms")


def test_settings_past_their_limits_are_refused(sumito):
    for text, cause in [("[" + "{}," * 300_000 + "{}]", "limit of 10000 keys and values"),
                        ("[" * 5000 + "]" * 5000, "at most 16 deep")]:
        settings = sumito.write("settings.json", '{"engines": ' + text + "}")
        sumito.refuses("tournament", "--cuteataxx", settings, saying=cause)
    large = sumito.write("large", "# a note\n" * 120_000)
    for command in (("perft", "--config"), ("tournament", "--cuteataxx"),
                    ("spsa", "material", "--games", 2, "--params")):
        sumito.refuses(*command, large, saying="larger than the limit")


def test_training_text_may_have_its_columns_reversed_or_remarks_after_them(sumito):
    def summary(row):
        rows = [row.format(fen, 9 * i - 9, i / 2) for i, fen in enumerate(POSITIONS)]
        return sumito.json("data", "summary", sumito.write("t", "\n".join(rows)))

    for row in ("{2} | {1} | {0}", "{} | {} | {} | checked", "{} | 0000 | {} | {} | a | b"):
        assert summary(row) == summary("{} | {} | {}"), row
    sumito.refuses("data", "summary", sumito.write("t", f"{POSITIONS[0]} | g2 | 1 | n/a"),
                   saying="the result is 'n/a'")


def test_a_config_value_stays_whole(sumito):
    sumito.write("c", "title = 'Run #3, a  b' # note\nmatch.games = 2\n[match]\npgn = a#b.pgn\n")
    assert sumito.json("match", "greedy", "random", "--config", "c")["games"] == 2
    assert '[Event "Run #3, a  b"]' in (sumito.folder / "a#b.pgn").read_text()


def test_an_empty_value_is_not_taken_for_none(sumito):
    for flag in ("--book", "--pgn", "--fen", "--layout", "--game", "--join", "--data"):
        sumito.refuses("match", "greedy", "random", flag, "", saying=[flag, "is empty"])
    sumito.refuses("match", "greedy", "random", "--config", sumito.write("c", "book =\n"),
                   saying="is empty")


def fit_terms(sumito, header, row):
    rows = [row.format(game=i // 4, result=i * i % 5 % 3 / 2, a=i % 7, b=i % 3) for i in range(400)]
    done = sumito.run("fit", sumito.write("t.csv", "\n".join([header, *rows])), "--model", "linear",
                      "--json")
    report = json.loads(done.stdout)
    return (report["weights"], report["validation_loss"]), done.stdout + done.stderr


def test_a_table_may_have_text_columns_and_a_row_of_units(sumito):
    plain, _ = fit_terms(sumito, 'result,"a ""x""",b', "{result},{a},{b}")
    assert plain[0][0]["name"] == 'a "x"'
    dressed, said = fit_terms(
        sumito, 'fen,who,date,result,"a ""x""",b,note\n,,,-,stones,moves,',
        '7/7/x6 x 0 1,Ann,2020-01-01,{result},{a},{b},"two\nlines, ""ok"""')
    assert dressed == plain
    assert "t.csv:2: skipped the row of units" in said
    assert all(f"skipped the column '{name}'" in said for name in ("fen", "who", "date", "note"))
    sumito.refuses("fit", sumito.write("u", "result,a,b\n1,n/a,1\n0,2,1\n1,3,2\n"), "--model",
                   "linear", saying="u:2: 'a' is 'n/a'")


def test_the_held_out_games_do_not_depend_on_how_labels_are_spelt(sumito):
    fits = [fit_terms(sumito, "game,result,a,b", label + ",{result},{a},{b}")[0]
            for label in ("{game}", "{game}.0", "{game:03}", "{game:e}")]
    assert fits[1:] == fits[:-1]
