"""Games and positions that people and other programs made, in the forms that they use."""

import struct

# From the Belgian daisy: games on the MiGs server, and Mind Sports Olympiad finals.
HUMAN_ABALONE_GAMES = [
    ("abapro", "1SSS1/1SSS2/1S5/1s6/9/1Ssss3/1SSS3/SSSss1/3ss 6 0 w 0 14", """
        a1b2 g4g5 a2b3 h4g4 h9h8 g4g5 i9h8 f6f5 g9g8 f5f4 g8g7 f4f3 g7g6 i5i6 g6h6 b6c7 h8h7
        c5c7d5 g5g4 d5d7e6 h7h6 e6e8d5 h4h5 d7d6 g3g4 d6d5 g5h6"""),
    ("abapro", "5/3SSs/2ssSsS/3sss2/4s4/8/1S3SS/3SSS/2S1S 6 2 w 0 17", """
        a1b2 i5h5 a2b3 i6h6 c2c3 h5g5 c3c4 g6h6 i8h7 i6h6 i9h9 h4g4 d4d5 h6g6 c4c5 a4b4 d5d6
        g5f5 e6d6 c4d5 d6c5 f4f5 c7b6 d5e6 b6c7 a3a2 b1c2 a2a3 b2b3 g4g5 c5b4 e6f7 b3b4"""),
    ("abapro", "3S1/4SS/2s1ss1/3sss2/6sS1/6s1/3S3/S1SSSS/3SS 6 2 w 0 17", """
        a1b2 i5h5 a2b3 i6h6 c2c3 h5g5 c3c4 h6g6 i9h9 h4g4 g7g9f7 g4g5 f7f9e6 c7d7 e6e7d5 e5e4
        d6c5 b6c7 c4c5 e4f5 b2b3 a5b6 c5c6 f4f5 d8c7 h7g7 c7b6 a3a4 c6b5 g6f6 d4d5c4 e6f7 c5b5"""),
    ("abapro", "1s2S/s2S2/sS5/5SSS/3s1SSs1/3ssS2/2s1SSS/2S1S1/5 6 0 w 0 18", """
        a1b2 a5b5 a2b3 h6g6 i8h7 a4b5 g8g7 f5f4 g7g6 i5h5 c2c3 b6c6 c3c4 h5g5 b1b2 f5f4 b2b3
        b6c7 c4c5 d8e8 h8h9g7 f3f4e3 b4c5 e3e4 g6g8f5 g5f4 c5d6 e5d5 c7c6 c4c3 f5f6 f4e4 f6f7
        d7c7 c4c5"""),
    ("playstrategy", "s3S/4s1/1ssSSSs/ssSSS1S1/2SSSSSs1/3sss2/5s1/6/3s1 1 1 w 14 24", """
        a1d4 i5f5 a2c4 i6g6 g8f6 a5d5 b2e5 c5d7 b3e6 g5f3 d5g5 d6e8 h7g9 h4i5 g8d5 b4c7 c4e4
        d5d6 f7d5 c6d8 b1d3 c5f8 g9g8 d7f7 d3h7 d8f9 c3d2 h5h8 g8g4 f4h4 d5g8 f8i8 e4i8 i8f8
        g5g9 f9d8 h7d7 d8d5 f5f9 f9c6 d4e2 h4f4 e4f5 d7d4 e2e4 h6g5 f7f2"""),
    ("playstrategy", "4S/4ss/2sS1s1/5sss/3SSSSss/2ssSs2/4S2/6/3ss 0 6 b 0 44", """
        a1d4 i5f5 a2c4 c6d5 b3e6 h5e5 b2f6 i6g6 g7f8 g6e4 c2c5 h4h5 c3g7 g5f3 c5g5 h6g6 f7e7
        b6c5 d4d7 c6c3 f8a3 b4d4 d6d3 e6f7 e7e6 f4e2 e6b3 h5f4 f6f3 e2e6 c3f6 f3e2 f5g5 a3c3
        g5d2 b3f3 c5d6 e2e7 f3f5 d2g5 d5g8 e3h6 i8f8 g5g9 h6g5 e5i9 g5e5 c3e3 f5d5 h8c3 c3c5
        e3e8 c5f5 f8h8 d5g5 h8c3 g9f8 e4e9 e9f9 g7b2 f5e4 d7g7 h9h8 e6e9 b1b3 f4f5 b2b4 f5f9
        b3d5 g8e6 c3c5 g4g8 b4g9 e5i9 i9h9 g6c6 c6b5 f6f9 h7g6 g9e9 b5e5 g7h7 h9i9 e6h9 c4e6
        h7h9"""),
    ("playstrategy", "5/2S1S1/2s1ss1/5s2/1sS2Ss2/3SSS2/2s1s2/1Ssss1/1s1s1 1 6 b 0 51", """
        a1d4 i5f5 a2c4 i6g6 i9g9 h5e5 b3d5 b6d6 g9f6 c6e6 c2c6 b5d7 f8f4 h4e4 b1b3 a4b6 d4a4
        d7d4 b4e7 b6d7 f7f3 c7f7 f6f2 h6e3 b2f6 g4b4 b3b6 b6c7 b4f8 f4b4 h7g9 f8f4 g9g4 e4h7
        e3h6 f2e2 g5e3 c4e4 g8g5 d4d3 d6c6 f7f2 c5c7 f6f2 g6f7 d7d6 i8g6 a4a3 c3d4 f4f2 g6h8
        d5g8 g8g6 f2f4 b5c4 g5d5 d4d7 e4c3 c7b5 h6g5 b6b4 g4e4 d6d3 d3h7 b4b3 e4e8 b3g8 d7i7
        c4h9 f3f8 b5d6 f4f9 f9d7 h9c4 d5b4 g6b6 f8d8 f6b6 d8d5 e7i7 i7h6 f5b5 b5b3 h7e7 e8b5
        c3c4 b6f6 f6c3 c6f6 d4a4 d7d4 e5b2 d6d3 a3d6 f6c6 d3a3 a4a2 c4a2 a3a4 c6a4"""),
]

