"""A connection to a coordinator, and all that is not about one job."""

import json
import os
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from ._connection import Connection, find_coordinator, read_join_file
from ._files import StrPath, read_file
from ._schemas import MESSAGES, fill
from ._specs import parse_clock, set_kind
from .data import TrainingData, read_data_with
from .engines import EngineLike, engine_request
from .errors import InvalidInput, WaitTimeout
from .jobs import Job, list_jobs

_POLL_SECONDS = 0.2


def connect(
    data: StrPath | None = None, *, join: StrPath | None = None, patience: float = 30
) -> "Cluster":
    """Connects to the coordinator of a data directory, or to that of a join file.

    `data` may be either. With neither, it is $SUMITO_DATA or ./sumito-data. If the coordinator
    later goes away, each call is tried again for `patience` seconds.
    """
    if data is not None and join is not None:
        raise InvalidInput("give a data directory or a join file, not both")
    path = Path(join or data or os.environ.get("SUMITO_DATA") or "sumito-data").absolute()
    connection = Connection(
        partial(read_join_file if join or path.is_file() else find_coordinator, path)
    )
    try:
        connection.call("Control/ListJobs", limit=1)
    except Exception:
        connection.close()
        raise
    connection.patience = patience
    return Cluster(connection)


class Cluster:
    """Made by connect(). Threads may share it."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Jobs go on."""
        self._connection.close()

    def submit(
        self,
        kind: str,
        *engines: EngineLike,
        game: str = "",
        nodes: int | None = None,
        depth: int | None = None,
        movetime: int | None = None,
        tc: str | None = None,
        fen: str | None = None,
        book: Iterable[str] | None = None,
        seed: int = 1,
        title: str | None = None,
        priority: int = 0,
        spec: Mapping[str, Any] | None = None,
        **fields: Any,
    ) -> Job:
        """Starts a job of any kind, such as "match", "sprt", "selfplay", "train" or "tune".

        `fields` are those of the kind's own message, such as MatchSpec, and `spec` has any other
        fields of JobSpec. `movetime` is in milliseconds, and `book` is a list of positions.
        Without `game` it is that of a registered engine, or else Ataxx.
        """
        if isinstance(book, str):
            raise InvalidInput("`book` is a list of positions, such as a file's lines")
        limit = {"nodes": nodes, "depth": depth, "movetime_ms": movetime}
        request = MESSAGES["SubmitRequest"](request_id=str(uuid.uuid4()))
        common = {
            "conditions": {
                "rules": {"game": game},
                "limit": {**limit, **(parse_clock(tc) if tc else {})},
            },
            "openings": {"start": fen},
            "seed": seed,
            "title": title,
            "priority": priority,
        }
        fill(fill(request.spec, common), spec or {})
        set_kind(request.spec, kind, fields)
        if book is not None:
            lines = "".join(f"{line.strip()}\n" for line in book if line.strip())
            request.spec.openings.book = self.upload(lines.encode())
        request.engines.extend(engine_request(engine, self.upload) for engine in engines)
        return Job(self._connection, self._connection.call("Control/Submit", request).id)

    def upload(self, content: bytes | StrPath) -> str:
        """Sends bytes or a file, and returns the hash by which a spec can name it."""
        return self._connection.upload(
            content if isinstance(content, bytes) else read_file(content)
        )

    def job(self, number: int) -> Job:
        """Raises NotFound if there is none."""
        return Job(self._connection, self._connection.call("Control/GetJob", id=number).id)

    def jobs(self) -> Iterator[Job]:
        """Users' jobs, newest first."""
        return list_jobs(self._connection, parent=0)

    def as_completed(self, jobs: Iterable[Job], timeout: float | None = None) -> Iterator[Job]:
        """Gives each job once it has stopped running. Its wait() then returns or raises at once."""
        pending = list(jobs)
        start = time.monotonic()
        while pending:
            pending[0].status(wait=_POLL_SECONDS)
            ended = [job for job in pending if job.status().state != "running"]
            pending = [job for job in pending if job not in ended]
            yield from ended
            if pending and timeout is not None and time.monotonic() - start > timeout:
                raise WaitTimeout(f"{len(pending)} jobs are still running after {timeout} s")

    def add_engine(self, name: str, engine: EngineLike, game: str = "") -> str:
        """Registers a snapshot of it, and returns its identity."""
        request = MESSAGES["AddEngineRequest"](
            name=name, game=game, engine=engine_request(engine, self.upload)
        )
        return str(self._connection.call("Control/AddEngine", request).engine.identity)

    def remove_engine(self, name: str) -> None:
        """For the owner. Raises Refused while something needs it."""
        self._connection.call("Store/RemoveEngine", name=name)

    def engines(self) -> dict[str, str]:
        """The identity of each registered name, oldest first."""
        listed = self._connection.call("Control/ListEngines").engines
        return {named.engine.name: named.engine.identity for named in listed}

    def ratings(
        self, game: str = "", *, anchor: str = "", anchor_elo: float = 0, pool: bool = False
    ) -> list[dict[str, Any]]:
        """The `players` of `sumito ratings --json`."""
        report = self._connection.call(
            "Control/GetRatings", game=game, anchor=anchor, anchor_elo=anchor_elo, pool=pool
        )
        return list(json.loads(report.json)["players"])

    def read_data(self, path: StrPath) -> TrainingData:
        """As sumito.read_data(), and also for a file of games, which the coordinator replays."""

        def convert(rules: Any, games: Any) -> bytes:
            request = MESSAGES["GamesToConvert"](rules=rules, games=games)
            chunks = self._connection.stream("Store/ConvertGames", request)
            return b"".join(chunk.data for chunk in chunks)

        return read_data_with(path, convert)
