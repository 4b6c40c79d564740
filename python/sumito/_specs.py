"""From the arguments of Cluster.submit() to a JobSpec."""

import re
from collections.abc import Mapping
from typing import Any

from ._schemas import MESSAGES, fill
from .errors import InvalidInput

_SECONDS = r"\d+(?:\.\d*)?|\.\d+"
_CLOCK = re.compile(
    rf"(?:(?P<moves>\d+)/)?(?:(?P<minutes>\d+):)?(?P<base>{_SECONDS})(?:\+(?P<more>{_SECONDS}))?"
)


def parse_clock(text: str) -> dict[str, int]:
    """The fields of a Limit."""
    clock = _CLOCK.fullmatch(text.strip())
    if clock is None:
        raise InvalidInput(f"{text!r} is not a clock such as 8+0.08, 40/60 or 1:30+1")
    return {
        "period_moves": int(clock["moves"] or 0),
        "base_ms": round(1000 * (60 * int(clock["minutes"] or 0) + float(clock["base"]))),
        "increment_ms": round(1000 * float(clock["more"] or 0)),
    }


def _other_kinds() -> dict[str, Any]:
    """A kind with a schema of its own has a message KindSpec there."""
    return {
        re.sub(r"(?<!^)(?=[A-Z])", "_", name.removesuffix("Spec")).lower(): message_class
        for name, message_class in MESSAGES.items()
        if name.endswith("Spec") and message_class.DESCRIPTOR.file.name.startswith("coordinator/")
    }


def set_kind(spec: Any, kind: str, fields: Mapping[str, Any]) -> None:
    name = re.sub("[- ]", "_", kind)
    if name == "sprt":
        bounds = MESSAGES["SprtBounds"].DESCRIPTOR.fields_by_name
        test = {key: value for key, value in fields.items() if key in bounds}
        rest = {key: value for key, value in fields.items() if key not in bounds}
        name, fields = "match", {**rest, "sprt": test}
    shared = {field.name for field in spec.DESCRIPTOR.oneofs_by_name["kind"].fields} - {"other"}
    others = _other_kinds()
    if name in shared:
        fill(getattr(spec, name), fields).SetInParent()
    elif name in others:
        message = fill(others[name](), fields)
        spec.other.type = message.DESCRIPTOR.full_name
        spec.other.value = message.SerializeToString()
    else:
        known = ", ".join(sorted({*shared, *others, "sprt"}))
        raise InvalidInput(f"there is no kind of job {kind!r}; the kinds are {known}")