# Played under cuteataxx, with blocked cells, passes and a start by the second player.
CUTEATAXX_GAMES = [
    ("x5o/7/7/7/7/6x/oo3xx o 0 2", "1-0",
     "xxxxxxx/oxxxxxx/ooxxxoo/ooxxooo/xxxoooo/xxooxxx/xxooxxx o 0 34", """
        a2 f3 b2 g4 b2d2 e1 c2 d1 c1 e2 b2 g4f6 c3 d3 c1e3 f2 d3c1 d3 a1b3 g3 d4 e4 c4 d5 d3e5
        d3 f4 c4d6 g3f5 g3 g4 c3a1 c3 a3 g6 e6 g5 d6f7 c4 b4 c5 a7b5 c6 d6 b6 c7 a4 a5 c5d7 e7
        c7c5 a5c7 a3a5 c7a6 c5b7 c5 a6c7 a6 c7a7 a3 a7c7 a5a7 c7a5 c7"""),
    ("x5o/7/7/7/7/7/o5x x 0 1", "0-1",
     "7/2o4/2oo3/7/7/oo5/oo5 x 4 6", """
        a7c6 a2 g1f3 b1 f3d5 b2 c6a6 g7e6 a6c6 e6c5"""),
    ("x5o/7/3-3/2-1-2/3-3/7/o5x x 0 1", "0-1",
     "6o/2oo3/3-3/2-1-2/3-3/oooo3/ooo4 x 2 8", """
        a7c6 a2 g1f3 b1 f3d2 c2 c6a6 b2 a6c6 c1 c6a6 f7 a6c6 f7d6"""),
    ("x-1-1-o/-1-1-1-/1-1-1-1/-1-1-1-/1-1-1-1/-1-1-1-/o-1-1-x x 0 1", "0-1",
     "1-o-1-o/-1-o-o-/1-1-o-1/-1-1-1-/1-1-o-1/-1-1-o-/o-1-1-1 x 0 5", """
        g1e3 f6 d4 e5 a7a5 d4f2 a5c7 d6"""),
    ("x5o/7/3-3/2-1-2/3-3/7/o5x x 0 1", "1-0",
     "xxxxxxx/xxxxxxx/xxx-xxx/xo-x-xx/xxx-xxx/xxxxxxx/xxxxxoo o 0 37", """
        a6 b2 b7 c1 b6 f6 a5 g5 f2 c2 f2d1 c3 d2 b1 c3a2 e7 d2f4 c2b4 g5f7 b4c6 b5 c7 c2 b7c5
        b7 c5b3 a5a3 c3 d2 c5 a3a5 c5e3 g5 e3f1 e1 c6a4 a2b4 g1e3 e1f3 d2d4 f3d2 a3 a2 d4f3 g4
        e3g3 f5 f3d4 c7e5 b4d6 b4 f2 e6 f1f3 g6 g4e3 e2 g3e1 e3f1 c5 c6 g3 g4 d1e3 d1 e3g2 e3
        g3g1 g3 0000 c7 0000 d7"""),
]

