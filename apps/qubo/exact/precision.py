"""How values are reported, and how close two must be to tie."""

import math
import sys
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from ...anneal.problems.exact_numbers import Numbers
from .scale import Scale

RELATIVE_TOLERANCE = Fraction(1, 10**9)
"""No tolerance is more than this share of the value."""
NEGLIGIBLE = 1e-6
SHARE_OF_RESOLUTION = 1e-3
FINEST_GRAIN = 2.0**-10
TINY = sys.float_info.min
LARGEST_WHOLE = 2.0**64
"""Doubles that are all larger are whole by accident."""


@dataclass(frozen=True)
class Precision:
    tolerance: Fraction = Fraction(0)
    grain: float = math.inf
    """A value is a double unless doubles of its size are further apart than this."""
    whole: bool = False

    @classmethod
    def of(cls, coefficients: Numbers, scale: Scale) -> "Precision":
        """The scale's own tolerance, unless that would hide differences between coefficients.

        A cost of 0.01 beside a penalty of 1e12 shows only as such a difference. It counts if a
        tenth of the differences are as small, since any long list has a few by chance.
        """
        if not scale.error:
            return cls()
        sizes = np.unique(np.abs(np.append(coefficients, 0)))
        if (sizes.dtype == object or sizes[1] < LARGEST_WHOLE) and not (sizes % 1).any():
            return cls(grain=1, whole=True)
        step = float(np.quantile(np.diff(sizes).astype(np.float64), 0.1, method="lower"))
        harmless = max(SHARE_OF_RESOLUTION * step * len(sizes), NEGLIGIBLE)
        return cls(min(scale.tolerance, Fraction(harmless)), max(step / 2, FINEST_GRAIN))

    def tolerance_at(self, value: Any) -> Any:
        """A double for a double, and otherwise exact."""
        tolerance = min(self.tolerance, RELATIVE_TOLERANCE * abs(value))
        return float(tolerance) if isinstance(value, float) else tolerance

    def rounding_error(self, value: Any) -> float:
        """Of `reported`. Sums of doubles that come to less than `TINY` are exact."""
        exact = not self.tolerance or not isinstance(value, float) or abs(value) < TINY
        return 0 if exact else math.ulp(value)

    def reported(self, value: Fraction) -> Any:
        """The order of values and bounds is kept, so a bound stays true."""
        exact = math.ceil(value) if self.whole or value.denominator == 1 else value
        try:
            nearest = float(exact)
        except OverflowError:
            return math.inf if value > 0 else -math.inf
        return nearest if math.ulp(nearest) <= self.grain else exact

    def total(self, terms: Numbers) -> Any:
        """Their sum, rounded once at most."""
        listed = terms[terms != 0].tolist()
        if terms.dtype == object:
            return self.reported(Fraction(sum(listed)))
        if math.ulp(nearest := math.fsum(listed)) <= self.grain:
            return nearest
        return self.reported(sum(map(Fraction, listed), Fraction(0)))
