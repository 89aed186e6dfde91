"""From JSON to the result types."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin

Result = TypeVar("Result")


def decode(kind: type[Result], answer: Mapping[str, Any]) -> Result:
    """Build a dataclass. Fields that it does not know are dropped, and null counts as left out."""
    return cast(Result, _convert(kind, answer))


def _convert(kind: Any, value: Any) -> Any:
    if get_origin(kind) is UnionType:  # always `X | None`
        return _convert(get_args(kind)[0], value)
    if get_origin(kind) is tuple:  # always of one type
        return tuple(_convert(get_args(kind)[0], item) for item in value)
    if isinstance(kind, type) and is_dataclass(kind):
        given = (field for field in fields(kind) if value.get(field.name) is not None)
        return kind(**{field.name: _convert(field.type, value[field.name]) for field in given})
    return value
