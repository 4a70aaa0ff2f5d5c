"""How close two numbers must be to count as one, and the grids on which ties are ordered."""

import math
from fractions import Fraction
from numbers import Rational
from typing import Any

ROUNDING = 1e-12
WIDEST_TIE = 1e-3
LARGEST_WHOLE = 2.0**53
"""Up to here a float tells whole numbers apart, so they must not tie."""


def default_tolerance(cost: float) -> float:
    """For a finite float, when the problem has none. The compiled loop runs this function too."""
    size = abs(cost)
    return ROUNDING * size if size > LARGEST_WHOLE else min(ROUNDING * size, WIDEST_TIE)


def on_default_grid(cost: float) -> float:
    """A finite float, rounded to about its default tolerance."""
    if WIDEST_TIE / ROUNDING <= abs(cost) <= LARGEST_WHOLE:
        return round(cost, 3)
    return float(f"{cost:.12e}")


def on_binary_grid(cost: float, tolerance: float) -> float:
    """A finite cost, rounded to the largest power of two that is within a tolerance."""
    step: Any = math.ldexp(0.5, math.frexp(tolerance)[1])
    if isinstance(cost, Rational):
        step = Fraction(step)
    raised = cost + step / 2
    nearest: float = raised - raised % step
    return nearest
