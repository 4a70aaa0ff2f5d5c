"""Coefficients as the user gave them, and sums of them that lose nothing to cancellation."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.model import Floats

Numbers = NDArray[Any]
"""Doubles, or Python's numbers where doubles would round them."""

FEW_TERMS = 10_000
"""So many are summed exactly in under a millisecond."""


def exact_numbers(given: Iterable[Any], doubles: Floats) -> Numbers:
    """The doubles, unless they differ from the numbers that they were made from."""
    numbers = [each.item() if isinstance(each, np.generic) else each for each in given]
    if numbers == doubles.tolist():
        return doubles
    return np.array([each if type(each) is int else Fraction(each) for each in numbers], object)


def exact_weights(given: Iterable[Any], doubles: Floats) -> Numbers:
    """Looks at the given weights only if they may be whole numbers too long for a double."""
    return exact_numbers(given, doubles) if (np.abs(doubles) >= 2**53).any() else doubles


def exact_sum(terms: Numbers) -> float:
    """Rounded once, at the end, unless the terms are many and do not cancel."""
    total = float(terms.sum())
    if terms.dtype == object or (
        len(terms) > FEW_TERMS and not cancels(total, np.abs(terms).sum())
    ):
        return total
    return math.fsum(terms[terms != 0].tolist())


def cancels(total: float, size: float) -> bool:
    """Whether a sum is so far below the size of its terms that it has lost digits."""
    return bool(abs(total) < 1e-3 * size)
