"""Sumito's messages, made from the descriptors in the wheel.

Unlike generated modules, descriptors suit every release of protobuf, and claim no module names.
"""

from collections.abc import Mapping
from importlib import resources
from typing import Any

from google.protobuf import descriptor_pb2, json_format, message_factory

from .errors import InvalidInput

_FILES = descriptor_pb2.FileDescriptorSet.FromString(
    (resources.files("sumito") / "schemas.binpb").read_bytes()
).file
_CLASSES = message_factory.GetMessages(_FILES)

# A class for each message of the package sumito.v1, by its name there.
MESSAGES: dict[str, Any] = {
    name.removeprefix("sumito.v1."): made for name, made in _CLASSES.items()
}
# The request's and the reply's class, by names such as "Control/Submit".
METHODS: dict[str, tuple[Any, Any]] = {
    f"{service.name}/{method.name}": (
        _CLASSES[method.input_type[1:]],
        _CLASSES[method.output_type[1:]],
    )
    for file in _FILES
    for service in file.service
    for method in service.method
}


def _as_json(value: Any, field: Any) -> Any:
    """Lets an enum's value be written as on the command line, and a number be NumPy's."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_as_json(item, field) for item in value]
    if isinstance(value, Mapping) and field is not None and field.message_type is not None:
        return _fields_as_json(value, field.message_type)
    if isinstance(value, str) and field is not None and field.enum_type is not None:
        return value.upper().replace("-", "_")
    return value


def _fields_as_json(values: Mapping[str, Any], descriptor: Any) -> dict[str, Any]:
    return {
        name: _as_json(value, descriptor.fields_by_name.get(name))
        for name, value in values.items()
        if value is not None
    }


def fill(message: Any, values: Mapping[str, Any]) -> Any:
    """Sets the message's fields, and returns it. A value of None is left out."""
    try:
        return json_format.ParseDict(_fields_as_json(values, message.DESCRIPTOR), message)
    except (json_format.ParseError, TypeError) as error:
        raise InvalidInput(str(error)) from None
