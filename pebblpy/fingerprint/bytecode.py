"""What one function does and which names it uses, read from its bytecode.

The source file may have changed since it was imported, and a prompt has none.
"""

import dis
from dataclasses import dataclass, field
from functools import cache
from types import CodeType, ModuleType
from typing import Any

from .output import for_output_only

_ATTRIBUTE_LOADS = ("LOAD_ATTR", "LOAD_METHOD")
_ONLY_LAYOUT = ("NOP", "EXTENDED_ARG")


@dataclass
class Summary:
    """Of a function and its inner ones, without comments, docstrings and line numbers."""

    operations: list[Any] = field(default_factory=list)
    variables: list[list[str]] = field(default_factory=list)
    """Each global that it loads, with the attributes that follow: ``["config", "BUDGET"]``."""
    imports: list[tuple[str, int, tuple[str, ...]]] = field(default_factory=list)
    """The module, the number of leading dots and the names of each import statement."""
    read: set[str] = field(default_factory=set)
    """Every name and every string by which it may read something, except in ``x.name += 1``."""
    shown: set[str] = field(default_factory=set)
    """Those that it reads for a message. They are in `read` only if they have another use."""
    assigned: set[str] = field(default_factory=set)
    """The globals that it sets."""


@cache
def summarise(code: CodeType) -> Summary:
    summary = Summary()
    _add(code, summary)
    return summary


def summarise_roughly(code: CodeType, scope: dict[str, Any]) -> Summary:
    """Takes any name for a global, or for a member of a module that is one.

    It spares pebblpy's own kernels a disassembly at each start.
    """
    summary = Summary([code.co_code, names := code.co_names])
    for name in names:
        if isinstance(module := scope.get(name), ModuleType):
            summary.variables += [[name, member] for member in names if member in vars(module)]
        else:
            summary.variables.append([name])
    for constant in code.co_consts:
        inner = summarise_roughly(constant, scope) if isinstance(constant, CodeType) else None
        summary.operations.append(inner.operations if inner else constant)
        summary.variables += inner.variables if inner else []
    return summary


def _add(code: CodeType, summary: Summary) -> None:
    steps = list(dis.get_instructions(code))
    for_output = for_output_only(steps)
    steps = [step for step in steps if step.opname not in _ONLY_LAYOUT]
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    summary.operations.append([*parameters, code.co_exceptiontable])
    path: list[str] = []
    for place, step in enumerate(steps):
        operation, argument = step.opname, _argument(code, step)
        if isinstance(argument, CodeType):
            _add(argument, summary)
            continue
        summary.operations += operation, argument

        if operation in ("LOAD_GLOBAL", "LOAD_NAME"):
            summary.variables.append(path := [argument])
        elif operation in _ATTRIBUTE_LOADS:
            path.append(argument)
        else:
            path = []

        if operation == "IMPORT_NAME":
            dots, names = steps[place - 2].argval, steps[place - 1].argval
            summary.imports.append((argument, dots, names or ()))
        elif operation == "STORE_GLOBAL":
            summary.assigned.add(argument)
        elif not _only_writes(operation, steps[place - 1].opname):
            words = argument if isinstance(argument, tuple | frozenset) else [argument]
            names = summary.shown if step.offset in for_output else summary.read
            names.update(word for word in words if isinstance(word, str))


def _only_writes(operation: str, previous: str) -> bool:
    return operation == "STORE_ATTR" or (operation == "LOAD_ATTR" and previous == "COPY")


def _argument(code: CodeType, step: dis.Instruction) -> Any:
    """Constants and names stand for themselves, since a docstring shifts their numbers."""
    if step.opcode in dis.hasconst:
        return code.co_consts[step.arg or 0]
    return step.argval if step.opcode in dis.hasname or step.opcode in dis.hasfree else step.arg
