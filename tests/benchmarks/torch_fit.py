"""Sumito's Ataxx network, fitted by PyTorch: torch_fit.py EPOCHS THREADS.

It reads what `network_inputs` wrote to the current folder, and has the same starting weights,
batches and schedule as `sumito fit`. Only the steps are timed: the inputs are already worked out,
shuffled and in memory, and rows that no position uses are left out of the table.
"""

import json
import math
import sys
import time

import numpy
import torch
from numpy.typing import NDArray
from torch.nn import functional

HIDDEN, STAGES, INPUTS = 128, 8, 49
RATE, DECAY, LIMIT = 0.003, 0.02, 127 / 64


def read(name: str) -> NDArray[numpy.uint16]:
    return numpy.fromfile(name, numpy.uint16).reshape(-1, INPUTS + 2)


def main(epochs: int, threads: int) -> None:
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    sets = [read(name) for name in ["validation", *(f"epoch{i}" for i in range(epochs))]]
    table, outputs, biases = numpy.split(numpy.fromfile("weights", numpy.float32),
                                         [-STAGES * (HIDDEN + 1), -STAGES])
    used = numpy.zeros(len(table) // HIDDEN, bool)
    for positions in sets:
        used[positions[:, :INPUTS]] = True
    renumbered = (used.cumsum() - 1).astype(numpy.int32)
    validation, *training = [
        (torch.from_numpy(renumbered[positions[:, :INPUTS]]),
         torch.from_numpy(positions[:, INPUTS].astype(numpy.int64)),
         torch.from_numpy(positions[:, INPUTS + 1] / numpy.float32(65535))) for positions in sets]
    weights = [torch.tensor(values, requires_grad=True) for values in (
        table.reshape(-1, HIDDEN)[used], outputs.reshape(STAGES, HIDDEN), biases)]

    def loss_of(rows: torch.Tensor, stages: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
        units = functional.embedding_bag(rows, weights[0], mode="sum").clamp(0, 1).square()
        logits = functional.linear(units, weights[1], weights[2]).gather(1, stages[:, None])
        return functional.binary_cross_entropy_with_logits(logits[:, 0], targets)

    adam = torch.optim.AdamW(weights, betas=(0.9, 0.995), weight_decay=DECAY, fused=True)
    size = min(max(len(sets[1]) // 200, 256), 8192)
    batches = [batch for epoch in training for batch in zip(*(part.split(size) for part in epoch))]
    start = time.perf_counter()
    for step, batch in enumerate(batches):
        adam.param_groups[0]["lr"] = RATE * min(1, (step + 1) / 100) * (
            0.505 + 0.495 * math.cos(math.pi * step / len(batches)))
        adam.zero_grad()
        loss_of(*batch).backward()
        adam.step()
        with torch.no_grad():
            for part in weights:
                part.clamp_(-LIMIT, LIMIT)
    seconds = time.perf_counter() - start
    print(json.dumps({"positions_per_second": epochs * len(sets[1]) / seconds,
                      "validation_loss": loss_of(*validation).item()}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
