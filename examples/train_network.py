"""Trains a network in NumPy on a cluster's self-play, and brings it back to play there."""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import sumito

UNITS = 32
BATCH = 512
RATE = 0.004


def gradients(
    network: sumito.Network, inputs: NDArray[np.int16], targets: NDArray[np.float32]
) -> list[NDArray[np.float32]]:
    """Of the mean cross-entropy, for the rows and for the outputs."""
    hidden = network.rows[inputs].sum(axis=1)
    units = np.clip(hidden, 0, 1)
    error = ((1 + np.tanh(units**2 @ network.outputs / 2)) / 2 - targets) / len(targets)
    for_hidden = error[:, None] * network.outputs * 2 * units * (hidden < 1)
    rows, each = inputs.ravel(), inputs.shape[1]
    for_rows = [np.bincount(rows, unit.repeat(each), len(network.rows)) for unit in for_hidden.T]
    return [np.stack(for_rows, axis=1).astype(np.float32), error @ units**2]


def train(data: sumito.TrainingData, epochs: int) -> sumito.Network:
    random = np.random.default_rng(1)
    inputs, targets = sumito.Network.inputs(data), data.target()
    rows = np.zeros((sumito.Network.row_count(data.game), UNITS), np.float32)
    # Every position has one of the last rows, so this starts each unit inside its range.
    rows[np.unique(inputs[:, -1])] = random.uniform(0.2, 0.6, UNITS)
    outputs = np.resize(np.array([0.5, -0.5], np.float32), UNITS)
    network = sumito.Network(data.game, rows, outputs)
    weights = [network.rows, network.outputs]
    means, squares = ([np.zeros_like(w) for w in weights] for _ in range(2))
    order = np.concatenate([random.permutation(len(data)) for _ in range(epochs)])
    batches = np.array_split(order, len(order) // BATCH)
    for step, batch in enumerate(batches, 1):
        # Adam, at a rate that falls to nothing.
        rate = RATE * (1 - step / len(batches)) * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
        for i, gradient in enumerate(gradients(network, inputs[batch], targets[batch])):
            means[i] += 0.1 * (gradient - means[i])
            squares[i] += 0.001 * (gradient**2 - squares[i])
            weights[i] -= rate * means[i] / (np.sqrt(squares[i]) + 1e-6)
        np.clip(network.outputs, -network.MAX_OUTPUT, network.MAX_OUTPUT, out=network.outputs)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cluster", help="a data directory or a submitter's join file")
    parser.add_argument("--game", default="ataxx")
    parser.add_argument("--games", type=int, default=5000, help="of self-play")
    parser.add_argument("--nodes", type=int, default=500)
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--out", type=Path, default=Path("outside.weights"))
    given = parser.parse_args()

    with sumito.connect(given.cluster) as cluster:
        conditions = {"game": given.game, "nodes": given.nodes}
        selfplay = cluster.submit("selfplay", "default", games=given.games, **conditions)
        selfplay.wait()
        data = selfplay.training_data()
        train(data, given.epochs).save(given.out)
        match = cluster.submit("match", given.out, "material", games=200, **conditions).wait()
    print(f"trained {given.out} on {len(data)} positions")
    print(f"against material: {match['elo']:+.0f} Elo, within {match['elo95']:.0f}")


if __name__ == "__main__":
    main()
