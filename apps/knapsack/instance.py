"""A capacity and items, held as exact numbers."""

import math
from bisect import bisect
from collections.abc import Iterable, Sequence
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from itertools import accumulate
from typing import Any

from pebblpy import InputError

MAX_ITEMS = 100_000
MAX_EXPONENT = 100
MAX_WEIGHT_DIGITS = 30
MAX_TOTAL_VALUE = 2**53
"""The engine compares values as floats, which tell whole numbers apart up to here."""

Exact = int | Fraction


class ItemError(InputError):
    """A fault of one item, so that a reader can name its line."""

    def __init__(self, item: int, cause: str) -> None:
        super().__init__(item, cause)
        self.item, self.cause = item, cause

    def __str__(self) -> str:
        return f"item {self.item}: {self.cause}"


class Instance:
    """Numbers are integers, fractions, decimal strings, or floats, which count as they print."""

    def __init__(
        self,
        capacity: Any,
        weights: Iterable[Any],
        values: Iterable[Any],
        names: Iterable[str] | None = None,
    ) -> None:
        self.capacity = exact(capacity, "capacity")
        self.weights = _exact_column(weights, "weight")
        self.values = _exact_column(values, "value")
        self.names = tuple(map(str, range(len(self.weights)) if names is None else names))
        if not len(self.weights) == len(self.values) == len(self.names):
            raise InputError("weights, values and names must have one entry for each item")
        self.usable = [item for item, weight in enumerate(self.weights) if weight <= self.capacity]
        """The items that are no heavier than the capacity."""
        self._check_limits()

    def names_of(self, solution: Iterable[int]) -> list[str]:
        return [self.names[item] for item in solution]

    def weight_of(self, solution: Iterable[int]) -> Exact:
        return sum(self.weights[item] for item in solution)

    def value_of(self, solution: Iterable[int]) -> float:
        """The exact sum: an integer if it is whole, and otherwise rounded once."""
        total = sum(self.values[item] for item in solution)
        return int(total) if total.denominator == 1 else float(total)

    def _check_limits(self) -> None:
        if len(self.weights) > MAX_ITEMS:
            raise ItemError(MAX_ITEMS, f"there are more than {MAX_ITEMS:,} items")
        weights, _ = whole_multiples([self.weights[item] for item in self.usable])
        self._check_total(
            weights,
            10**MAX_WEIGHT_DIGITS - 1,
            f"the weights up to here add up to more than {MAX_WEIGHT_DIGITS} digits, "
            "counting to the last decimal place of any weight; round them",
        )
        self._check_total(
            [abs(self.values[item]) for item in self.usable],
            MAX_TOTAL_VALUE,
            "the values up to here add up to more than 2^53; use a larger unit",
        )

    def _check_total(self, sizes: Sequence[Any], most: int, cause: str) -> None:
        """There is a size for each usable item."""
        if sum(sizes) > most:
            raise ItemError(self.usable[bisect(list(accumulate(sizes)), most)], cause)


def exact(number: Any, role: str) -> Exact:
    """A capacity, a weight or a value, with no rounding."""
    text = str(number)
    if text.isdecimal() and len(text) <= MAX_EXPONENT:  # most are, and Decimal is slow
        return int(text)
    shown = f"the {role} {text[:40]!r}"
    if not isinstance(number, Fraction):
        try:
            number = Decimal(text)
        except InvalidOperation:
            raise InputError(f"{shown} is not a number such as 1200, 0.5 or 1e3") from None
        if not number.is_finite():
            raise InputError(f"{shown} is not finite")
        if abs(number.adjusted()) > MAX_EXPONENT:
            raise InputError(f"{shown} has an exponent beyond {MAX_EXPONENT}")
    if number < 0 and role != "value":
        raise InputError(f"{shown} is negative")
    numerator, denominator = number.as_integer_ratio()
    return int(numerator) if denominator == 1 else Fraction(numerator, denominator)


def whole_multiples(numbers: Sequence[Exact]) -> tuple[list[int], Fraction]:
    """The numbers as multiples of their greatest common divisor, and that divisor."""
    scale = math.lcm(*{number.denominator for number in numbers})
    whole = [number.numerator * (scale // number.denominator) for number in numbers]
    divisor = math.gcd(*whole) or 1
    return [number // divisor for number in whole], Fraction(divisor, scale)


def _exact_column(numbers: Iterable[Any], role: str) -> tuple[Exact, ...]:
    column: list[Exact] = []
    try:
        for number in numbers:
            column.append(exact(number, role))
    except InputError as error:
        raise ItemError(len(column), str(error)) from None
    return tuple(column)
