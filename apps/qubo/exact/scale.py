"""Coefficients as whole numbers, so that flows and reductions make no rounding errors."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ...anneal.core.model import check_finite
from ...anneal.problems.exact_numbers import Numbers
from .spins import Integers

BITS = 56
"""The sizes of all coefficients come to less than 2 to this power."""
BITS_OF_A_DOUBLE = 53
SUMMING_ERROR = 2**8


@dataclass(frozen=True)
class Scale:
    """A whole cost stands for the value ``offset + unit * cost``."""

    unit: Fraction
    error: int = 0
    """How far, in units, a solution's cost may be from its value."""
    offset: Fraction = Fraction(0)

    def finer(self, bits: int) -> "Scale":
        return Scale(self.unit / 2**bits, self.error << bits, self.offset)

    def least_value(self, cost: int) -> Fraction:
        """No solution of this cost or more has a lower value."""
        return self.offset + self.unit * (cost - self.error)

    @property
    def tolerance(self) -> Fraction:
        """Wide enough that a bound which equals the incumbent's cost prunes."""
        return 3 * self.error * self.unit


def rounded(coefficients: Numbers) -> tuple[Scale, Integers]:
    """In a unit that leaves no error if all their sums are exact as doubles."""
    doubles = np.asarray(coefficients, np.float64)
    check_finite(doubles)
    exponent = math.frexp(np.abs(doubles).sum())[1] - BITS
    scaled = np.ldexp(doubles, -exponent)
    whole, coarse = np.rint(scaled), exponent + BITS - BITS_OF_A_DOUBLE
    exact = (np.ldexp(np.rint(np.ldexp(doubles, -coarse)), coarse) == coefficients).all()
    error = 0 if exact else SUMMING_ERROR + math.ceil(np.abs(scaled - whole).sum())
    return Scale(Fraction(2) ** exponent, error), whole.astype(np.int64)


def unrounded(coefficients: Numbers) -> tuple[Scale, Numbers]:
    """As Python integers of any length."""
    if coefficients.dtype == object:
        common = math.lcm(*(each.denominator for each in coefficients))
        whole = np.array([int(each * common) for each in coefficients], object)
        return Scale(Fraction(1, common)), whole
    mantissas, exponents = np.frexp(coefficients)
    least = int(exponents.min(initial=0))
    whole = np.ldexp(mantissas, BITS_OF_A_DOUBLE).astype(np.int64).astype(object)
    unit = Fraction(2) ** (least - BITS_OF_A_DOUBLE)
    return Scale(unit), whole << (exponents - least).astype(object)


def shortened(weights: Numbers, constant: int, unit: Fraction) -> tuple[Scale, Integers]:
    """Long integers in `BITS` bits. The constant goes into the scale, and so costs no digits."""
    divisor = math.gcd(*weights) or 1
    excess = max((int(np.abs(weights).sum()) // divisor).bit_length() - BITS, 0)
    step = divisor << excess
    whole = (weights + step // 2) // step
    error = -(-int(np.abs(weights - whole * step).sum()) // step)
    return Scale(unit * step, error, unit * constant), whole.astype(np.int64)
