"""Networks that are trained elsewhere and played by Sumito."""

import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._files import StrPath, make_chunk
from ._schemas import MESSAGES
from .data import HEXAGON_CELLS, SCORE_SCALE, SQUARE_SIZES, TrainingData
from .errors import InvalidInput

_SQUARE_TILES = 55
# One for each pair of ejection counts. In a cloning game the first is the hidden layer's bias.
_TALLY_ROWS = 49
_STAGES = 8
# What 1.0 is in a weights file.
_HIDDEN_ONE = 255
_OUTPUT_ONE = 64


@dataclass(eq=False)
class Network:
    """The `nnue` model on the board alone, with one output for all stages of the game.

    A position selects some rows of `rows`, which inputs() lists. With `hidden` as their sum, the
    log of the odds of winning is `clip(hidden, 0, 1) ** 2 @ outputs + bias`.
    """

    MAX_OUTPUT = 127 / _OUTPUT_ONE

    game: str
    # (row_count(game), units). There are 32, 64 and so on up to 512 units.
    rows: NDArray[np.floating[Any]]
    # (units,), each within MAX_OUTPUT of 0.
    outputs: NDArray[np.floating[Any]]
    bias: float = 0.0

    @staticmethod
    def row_count(game: str) -> int:
        return (256 * _SQUARE_TILES if game in SQUARE_SIZES else 4 * HEXAGON_CELLS) + _TALLY_ROWS

    @staticmethod
    def inputs(data: TrainingData) -> NDArray[np.int16]:
        """The rows of each position: one for each 2x2 square or hexagonal cell, and a last one."""
        planes = data.planes()
        # A blocked cell reads as both players'.
        own, other = planes[:, 0] | planes[:, 2], planes[:, 1] | planes[:, 2]
        if size := SQUARE_SIZES.get(data.game):
            pairs = own[..., :-1] | own[..., 1:] << 1 | other[..., :-1] << 2 | other[..., 1:] << 3
            contents = (pairs[:, :-1] | pairs[:, 1:] << 4).reshape(len(data), (size - 1) ** 2)
            firsts = 256 * np.add.outer(8 * np.arange(size - 1), np.arange(size - 1)).ravel()
        else:
            contents = own | other << 1
            firsts = 4 * np.arange(HEXAGON_CELLS)
        tally = (7 * data.own_ejected + data.other_ejected).astype(np.int16)
        tally += Network.row_count(data.game) - _TALLY_ROWS
        return np.column_stack([contents + firsts.astype(np.int16), tally])

    def logits(self, inputs: NDArray[np.int16]) -> NDArray[np.float32]:
        """For each position. Sumito's score is 400 times this, up to rounding."""
        hidden = sum(self.rows[column] for column in inputs.T)
        return np.asarray(np.clip(hidden, 0, 1) ** 2 @ self.outputs + self.bias, np.float32)

    def save(self, path: StrPath) -> None:
        """Rounds it to 16-bit numbers, and writes a weights file."""
        units = self.outputs.size
        shape = (self.row_count(self.game), units)
        if units % 32 or not 0 < units <= 512 or self.rows.shape != shape:
            raise InvalidInput(
                f"a network for {self.game} has {shape[0]} rows, and an output for each of 32, 64 "
                f"and so on up to 512 units; this has rows of {self.rows.shape} and {units} outputs"
            )
        values = np.concatenate(
            [
                _whole("row", self.rows.ravel(), _HIDDEN_ONE, 32767),
                np.tile(_whole("output", self.outputs.ravel(), _OUTPUT_ONE, 127), _STAGES),
                _whole("bias", np.full(_STAGES, self.bias), SCORE_SCALE, 32767),
            ]
        )
        body = MESSAGES["WeightsFile"](
            game=self.game, model="NNUE", hidden_units=units, values=values.tobytes()
        )
        Path(path).write_bytes(b"SUMITOWT" + struct.pack("<I", 1) + make_chunk(body))


def _whole(what: str, values: NDArray[Any], one: int, most: int) -> NDArray[np.int16]:
    rounded = np.rint(values * one)
    if not np.all(np.abs(rounded) <= most):
        raise InvalidInput(f"every {what} weight must be a number within {most / one:.2f} of 0")
    return np.asarray(rounded, "<i2")
