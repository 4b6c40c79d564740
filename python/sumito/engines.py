"""Engines, as a job or a registration names them."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ._files import StrPath, read_file
from ._schemas import MESSAGES
from .errors import InvalidInput


@dataclass(frozen=True)
class Engine:
    """An engine with settings of its own.

    `base` is a name, or the path of a weights file or a UAI executable. A string is a path only if
    it has a slash. `options` are search or UAI options, and `settings` are the command line's
    other overrides, such as `nodes` and `book`. An executable takes along only `files`, which must
    be in its folder or below.
    """

    base: StrPath
    name: str | None = None
    options: Mapping[str, object] = field(default_factory=dict)
    settings: Mapping[str, object] = field(default_factory=dict)
    arguments: Sequence[str] = ()
    files: Sequence[StrPath] = ()


# A string may have overrides, as on the command line: "default,nodes=500,name=small".
EngineLike = Engine | StrPath


def _parse(text: str) -> Engine:
    base, *pieces = text.split(",")
    pairs: list[list[str]] = []
    # A piece without "=" continues the one before, so a path or a value may hold a comma.
    for piece in pieces:
        if "=" in piece:
            pairs.append([part.strip() for part in piece.split("=", 1)])
        elif pairs:
            pairs[-1][1] += f",{piece}"
        else:
            base += f",{piece}"
    return Engine(
        base,
        settings={key: value for key, value in pairs if key not in ("arg", "file")},
        arguments=[value for key, value in pairs if key == "arg"],
        files=[value for key, value in pairs if key == "file"],
    )


def _files_beside(executable: Path, wanted: Sequence[StrPath]) -> list[Path]:
    found = []
    for name in wanted:
        path = Path(os.path.normpath(executable.parent / name))
        if not path.is_relative_to(executable.parent):
            raise InvalidInput(f"{name} is outside the folder of {executable}")
        found += sorted(p for p in path.rglob("*") if p.is_file()) if path.is_dir() else [path]
    return sorted(set(found) - {executable})


def _add_files(request: Any, engine: Engine, upload: Callable[[bytes], str]) -> None:
    path = Path(os.path.normpath(Path(engine.base).absolute()))
    content = read_file(path)
    request.label = path.name
    if content.startswith(b"SUMITOWT"):
        request.weights = upload(content)
        return
    if not os.access(path, os.X_OK):
        raise InvalidInput(f"{path}: this is neither a Sumito weights file nor an executable")
    request.external.files.add(path=path.name, sha256=upload(content))
    for other in _files_beside(path, engine.files):
        inside = str(other.relative_to(path.parent))
        request.external.files.add(path=inside, sha256=upload(read_file(other)))


def engine_request(engine: EngineLike, upload: Callable[[bytes], str]) -> Any:
    """Uploads its files."""
    if not isinstance(engine, Engine):
        engine = _parse(engine) if isinstance(engine, str) else Engine(engine)
    request = MESSAGES["EngineRequest"]()
    if isinstance(engine.base, str) and engine.base.startswith("git:"):
        raise InvalidInput(f"register {engine.base} with `sumito engine add`, and use its name")
    if isinstance(engine.base, str) and "/" not in engine.base:
        request.name = engine.base
    else:
        _add_files(request, engine, upload)
    overrides: list[tuple[str, object]] = [
        *engine.settings.items(),
        *((f"option.{name}", value) for name, value in engine.options.items()),
        *(("arg", argument) for argument in engine.arguments),
        *([("name", engine.name)] if engine.name else []),
    ]
    for name, value in overrides:
        text = str(value)
        request.overrides.add(name=name, value=text.lower() if isinstance(value, bool) else text)
    return request
