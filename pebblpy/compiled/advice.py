"""Refuses a compiled problem that cannot work, in a few lines to act on where numba has pages."""

import linecache
import re
import reprlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from numbers import Integral
from pathlib import Path
from typing import Any

import numba
import numpy as np

from ..errors import ProblemError
from .loop import Words

_ADVICE = {
    "Untyped global name": (
        "A kernel can call only other kernels, and read only global numbers and arrays. Decorate "
        "a function with @kernel, and pass other data through workspace()"
    ),
    "compiled.loop.py": "The calls are push(search, bound, child) and offer(search, value, words)",
    "NRT required|Only accept returning of array": (
        "With allocates=False a kernel cannot make arrays. Put scratch arrays, and no lists, in "
        "workspace(), or use a plain @kernel"
    ),
    "No conversion .* to none": "The step must return nothing: it reports through push and offer",
    "": "Check the types there: data is the tuple from workspace(), and node is an int64 array",
}


def root_of(problem: Any) -> Words:
    """The root's words. Floats are refused even if whole, as their fractions would be cut later."""
    root = problem.root()
    with suppress(TypeError, OverflowError):
        if all(isinstance(word, Integral | np.bool_) for word in root):
            return np.array(root, dtype=np.int64)
    raise ProblemError(
        f"{type(problem).__name__}.root() must return a row of 64-bit integers, not "
        f"{reprlib.repr(root)}. Give it dtype=np.int64. To keep floats in a node, return "
        "floats.view(np.int64), and read them in the step as node.view(np.float64)"
    )


def check_step(problem: Any, data: tuple[Any, ...]) -> None:
    """Refuse a step that is no kernel, and data that numba has no type for."""
    name = type(problem).__name__
    if not numba.extending.is_jitted(problem.step) or hasattr(problem.step, "__self__"):
        raise ProblemError(f"{name} needs `step = staticmethod(f)`, where f is a @kernel")
    for place, item in enumerate(data):
        try:
            numba.typeof(item)
        except ValueError:
            raise ProblemError(
                f"item {place} of {name}.workspace() is a {type(item).__name__} that a kernel "
                "cannot take. Use numbers, NumPy arrays of numbers, and tuples of those"
            ) from None


@contextmanager
def advising_on(step: Any) -> Iterator[None]:
    try:
        yield
    except numba.core.errors.NumbaError as error:
        text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
        cause = next(line for line in text.splitlines() if not line.startswith("Failed in"))
        advice = next(advice for sign, advice in _ADVICE.items() if re.search(sign, text))
        raise ProblemError(
            f"numba cannot compile {step.__name__}: {cause.strip(' -:')}\n{_place(text, step)}\n"
            f"{advice}. With NUMBA_DISABLE_JIT=1 the step runs as Python."
        ) from error


def _place(text: str, step: Any) -> str:
    """The innermost line that numba names outside the libraries, or else the step's first."""
    libraries = Path(numba.__file__).parent, Path(__file__).parent
    code = step.py_func.__code__
    path, line = next(
        (
            (path, int(line))
            for path, line in re.findall(r'File "(.+)", line (\d+)', text)
            if not any(Path(path).resolve().is_relative_to(home.resolve()) for home in libraries)
        ),
        (code.co_filename, code.co_firstlineno),
    )
    return f"  {path}, line {line}: {linecache.getline(path, line).strip()}"
