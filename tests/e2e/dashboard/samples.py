"""What the shared coordinator holds."""

MARKUP = "<img src=x onerror=alert(1)>"
TITLE = "</script><b>bold</b>"
LONG_NAME = "an_engine_with_a_name_that_goes_on_" + "and_on_" * 9 + "to_its_end"
QUICK = ("--nodes", 100)
PGN = '[Black "Ann"]\n[White "Bo"]\n\n1. g2 a2 2. g1e1 a3 *\n'

ENGINES = {"v1": "material", "v2": "v1,nodes=1", "first": "v1", MARKUP: "greedy",
           LONG_NAME: "v1,lmp_base=2"}

# Those that make something are given a name, and some read files.
JOBS = {
    "sprt": ("v1", "material,nodes=40", "--elo1", 50),
    "match": (MARKUP, "v2", "--games", 40, "--title", TITLE, "--book", "book.txt"),
    "tournament": ("v1", "v2", LONG_NAME, "greedy", "--games", 40),
    "bisect": ("v1", "material,aspiration=90", "random"),
    "selfplay": ("material", "--games", 60, "--out", "games.data"),
    "fit": ("--model", "features", "--name", "fitted", "--from", "v1"),
    "train": ("--generations", 2, "--games", 100, "--gate-games", 20, "--model", "features",
              "--name", "trained"),
    "spsa": ("material", "--params", "parameters", "--games", 20, "--name", "stepped"),
    "tune": ("material,lmp_base=1", "--option", "lmp_base=1:20", "--option", "aspiration",
             "--games", 120, "--name", "tuned"),
    "race": ("material", "greedy", "random", "--margin", 100, "--book", "random"),
    "explore": ("material", "--positions", 60, "--playouts", 2, "--name", "t"),
    "analyse": ("material", "--line", "f2", "--multipv", 3),
    "annotate": ("games.pgn", "--engine", "material", "--out", "annotated.pgn"),
    "layouts": ("material", "--games", 2),
    "book compare": ("v2", "greedy", "book.txt", "random", "--games", 20),
}
