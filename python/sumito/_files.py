"""Reading users' files, and the framing of Sumito's own."""

import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import zstandard
from google.protobuf.message import DecodeError

from .errors import InvalidInput, NotFound

StrPath = str | os.PathLike[str]

MAX_FILE_BYTES = 256 << 20
# A chunk's length and its CRC-32.
_CHUNK_HEADER = struct.Struct("<II")


@contextmanager
def open_file(path: StrPath) -> Iterator[BinaryIO]:
    try:
        file = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        kind = NotFound if isinstance(error, FileNotFoundError) else InvalidInput
        raise kind(f"cannot open {path}: {error.strerror}") from None
    with file:
        yield file


def read_file(path: StrPath, max_bytes: int = MAX_FILE_BYTES) -> bytes:
    with open_file(path) as file:
        content = file.read(max_bytes + 1)
    if len(content) > max_bytes:
        raise InvalidInput(f"{path}: the file is larger than {max_bytes >> 20} MiB")
    return content


def make_chunk(message: Any) -> bytes:
    frame = zstandard.ZstdCompressor(write_checksum=True).compress(message.SerializeToString())
    return _CHUNK_HEADER.pack(len(frame), zlib.crc32(frame)) + frame


def read_chunk(file: BinaryIO, message_class: Any) -> Any:
    header = file.read(_CHUNK_HEADER.size)
    if len(header) < _CHUNK_HEADER.size:
        raise InvalidInput("the file is cut off")
    size, checksum = _CHUNK_HEADER.unpack(header)
    frame = file.read(min(size, MAX_FILE_BYTES))
    if len(frame) < size or zlib.crc32(frame) != checksum:
        raise InvalidInput("the file is cut off or damaged")
    try:
        if zstandard.frame_content_size(frame) > MAX_FILE_BYTES:
            raise InvalidInput("the file is damaged: a chunk is too large")
        return message_class.FromString(zstandard.ZstdDecompressor().decompress(frame))
    except (zstandard.ZstdError, DecodeError):
        raise InvalidInput("the compressed data is damaged") from None
