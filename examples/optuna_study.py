"""Tunes two search options with Optuna. Each trial is a match that a Sumito cluster plays."""

import argparse

import optuna

import sumito


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cluster", help="a data directory or a submitter's join file")
    parser.add_argument("--trials", type=int, default=40)
    parser.add_argument("--at-once", type=int, default=4, help="trials that play together")
    parser.add_argument("--games", type=int, default=400, help="for each trial")
    parser.add_argument("--nodes", type=int, default=1000)
    given = parser.parse_args()

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=1))
    with sumito.connect(given.cluster) as cluster:

        def play(options: dict[str, int], seed: int) -> sumito.Job:
            candidate = sumito.Engine("default", options=options)
            return cluster.submit(
                "match",
                candidate,
                "default",
                games=given.games,
                nodes=given.nodes,
                seed=seed,
                unrated=True,
            )

        def start(trial: optuna.Trial) -> sumito.Job:
            trial.suggest_int("aspiration", 10, 400, log=True)
            trial.suggest_int("futility_margin", 20, 800, log=True)
            return play(trial.params, seed=trial.number + 1)

        for first in range(0, given.trials, given.at_once):
            trials = [study.ask() for _ in range(min(given.at_once, given.trials - first))]
            for trial, job in [(trial, start(trial)) for trial in trials]:
                study.tell(trial, job.wait()["elo"])

        # The best of many noisy trials looks better than it is, so it plays fresh openings.
        check = play(study.best_params, seed=given.trials + 1).wait()
    print(f"best of {len(study.trials)} trials: {study.best_params}")
    print(f"on fresh openings: {check['elo']:+.0f} Elo, within {check['elo95']:.0f}")


if __name__ == "__main__":
    main()
