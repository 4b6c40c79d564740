"""Calls to a coordinator, with their token, retries and errors."""

import fcntl
import json
import os
import struct
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import grpc

from . import errors
from ._files import read_file
from ._schemas import MESSAGES, METHODS, fill

_JOIN_FILE_VERSION = 1
_MAX_JOIN_FILE_BYTES = 1 << 20
_MAX_MESSAGE_BYTES = 32 << 20
_CHUNK_BYTES = 1 << 20
_ERRORS: dict[str, type[errors.SumitoError]] = {
    "INVALID_ARGUMENT": errors.InvalidInput,
    "NOT_FOUND": errors.NotFound,
    "ALREADY_EXISTS": errors.AlreadyExists,
    "FAILED_PRECONDITION": errors.Refused,
    "UNIMPLEMENTED": errors.Refused,
    "PERMISSION_DENIED": errors.PermissionDenied,
    "UNAUTHENTICATED": errors.PermissionDenied,
    "UNAVAILABLE": errors.Unavailable,
    # A coordinator that is stopping cancels the calls that it holds.
    "CANCELLED": errors.Unavailable,
    "DATA_LOSS": errors.Damaged,
    "RESOURCE_EXHAUSTED": errors.OutOfSpace,
}


@dataclass(frozen=True, repr=False)
class Join:
    address: str
    token: str
    certificate: str
    server_name: str


def _is_loopback(address: str) -> bool:
    host = address.rpartition(":")[0].strip("[]")
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def read_join_file(path: Path) -> Join:
    text = read_file(path, _MAX_JOIN_FILE_BYTES)
    try:
        fields = json.loads(text)
        newer = fields["version"] > _JOIN_FILE_VERSION
        optional = (fields.get(name, "") for name in ("certificate", "server_name"))
        join = Join(*map(str, (fields["address"], fields["token"], *optional)))
    except (ValueError, LookupError, TypeError):
        raise errors.InvalidInput(
            f"{path}: this is not a join file, or it is damaged; `sumito token create` makes one"
        ) from None
    if newer:
        raise errors.InvalidInput(f"{path}: this join file is from a newer Sumito; upgrade")
    if not (join.token.isascii() and join.token.isalnum()):
        raise errors.InvalidInput(f"{path}: the join file's token is missing or damaged")
    if not join.certificate and not _is_loopback(join.address):
        raise errors.InvalidInput(
            f"{path}: the join file has no certificate, and {join.address} needs TLS"
        )
    return join


def find_coordinator(data: Path) -> Join:
    """A data directory's join file counts only while byte 1 of its lock file is locked."""
    layout = "hhqqi"  # struct flock
    try:
        with (data / "lock").open("rb") as lock:
            asked = struct.pack(layout, fcntl.F_WRLCK, os.SEEK_SET, 1, 1, 0)
            held = struct.unpack(layout, fcntl.fcntl(lock, fcntl.F_OFD_GETLK, asked))[0]
    except FileNotFoundError:
        held = fcntl.F_UNLCK
    except OSError as error:
        raise errors.InvalidInput(f"cannot use {data} as a data directory: {error}") from None
    if held == fcntl.F_UNLCK:
        raise errors.Unavailable(
            f"no coordinator is running on {data}; start `sumito coordinator --workers N` there"
        )
    return read_join_file(data / "coordinator.join")


def _open_channel(join: Join) -> Any:
    options: list[tuple[str, object]] = [
        ("grpc.enable_http_proxy", 0),
        ("grpc.max_receive_message_length", _MAX_MESSAGE_BYTES),
        ("grpc.max_reconnect_backoff_ms", 1000),
        # Pings find a coordinator that has vanished without closing the connection.
        ("grpc.keepalive_time_ms", 30_000),
        ("grpc.http2.max_pings_without_data", 0),
    ]
    if not join.certificate:
        return grpc.insecure_channel(join.address, options)
    if join.server_name:
        options.append(("grpc.ssl_target_name_override", join.server_name))
    trusted = grpc.ssl_channel_credentials(join.certificate.encode())
    return grpc.secure_channel(join.address, trusted, options)


class Connection:
    """`locate` is asked again whenever the coordinator cannot be reached."""

    def __init__(self, locate: Callable[[], Join]) -> None:
        self._locate = locate
        self._join = locate()
        self._channel = _open_channel(self._join)
        # For how many seconds a call is tried again.
        self.patience = 0.0

    def close(self) -> None:
        self._channel.close()

    def call(self, method: str, request: Any = None, /, **fields: Any) -> Any:
        """The request is a message, or is made of `fields`. Sending it twice must do no harm."""
        if request is None:
            request = fill(METHODS[method][0](), fields)
        return self._retrying(lambda: self._send("unary_unary", method, request))

    def stream(self, method: str, request: Any = None, /, **fields: Any) -> Iterator[Any]:
        """It is not tried again, since part of the answer may have been used."""
        if request is None:
            request = fill(METHODS[method][0](), fields)
        replies = self._send("unary_stream", method, request)
        try:
            yield from replies
        except grpc.RpcError as error:
            raise self._translate(error) from None
        finally:
            replies.cancel()

    def upload(self, content: bytes) -> str:
        """Returns the hash."""
        chunks = [
            MESSAGES["FileChunk"](data=content[start : start + _CHUNK_BYTES])
            for start in range(0, len(content), _CHUNK_BYTES)
        ]
        reply = self._retrying(lambda: self._send("stream_unary", "Control/Upload", iter(chunks)))
        return str(reply.sha256)

    def download(self, sha256: str) -> bytes:
        return b"".join(chunk.data for chunk in self.stream("Cluster/Download", sha256=sha256))

    def _send(self, shape: str, method: str, request: Any) -> Any:
        asks, answers = METHODS[method]
        send = getattr(self._channel, shape)(
            f"/sumito.v1.{method}", asks.SerializeToString, answers.FromString
        )
        try:
            return send(request, metadata=[("authorization", f"Bearer {self._join.token}")])
        except grpc.RpcError as error:
            raise self._translate(error) from None

    def _translate(self, error: Any) -> errors.SumitoError:
        code, message = error.code().name, error.details()
        if code == "UNIMPLEMENTED":
            message = "the coordinator is too old for this call; upgrade it"
        elif _ERRORS.get(code) is errors.Unavailable:
            message = f"cannot reach the coordinator at {self._join.address}: {message}"
        return _ERRORS.get(code, errors.SumitoError)(message)

    def _retrying(self, attempt: Callable[[], Any]) -> Any:
        deadline = None
        while True:
            try:
                # A data directory's coordinator may have come back on another port.
                if deadline is not None and (join := self._locate()) != self._join:
                    self._join, self._channel = join, _open_channel(join)
                return attempt()
            except errors.Unavailable:
                deadline = deadline or time.monotonic() + self.patience
                if time.monotonic() >= deadline:
                    raise
                time.sleep(0.1)
