"""Checks of the values that a user passes. A number may be None, for not given."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

from .errors import InputError
from .problem import BaseProblem


def check_whole(
    name: str, value: Any, least: int, most: float = math.inf, *, required: bool = False
) -> None:
    if value is None and not required:
        return
    if not (isinstance(value, Integral) and least <= int(value) <= most):
        raise InputError(f"{name} must be a whole number{_span(least, most)}, not {value!r}")


def check_number(name: str, value: Any, least: float = -math.inf, most: float = math.inf) -> None:
    """Both ends are allowed, and NaN never is."""
    if value is not None and not (isinstance(value, Real) and least <= float(value) <= most):
        raise InputError(f"{name} must be a number{_span(least, most)}, not {value!r}")


def check_choice(name: str, value: Any, choices: Collection[str]) -> None:
    if value not in tuple(choices):
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def numbers_below(limit: int, given: Any, noun: str) -> list[int]:
    """A list, set, array or other collection of numbers that count from 0, as integers."""
    try:
        numbers = list(given)
    except TypeError:
        raise InputError(f"expected a collection of {noun} numbers, not {given!r}") from None
    for number in numbers:
        is_whole = isinstance(number, Real) and not isinstance(number, bool) and number % 1 == 0
        if not (is_whole and 0 <= number < limit):
            raise InputError(f"there is no {noun} {number!r}: the {limit:,} of them count from 0")
    return [int(number) for number in numbers]


def check_is_problem(problem: Any) -> None:
    if not isinstance(problem, BaseProblem):
        raise TypeError(f"expected an instance of a pebblpy.Problem subclass, not {problem!r}")


def as_python(value: Any) -> Any:
    """A NumPy integer as Python's, since an unsigned or narrow one overflows."""
    return int(value) if isinstance(value, Integral) else value


def _span(least: float, most: float) -> str:
    if most < math.inf:
        return f" from {least:,} to {most:,}"
    return f", {least:,} or more" if least > -math.inf else ""