# Written by Sanctaphraxx: the fields of bullet's AtaxxBoard, and the same as training text.
BULLET_POSITIONS = [
    ((0x1000000000, 0x408002181, 0x0, 517, 1, 0, 6, 0),
     "7/1x5/6o/6o/7/oo4o/o6 x 0 6 | 517 | 0.5"),
    ((0x408002181, 0x101000000000, 0x0, -368, 1, 1, 6, 0),
     "2x4/1x5/6o/6o/7/oo4o/o6 o 0 6 | 368 | 0.5"),
    ((0x101000000000, 0xa002181, 0x0, 316, 1, 0, 7, 1),
     "2x4/1x5/7/4o1o/7/oo4o/o6 x 1 7 | 316 | 0.5"),
    ((0x3062c8000000, 0x8101e1a060, 0x0, -16, 1, 1, 36, 9),
     "2oo3/2oox2/2ooxo1/xxxx2o/1xx4/6x/5xx o 9 36 | 16 | 0.5"),
    ((0x81000002c48, 0x346ac2830200, 0x0, -35, 1, 1, 38, 11),
     "xoxx3/xoxx3/2xx1x1/2x1x2/2xx3/2xoo1o/3o2o o 11 38 | 35 | 0.5"),
    ((0x3d70f48, 0x2dddf4200000, 0x0, -10, 1, 0, 46, 2),
     "oo1o3/oo1ooo1/ooooo1o/oxxxxo1/2xxx1x/1xxxx2/3x2x x 2 46 | -10 | 0.5"),
    ((0x800200000, 0x1000e384, 0x0, -169, 1, 1, 9, 0),
     "7/o6/x6/o6/xx5/xxx3x/2x4 o 0 9 | 169 | 0.5"),
]


def test_human_abalone_games_survive_every_notation(sumito):
    for notation in ("abapro", "playstrategy"):
        chosen = [(fen, moves) for spelt, fen, moves in HUMAN_ABALONE_GAMES if spelt == notation]
        source = sumito.write("games.txt", "\n".join(" ".join(m.split()) for _, m in chosen))
        for step, target in enumerate(("nacre", "playstrategy", "abapro", "abapro")):
            games = sumito.json("replay", source, "--game", "abalone", "--layout", "belgian-daisy",
                                "--notation", notation, "--pgn", f"{step}.pgn",
                                "--to-notation", target)["games"]
            assert [game["fen"] for game in games] == [fen for fen, _ in chosen]
            source = f"{step}.pgn"


def as_cuteataxx_writes(start, result, final, moves, with_winner):
    """The engine `strong` wins every game."""
    black, white = ("strong", "weak") if result == "1-0" else ("weak", "strong")
    tags = {"Event": "test", "Site": "CuteAtaxx", "Date": "2026-01-01 00:00:00", "Round": 1,
            "Black": black, "White": white, "Result": result, "FEN": start, "FinalFEN": final,
            **({"Winner": "strong"} if with_winner else {}), "Loser": "weak",
            "PlyCount": len(moves.split())}
    skipped = int(start.split()[1] == "o")
    text = "1... " * skipped
    for ply, move in enumerate(moves.split(), skipped):
        text += f"{ply // 2 + 1}. " * (ply % 2 == 0) + f"{move} {{ movetime 1 }} "
    header = "".join(f'[{tag} "{value}"]\n' for tag, value in tags.items())
    return f"{header}\n{text}{result}\n\n\n"


def test_cuteataxx_records_are_read_the_right_way_up(sumito):
    for with_winner in (True, False):
        games = [as_cuteataxx_writes(*game, with_winner) for game in CUTEATAXX_GAMES]
        sumito.write("g.pgn", "".join(games))
        replayed = sumito.json("replay", "g.pgn")["games"]
        assert [game["fen"] for game in replayed] == [game[2] for game in CUTEATAXX_GAMES]
        best = sumito.json("ratings", "g.pgn")["players"][0]
        assert (best["name"], best["points"]) == ("strong", len(CUTEATAXX_GAMES))


def test_bullet_data_survives_byte_for_byte(sumito):
    original = b"".join(struct.pack("<QQQhBBHBx", *fields) for fields, _ in BULLET_POSITIONS)
    sumito.write("a.bullet.bin", original)
    for source, target in [("a.bullet.bin", "a.data"), ("a.data", "b.txt"), ("b.txt", "c.bullet")]:
        sumito.run("data", "convert", source, "--out", target)
    assert (sumito.folder / "b.txt").read_text().splitlines() == [t for _, t in BULLET_POSITIONS]
    assert (sumito.folder / "c.bullet").read_bytes() == original
