"""Game records as other programs and archives write them."""

import re

BELGIAN_AFTER = "1s1SS/sssSSS/1ss1SS1/3s4/9/3S4/1SS1ss1/SSSsss/1S1ss 0 0 b 2 2"


def record(moves="", **tags):
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{moves}\n\n"


def apgn(moves="1. a1b2 i5h5", result="1-0", **tags):
    tags = {"Black": "Zoé", "White": "Yann", "Variant": "belgian", "Result": result,
            "Notation": "Aba-Pro", "Termination": "Au temps", **tags}
    return record(f"{moves} {result}", **tags)


def final_positions(sumito, text, *options):
    return [g["fen"] for g in sumito.json("replay", sumito.write("g", text), *options)["games"]]


def test_apgn_names_a_layout_and_a_notation(sumito):
    games = apgn() + apgn("1. a1d4 i5f5", Notation="Nacre")
    assert final_positions(sumito, games) == [BELGIAN_AFTER] * 2
    names = ("standard belgian german_daisy dutch_daisy swiss_daisy alien alliances atomouche "
             "centrifugeuse corners domination duel fujiyama snakes_variant star the_wall").split()
    starts = final_positions(sumito, "".join(apgn("", Variant=name) for name in names))
    assert len(set(starts)) == len(names) and all(s.count("S") == s.count("s") for s in starts)


def test_a_position_comes_before_flags_and_flags_before_the_variant(sumito):
    study = apgn("1... e7e6", "*", Position="5/6/7/8/bbw3ww1/8/7/6/5-2b5w w", Variant="custom")
    for options in ((), ("--layout", "standard")):
        assert final_positions(sumito, study, *options) == ["5/6/7/8/SSs2s1s1/8/7/6/5 5 2 b 1 2"]
    for variant in ("standard", "accelium"):
        for options in (("--layout", "belgian-daisy"), ("--game", "abalone", "--layout=belgian")):
            assert final_positions(sumito, apgn(Variant=variant), *options) == [BELGIAN_AFTER]
    mislabelled = record("1. h2 *", Variant="ataxx") + record("1. h2 *", Variant="infection")
    assert len(final_positions(sumito, mislabelled, "--game", "ataxx8")) == 2


def test_a_bad_game_is_named_and_the_others_are_read(sumito):
    sumito.write("g", apgn(Variant="custom") + apgn(Result="0-1") + apgn() + apgn(Result="*"))
    done = sumito.run("replay", "g", status=2)
    assert "g:1: game 1: the layout 'custom' needs a Position" in done.stderr
    assert "g:10: game 2: the Result tag and the result after the moves disagree" in done.stderr
    assert "3 of the 4 games" in done.stderr and "Game 3: 2 plies, 1-0" in done.stdout
    assert "2 games left out: the Result tag" in sumito.run("ratings", "g").stdout


def points(sumito, text, *options):
    report = sumito.json("ratings", sumito.write("g", text), *options)
    return {p["name"]: p["points"] for p in report["players"]}, report.get("warnings")


def test_ratings_know_who_moved_first_or_say_that_they_do_not(sumito):
    results = ("1-0", "1-0", "0-1")
    for variant in ("belgian", "standard", "the_clearing"):
        games = "".join(apgn(result=result, Variant=variant) for result in results)
        assert points(sumito, games) == ({"Zoé": 2, "Yann": 1}, None)

    def games(moves, **tags):
        return "".join(record(moves, Black="b", White="w", Result=r, **tags) for r in results)

    white_first = {"w": 2, "b": 1}
    assert points(sumito, games("1. e4 Nf6", Variant="Standard")) == (white_first, None)
    fairy = games("1. P@g2", Variant="ataxx", FEN="P5p/7/7/7/7/7/p5P w - - 0 1")
    assert points(sumito, fairy) == (white_first, None)
    scores, warnings = points(sumito, games(""))
    assert scores == white_first and "3 games do not say who moved first" in warnings[0]
    assert "warning: g: 3 games" in sumito.run("ratings", "g").stderr
    assert points(sumito, games(""), "--first-player", "black") == ({"b": 2, "w": 1}, None)


def test_replay_keeps_the_tags_that_it_converts(sumito):
    sumito.write("g", apgn(Site="Lyon", BlackElo="1900", Source='a \\"b\\"')
                 + record("1. g2 1-0", White="w", Black="b", FirstPlayer="White", WhiteElo="7"))
    sumito.run("replay", "g", "--pgn", "once.pgn")
    written = (sumito.folder / "once.pgn").read_text()
    for tag in ('Site "Lyon"', 'BlackElo "1900"', 'Termination "Au temps"', 'Source "a \\"b\\""',
                'Winner "Zoé"', 'Black "w"', 'BlackElo "7"'):
        assert f"[{tag}]" in written
    sumito.run("match", "greedy", "random", "--game", "abalone3", "--games", 3, "--pgn", "own.pgn")
    for name in ("once.pgn", "own.pgn"):
        sumito.run("replay", name, "--pgn", "again.pgn")
        before, after = (re.findall(r"^\[.*", (sumito.folder / file).read_text(), re.M)
                         for file in (name, "again.pgn"))
        assert sorted(before) == sorted(after)


def test_a_books_moves_begin_the_record_and_do_not_change_the_game(sumito):
    play = ("match", "material", "greedy", "--games", 2, "--nodes", 20, "--book")
    sumito.write("games", "1. g2 a2 2. g3 a3 3. z9 *\n")
    cut = sumito.json(*play, "games", "--book-plies", 3, "--pgn", "g.pgn")
    plain = sumito.json(*play, sumito.write("fen", "x5o/7/7/7/6x/o5x/o5x o 0 2"), "--pgn", "f.pgn")
    assert cut["digest"] == plain["digest"]
    written = (sumito.folder / "g.pgn").read_text()
    assert written.count("1. g2 {book} a2 {book} 2. g3 {book} ") == 2
    whole, rest = (sumito.json("replay", name)["games"] for name in ("g.pgn", "f.pgn"))
    assert [(g["fen"], g["plies"] - 3) for g in whole] == [(g["fen"], g["plies"]) for g in rest]
    sumito.refuses("match", "greedy", "random", "--book-plies", 3, saying="needs --book")
