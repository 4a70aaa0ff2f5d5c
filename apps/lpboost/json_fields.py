"""Taking checked fields out of a JSON document."""

import math
import sys
from collections.abc import Iterable
from typing import Any, TypeVar

from pebblpy import InputError

JSON_NAMES = {
    str: "text",
    list: "a list",
    dict: "an object",
    float: "a finite number",
    int: "a whole number",
    bool: "true or false",
}

T = TypeVar("T")


def field(entry: Any, name: str, kind: type[T]) -> T:
    value: Any = entry.get(name) if isinstance(entry, dict) else None
    if kind is float and type(value) is int and abs(value) < sys.float_info.max:
        value = float(value)
    if type(value) is not kind or (isinstance(value, float) and not math.isfinite(value)):
        raise InputError(f"{name!r} must be {JSON_NAMES[kind]}")
    return value


def optional(entry: dict[str, Any], name: str, kind: type[T]) -> T | None:
    return None if entry.get(name) is None else field(entry, name, kind)


def texts(entry: dict[str, Any], name: str) -> tuple[str, ...]:
    """A list of text, which is empty if it is absent."""
    values = tuple(optional(entry, name, list) or ())
    if not all(isinstance(value, str) for value in values):
        raise InputError(f"{name!r} must list text")
    return values


def choice(entry: Any, name: str, choices: Iterable[str]) -> Any:
    value = field(entry, name, str)
    if value not in choices:
        raise InputError(f"{name!r} is {value!r}, not one of {', '.join(map(repr, choices))}")
    return value


def optional_choice(entry: dict[str, Any], name: str, choices: Iterable[str]) -> Any:
    return None if entry.get(name) is None else choice(entry, name, choices)
