"""Walks values that are nested too deeply for recursion, as a linked list of decisions is."""

import copy
import dataclasses
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from .errors import ProblemError

Parts = Sequence[Any] | None
"""What a value holds, or None if it is no container."""

Outcome = TypeVar("Outcome")


def parts_of(value: Any) -> Parts:
    if isinstance(value, tuple | list | set | frozenset | deque):
        return list(value)
    if isinstance(value, dict):
        return [part for item in value.items() for part in item]
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return [getattr(value, field.name) for field in dataclasses.fields(value)]
    return None


def post_order(value: Any, split: Callable[[Any], Parts] = parts_of) -> Iterator[tuple[Any, Parts]]:
    """Everything in a value with its parts, each after those parts."""
    path: list[tuple[Any, Parts, Iterator[Any]]] = [(None, None, iter([value]))]
    on_path: set[int] = set()
    while path:
        for part in path[-1][2]:
            if (parts := split(part)) is None:
                yield part, None
                continue
            if id(part) in on_path:
                raise ProblemError(f"a {type(part).__name__} in a node or solution contains itself")
            on_path.add(id(part))
            path.append((part, parts, iter(parts)))
            break
        else:
            whole, parts, _ = path.pop()
            if path:
                on_path.remove(id(whole))
                yield whole, parts


def at_any_depth(convert: Callable[[Any, dict[int, Any]], Outcome], value: Any) -> Outcome:
    """Apply a recursive function, from the inside out if the value is too deep for it.

    As `copy.deepcopy` does, the function takes the results that are known, by the value's `id`.
    """
    try:
        return convert(value, {})
    except RecursionError:
        pass
    results: list[Outcome] = []
    for part, parts in post_order(value):
        known = {id(inner): results.pop() for inner in reversed(parts or ())}
        results.append(convert(part, known))
    return results[0]


def deep_copy(value: Outcome) -> Outcome:
    copied: Outcome = at_any_depth(copy.deepcopy, value)
    return copied


def is_immutable(value: Any, known: Any = None) -> bool:
    """Whether it is tuples of numbers and text. A part that is `known` to be so is skipped."""
    if type(value) is tuple and _SCALARS.issuperset(map(type, value)):  # as most are
        return True
    waiting = [(value,)]
    while waiting:
        items = waiting.pop()
        if items is known or (kinds := {*map(type, items)}) <= _SCALARS:
            continue
        if not kinds - _SCALARS <= {tuple}:
            return False
        waiting += [item for item in items if type(item) is tuple]
    return True


_SCALARS = frozenset({int, float, str, bytes, bool, type(None)})
