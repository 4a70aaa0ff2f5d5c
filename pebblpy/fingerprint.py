"""Digests of a problem's data, which tell whether two runs or two ranks have the same instance."""

import dis
import hashlib
import inspect
import pickle
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from . import codec
from .errors import InputError, ProblemError
from .problem import BaseProblem, DivisibleProblem


def digests_for_checkpoint(problem: BaseProblem[Any]) -> dict[str, bytes]:
    """One for each named part of the data, so that a refusal can say what differs."""
    return {name: _digest(value) or _pickled_digest(name, value) for name, value in _parts(problem)}


def digests_for_ranks(problem: BaseProblem[Any]) -> dict[str, bytes]:
    """Leaves out what may well differ by rank: handles, and lone counters, names and flags."""
    parts = ((name, value) for name, value in _parts(problem) if not isinstance(value, int | str))
    return {name: digest for name, value in parts if (digest := _digest(value))}


def _parts(problem: BaseProblem[Any]) -> Iterator[tuple[str, Any]]:
    if (declared := problem.fingerprint()) is not None:
        yield "data", [declared]
        return
    state: Any = object.__getstate__(problem)  # a dict, or one for attributes and one for slots
    classes = [owner for owner in type(problem).__mro__ if owner not in DivisibleProblem.__mro__]
    members: dict[str, Any] = {}
    for owner in reversed(classes):
        members |= {name: value for name, value in vars(owner).items() if name[:2] != "__"}
    for attributes in state if isinstance(state, tuple) else [state]:
        members |= attributes or {}
    members.pop("_abc_impl", None)
    modules = {owner.__module__ for owner in classes}
    seen: set[FunctionType] = set()
    for name, value in members.items():
        yield from _data_in(name, value, modules, seen)


def _data_in(name: str, value: Any, modules: set[str], seen: set[Any]) -> Iterator[tuple[str, Any]]:
    """The value if it is data. For one of the user's functions, the variables that it reads."""
    value = value.fget if isinstance(value, property) else inspect.unwrap(value)
    if not (inspect.isroutine(value) or inspect.isclass(value) or inspect.ismodule(value)):
        if not inspect.isdatadescriptor(value):
            yield name, value
    elif isinstance(value, FunctionType) and value.__module__ in modules and value not in seen:
        seen.add(value)
        read = {n: value.__globals__[n] for n in _names(value.__code__) if n in value.__globals__}
        for variable, held in {**read, **inspect.getclosurevars(value).nonlocals}.items():
            yield from _data_in(f"variable {variable}", held, modules, seen)


def _names(code: CodeType) -> Iterator[str]:
    """The global names that the code reads, in its comprehensions and inner functions too."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _digest(value: Any) -> bytes | None:
    try:
        return hashlib.sha256(codec.content(value)).digest()
    except (ProblemError, RecursionError):
        return None


def _pickled_digest(name: str, value: Any) -> bytes:
    import joblib

    try:
        return str(joblib.hash(value)).encode()
    except (pickle.PicklingError, TypeError, AttributeError):
        raise InputError(
            f"a checkpoint cannot tell whether the problem's {name}, a {type(value).__name__}, "
            "has changed. Define fingerprint() to return the data that makes the instance"
        ) from None
