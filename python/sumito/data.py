"""Training positions as NumPy arrays."""

import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from ._files import StrPath, open_file, read_chunk
from ._schemas import MESSAGES
from .errors import InvalidInput

NO_SCORE = -32768
# The score at which the odds of winning are e to 1.
SCORE_SCALE = 400
# Every other game is played on the hexagon of 61 cells.
SQUARE_SIZES = {"ataxx": 7, "ataxx8": 8, "dominate": 8}
HEXAGON_CELLS = 61

_DATA_MAGIC = b"SUMITODT"
_DATA_VERSION = 1
_WIN = 240
_BOARDS = [("own", "<u8"), ("other", "<u8"), ("blocked", "<u8"), ("score", "<i2")]
_SAMPLE = np.dtype(
    [
        *_BOARDS,
        ("move_number", "<u2"),
        *((name, "u1") for name in ("result", "clock", "ejected", "seat")),
    ]
)
_BULLET = np.dtype(
    [
        *_BOARDS,
        ("result", "u1"),
        ("seat", "u1"),
        ("move_number", "<u2"),
        ("clock", "u1"),
        ("unused", "u1"),
    ]
)


@dataclass(frozen=True, eq=False)
class TrainingData:
    """One entry of each array for each position, all from the view of the side to move.

    `own`, `other` and `blocked` are bitboards. On a square board a cell's bit is 8 * rank + file.
    """

    game: str
    own: NDArray[np.uint64]
    other: NDArray[np.uint64]
    blocked: NDArray[np.uint64]
    # The search's score, or NaN.
    score: NDArray[np.float32]
    # From 0 for a loss to 1 for a win.
    result: NDArray[np.float32]
    seat: NDArray[np.uint8]
    move_number: NDArray[np.uint16]
    clock: NDArray[np.uint8]
    own_ejected: NDArray[np.uint8]
    other_ejected: NDArray[np.uint8]
    # Marks the first position of each game, where the source knows its games.
    starts_game: NDArray[np.bool_]

    @classmethod
    def from_samples(cls, game: str, samples: bytes) -> "TrainingData":
        """From positions in Sumito's own form of 32 bytes."""
        rows = np.frombuffer(samples, _SAMPLE)
        return cls(
            game=game or "ataxx",
            own=rows["own"].copy(),
            other=rows["other"].copy(),
            blocked=rows["blocked"].copy(),
            score=np.where(rows["score"] == NO_SCORE, np.nan, rows["score"]).astype(np.float32),
            result=(rows["result"] / _WIN).astype(np.float32),
            seat=rows["seat"] & np.uint8(0x7F),
            move_number=rows["move_number"].copy(),
            clock=rows["clock"].copy(),
            own_ejected=rows["ejected"] & np.uint8(0x0F),
            other_ejected=rows["ejected"] >> np.uint8(4),
            starts_game=rows["seat"] >= 0x80,
        )

    def __len__(self) -> int:
        return len(self.own)

    def planes(self) -> NDArray[np.uint8]:
        """Own, other and blocked cells as 0 or 1: (N, 3, rank, file), or (N, 3, 61) by bit."""
        boards = np.stack([self.own, self.other, self.blocked], axis=1).astype("<u8")
        bits = np.unpackbits(boards.view(np.uint8), axis=1, bitorder="little")
        if size := SQUARE_SIZES.get(self.game):
            return bits.reshape(-1, 3, 8, 8)[:, :, :size, :size]
        return bits.reshape(-1, 3, 64)[:, :, :HEXAGON_CELLS]

    def target(self, score_weight: float = 0.9) -> NDArray[np.float32]:
        """The chance of winning that `sumito fit` aims at, blended from the score and result."""
        by_score = (1 + np.tanh(self.score / (2 * SCORE_SCALE))) / 2
        blend = self.result + score_weight * (by_score - self.result)
        return np.where(np.isnan(self.score), self.result, blend).astype(np.float32)


# Gives the positions of a chunk's games.
Convert = Callable[[Any, Any], bytes]


def _read_own_format(file: BinaryIO, header: bytes, convert: Convert) -> TrainingData:
    games, parts = set(), []
    # Files may be joined end to end.
    while header:
        if len(header) < 12 or not header.startswith(_DATA_MAGIC):
            raise InvalidInput("something that is not training data follows the last chunk")
        (version,) = struct.unpack_from("<I", header, len(_DATA_MAGIC))
        if not 0 < version <= _DATA_VERSION:
            raise InvalidInput(
                f"this file has format version {version}, and this package reads up to "
                f"{_DATA_VERSION}; upgrade it"
            )
        while not (chunk := read_chunk(file, MESSAGES["DataChunk"])).end:
            games.add(chunk.rules.game or "ataxx")
            if len(chunk.samples) % _SAMPLE.itemsize:
                raise InvalidInput("the file is damaged: a position is cut off")
            if chunk.games.games:
                parts.append(convert(chunk.rules, chunk.games))
            parts.append(chunk.samples)
        header = file.read(12)
    if len(games) > 1:
        raise InvalidInput(f"it mixes the games {' and '.join(sorted(games))}")
    return TrainingData.from_samples("".join(games), b"".join(parts))


def _read_bullet(content: bytes) -> TrainingData:
    rows = np.frombuffer(content, _BULLET, len(content) // _BULLET.itemsize)
    cells = rows["own"] | rows["other"] | rows["blocked"]
    impossible = (cells >= 1 << 49) | (rows["own"] & rows["other"] != 0)
    if not content or len(content) % 32 or np.any(impossible | (rows["result"] > 2)):
        raise InvalidInput(
            "this is not whole training data in Sumito's or bullet's format; "
            "`sumito data convert` reads the others"
        )
    samples = np.zeros(len(rows), _SAMPLE)
    for name in ("own", "other", "blocked"):
        for rank in map(np.uint64, range(7)):
            row = rows[name] >> np.uint64(7) * rank & np.uint64(0x7F)
            samples[name] |= row << np.uint64(8) * rank
    for name in ("score", "seat", "move_number", "clock"):
        samples[name] = rows[name]
    samples["result"] = rows["result"] * (_WIN // 2)
    return TrainingData.from_samples("ataxx", samples.tobytes())


def read_data_with(path: StrPath, convert: Convert) -> TrainingData:
    with open_file(path) as file:
        header = file.read(12)
        try:
            if header.startswith(_DATA_MAGIC):
                return _read_own_format(file, header, convert)
            return _read_bullet(header + file.read())
        except InvalidInput as error:
            raise InvalidInput(f"{path}: {error}") from None


def read_data(path: StrPath) -> TrainingData:
    """Reads a file of positions in Sumito's or bullet's format, with no coordinator."""

    def refuse(_rules: Any, _games: Any) -> bytes:
        raise InvalidInput("it holds whole games, which Cluster.read_data() reads")

    return read_data_with(path, refuse)
