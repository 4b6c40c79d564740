"""Every game through the commands, and the commands that need no coordinator."""

import pytest

GAMES = ["ataxx", "ataxx8", "dominate", "hexxagon", "abalone", "abalone3", "abalone4", "abalone5",
         "abalone6"]


@pytest.mark.parametrize("game", GAMES)
def test_plays_records_and_fits(sumito, game):
    common = ("--game", game, "--nodes", 100)
    played = sumito.json("selfplay", "default", *common, "--games", 30, "--out", "g.data")
    for model in ("patterns", "features"):
        fit = sumito.json("fit", "g.data", "--game", game, "--model", model, "--out", "w",
                          "--regularization", 1000)
        assert fit["positions"] == played["positions"] and fit["loss"] < 0.7
    assert len(fit["weights"]) >= 24
    match = sumito.json("match", "./w", "greedy", *common, "--games", 4, "--pgn", "g.pgn")
    replayed = sumito.json("replay", "g.pgn")["games"]
    assert len(replayed) == match["games"] and {g["game"] for g in replayed} == {game}


def test_lists_the_games(sumito):
    assert [game["name"] for game in sumito.json("games")["games"]] == GAMES


def test_replay_reports_a_bad_move_and_reads_on(sumito):
    sumito.write("games.txt", "g2 a2\ng2 a2 d4\n1. f1 b1 *\n")
    done = sumito.run("replay", "games.txt", "--boards", status=2)
    assert "games.txt:2: game 2: move 2 (ply 3): 'd4' is illegal" in done.stderr
    assert "Game 1:" in done.stdout and "Game 3:" in done.stdout and "a b c d" in done.stdout


def test_a_person_can_play(sumito):
    typed = "moves\nhint\nz9\ng2\nundo\nf1\nresign\n"
    shown = sumito.run("play", "greedy", "--tc", "600", "--pgn", "g.pgn", stdin=typed).stdout
    assert all(part in shown for part in ("Hint: ", "'z9' is not a move", "9:5", "You lose"))
    assert "1. f1 " in (sumito.folder / "g.pgn").read_text()


def test_uai_answers_while_it_searches(sumito):
    engine = sumito.start("uai")

    def ask(lines, answer):
        engine.stdin.write(lines + "\n")
        engine.stdin.flush()
        heard = [engine.stdout.readline()]
        while not heard[-1].startswith(answer):
            assert heard[-1], "the engine exited"
            heard.append(engine.stdout.readline())
        return "".join(heard)

    assert "UAI_Variant" in ask("uai", "uaiok")
    searching = ask("position startpos moves g2\ngo infinite\nisready", "readyok")
    assert "bestmove" not in searching
    ask("stop", "bestmove")
    found = ask("setoption name UAI_Variant value abalone\n"
                "position fen s4/6/7/8/6SSs/8/7/6/5 5 0 b 0 1\ngo depth 3", "bestmove")
    assert "score mate 1" in found and "bestmove e7e8*" in found


def test_options_come_from_a_config_file(sumito):
    sumito.write("sumito.toml", '\ufeff# Mine\r\ngame = "dominate"\r\n[perft]\r\nDepth = 2\r\n')
    assert sumito.json("perft", "--config", "sumito.toml")["nodes"] == 100
    assert sumito.json("perft", "--config", "sumito.toml", "--depth", 1)["nodes"] == 10
    sumito.write("bad.toml", "\nhaste = 1\n")
    sumito.refuses("perft", "--config", "bad.toml", saying="bad.toml:2")


def test_every_command_has_an_example(sumito):
    listing = sumito.run("--help").stdout.split("Commands:")[1].split("Example:")[0]
    names = [line.split()[0] for line in listing.splitlines() if line[2:3].strip()]
    assert len(names) > 20
    for name in names:
        assert f"sumito {name}" in sumito.run(name, "--help").stdout.split("Example:")[1]
