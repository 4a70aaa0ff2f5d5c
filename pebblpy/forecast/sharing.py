"""Notices a problem that remembers its nodes in a place which the probes would share.

It would then skip, in the search, the nodes that it had met in a probe.
"""

import inspect
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from itertools import islice
from types import FunctionType, ModuleType
from typing import Any

from ..fingerprint.bytecode import summarise
from ..fingerprint.dependencies import Dependencies, kind_of, members_of
from ..fingerprint.libraries import is_library
from ..fingerprint.problem import attributes_of, users_classes
from ..problem import BaseProblem, Problem

DEEPEST, WIDEST = 4, 16
"""How far into a collection a sign of change is looked for."""
MOST_BYTES = 1 << 24


def shared_data(problem: BaseProblem[Any], copied: bool) -> list[Any]:
    """What a user's methods can reach, and may change, that a probe has no copy of."""
    if not isinstance(problem, Problem) or not (classes := users_classes(problem)):
        return []
    members = members_of(classes)
    reach = Dependencies(is_library, with_data=False)
    reach.add("methods", "methods", [m for m in members.values() if kind_of(m) == "code"], "code")
    values = [*members.values(), *(() if copied else attributes_of(problem).values())]
    for function in reach.code:
        if isinstance(function, FunctionType) and not is_library(function.__module__):
            values += _variables_of(function)
    return [value for value in values if kind_of(value) == "data"]


def signature(value: Any, depth: int = DEEPEST) -> Any:
    """A cheap summary, which changes when a collection grows or an array is written to."""
    with suppress(TypeError, ValueError), memoryview(value) as view:
        return zlib.crc32(view.tobytes()) if view.nbytes <= MOST_BYTES else None
    if not is_library(type(value).__module__):
        value = value if isinstance(value, dict | list | set) else getattr(value, "__dict__", None)
    if not depth or not isinstance(value, dict | list | set | deque | tuple):
        return None
    try:
        inner = list(islice(value.values() if isinstance(value, dict) else value, WIDEST))
    except RuntimeError:  # another thread is changing it
        return object()
    return len(value), [signature(item, depth - 1) for item in inner]


def _variables_of(function: FunctionType) -> Iterator[Any]:
    for name, *attributes in summarise(function.__code__).variables:
        yield reduce(_in_module, attributes, function.__globals__.get(name))
    with suppress(ValueError):  # a variable that is not assigned yet
        yield from inspect.getclosurevars(function).nonlocals.values()
    yield from function.__defaults__ or ()


def _in_module(owner: Any, name: str) -> Any:
    return vars(owner).get(name) if isinstance(owner, ModuleType) else owner
