"""The solutions that a caller gives a search to start from."""

import reprlib
from collections.abc import Iterable
from numbers import Number
from typing import Any

from ..errors import InputError, errors_in
from ..problem import BaseProblem
from .repository import as_number


def checked_start(problem: BaseProblem[Any], start: Iterable[Any]) -> list[tuple[float, Any]]:
    """Each pair as the problem has checked and normalised it."""
    checked = []
    for place, pair in enumerate(start):
        with errors_in(f"start[{place}]"):
            checked.append(_checked_pair(problem, pair))
    return checked


def _checked_pair(problem: BaseProblem[Any], pair: Any) -> tuple[float, Any]:
    try:
        claimed, given = pair
    except (TypeError, ValueError):
        raise InputError(f"expected a pair (value, solution), not {reprlib.repr(pair)}") from None
    value, solution = problem.checked_solution(claimed, given)
    if not isinstance(as_number(value), Number) or value != value:
        raise InputError(f"the value must be a number, not {reprlib.repr(value)}")
    return value, solution
