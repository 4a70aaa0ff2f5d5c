"""The digests by which a checkpoint of format 1 knows its instance. They must never change."""

import dis
import hashlib
import inspect
import pickle
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from .. import codec
from ..errors import ProblemError
from ..problem import BaseProblem, DivisibleProblem

_PREFIX, _SUFFIX = "instance: its ", " differs"


def split_identity(identity: dict[str, Any]) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The settings as format 2 has them, and the digests, which format 1 kept among them."""
    settings = {name: value for name, value in identity.items() if not name.startswith(_PREFIX)}
    digests = {
        name.removeprefix(_PREFIX).removesuffix(_SUFFIX): identity[name]
        for name in identity.keys() - settings.keys()
    }
    return settings | {"node format": 1}, digests


def digests_of(problem: BaseProblem[Any]) -> dict[str, bytes | None]:
    """A built-in problem whose `fingerprint` has changed since has `format_1_fingerprint`."""
    declared = getattr(problem, "format_1_fingerprint", problem.fingerprint)()
    parts = _attributes_and_variables(problem) if declared is None else [("data", [declared])]
    return {name: _digest(value) for name, value in parts}


def _attributes_and_variables(problem: BaseProblem[Any]) -> Iterator[tuple[str, Any]]:
    state: Any = object.__getstate__(problem)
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
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _digest(value: Any) -> bytes | None:
    try:
        return hashlib.sha256(codec.content(value)).digest()
    except (ProblemError, RecursionError):
        import joblib

    try:
        return str(joblib.hash(value)).encode()
    except (pickle.PicklingError, TypeError, AttributeError):
        return None
