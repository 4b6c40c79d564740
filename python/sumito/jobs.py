"""Following a job, and reading its results."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from tqdm.auto import tqdm

from ._connection import Connection
from ._files import StrPath
from .data import TrainingData
from .errors import JobFailed, JobStopped, NotFound, WaitTimeout

if TYPE_CHECKING:
    import pandas

Table = Literal["games", "moves", "units", "steps"]

_POLL_SECONDS = 0.5
_BAR = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


@dataclass(frozen=True)
class JobStatus:
    """How a job stood at one moment."""

    id: int
    kind: str
    # "running", "paused", "done", "failed", "cancelled" or "interrupted".
    state: str
    game: str
    games: int
    # From 0 to 1.
    progress: float
    seconds: float
    headline: str
    # Why a running job is not moving, if that is known.
    waiting: str
    error: str
    # What the job's command prints with --json.
    result: dict[str, Any] = field(repr=False)


def _status_of(message: Any) -> JobStatus:
    states = message.DESCRIPTOR.fields_by_name["state"].enum_type.values_by_number
    return JobStatus(
        id=message.id,
        kind=message.kind,
        state=states[message.state].name.lower(),
        game=message.spec.conditions.rules.game,
        games=message.games,
        progress=message.progress,
        seconds=message.seconds,
        headline=message.headline,
        waiting=message.waiting,
        error=message.error,
        result=json.loads(message.report_json or "{}"),
    )


def list_jobs(connection: Connection, parent: int) -> Iterator["Job"]:
    """Newest first."""
    before = 0
    while page := connection.call("Control/ListJobs", parent=parent, before=before).jobs:
        yield from (Job(connection, job.id) for job in page)
        before = page[-1].id


class Job:
    """A job on a coordinator, which runs whether or not anyone waits for it."""

    def __init__(self, connection: Connection, number: int) -> None:
        self._connection = connection
        self.id = number

    def __repr__(self) -> str:
        return f"<sumito.Job {self.id}>"

    def status(self, wait: float = 0) -> JobStatus:
        """Waits up to `wait` seconds for a running job to end."""
        wait_ms = round(1000 * min(max(wait, 0), 60))
        return _status_of(self._connection.call("Control/GetJob", id=self.id, wait_ms=wait_ms))

    def updates(self, timeout: float | None = None) -> Iterator[JobStatus]:
        """Its status about twice a second. The last is the first that is not running."""
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        while True:
            status = self.status(wait=min(_POLL_SECONDS, deadline - time.monotonic()))
            yield status
            if status.state != "running":
                return
            if time.monotonic() >= deadline:
                raise WaitTimeout(f"job {self.id} is still running after {timeout} s")

    def wait(self, timeout: float | None = None, progress: bool | None = None) -> dict[str, Any]:
        """Returns its result, or raises JobFailed, JobStopped or WaitTimeout.

        By default there is a progress bar in a notebook, and on a terminal.
        """
        hidden = None if progress is None else not progress
        with tqdm(total=1.0, desc=f"job {self.id}", bar_format=_BAR, disable=hidden) as bar:
            for status in self.updates(timeout):
                bar.n = 1.0 if status.state == "done" else min(status.progress, 1.0)
                bar.set_postfix_str(status.waiting or status.headline)
        if status.state == "failed":
            raise JobFailed(f"job {self.id} failed: {status.error}")
        if status.state != "done":
            raise JobStopped(f"job {self.id} is {status.state}")
        return status.result

    def pause(self) -> None:
        self._change("pause")

    def resume(self) -> None:
        self._change("resume")

    def cancel(self) -> None:
        """Stops it for good, and keeps its games."""
        self._change("cancel")

    def delete(self) -> None:
        """Removes a job that is not running, with its games."""
        self._change("delete")

    def steps(self) -> list["Job"]:
        """The jobs that it has started, oldest first."""
        return list(list_jobs(self._connection, self.id))[::-1]

    def rows(self, table: Table = "games") -> Iterator[dict[str, Any]]:
        """Streams a table of what has been counted so far."""
        for piece in self._pieces(table):
            yield from map(json.loads, piece.text.splitlines())

    def frame(self, table: Table = "games") -> "pandas.DataFrame":
        """The same as one frame. Text is as it was given, and a missing number is NaN."""
        import pandas

        columns: dict[str, list[Any]] = {}
        # Most text repeats from row to row, and one copy will do.
        texts: dict[str, str] = {}
        for piece in self._pieces(table):
            columns = columns or {name: [] for name in piece.columns}
            for row in map(json.loads, piece.text.splitlines()):
                for name, value in row.items():
                    columns[name].append(
                        texts.setdefault(value, value) if type(value) is str else value
                    )
        return pandas.DataFrame(columns)

    def training_data(self) -> TrainingData:
        """The positions of its games or, if it plays none itself, of its steps' games."""
        chunks = self._connection.stream("Store/ExportSamples", id=self.id)
        return TrainingData.from_samples(self.status().game, b"".join(c.data for c in chunks))

    def save_weights(self, path: StrPath) -> None:
        """Writes the weights that a `fit` or a `train` has made."""
        product = self._connection.call("Control/GetJob", id=self.id).product
        if not product.built_in.weights:
            raise NotFound(f"job {self.id} has made no weights")
        Path(path).write_bytes(self._connection.download(product.built_in.weights))

    def _pieces(self, table: Table) -> Iterator[Any]:
        return self._connection.stream(
            "Store/ExportTable", job=self.id, table=table, format="json_lines"
        )

    def _change(self, change: str) -> None:
        self._connection.call("Control/ChangeJob", id=self.id, change=change)
