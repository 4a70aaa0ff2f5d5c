"""Coefficients as whole numbers, so that flows and reductions make no rounding errors."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ...anneal.core.model import check_finite
from .spins import Integers

BITS = 56
"""The sizes of all coefficients come to less than 2 to this power."""
BITS_OF_A_DOUBLE = 53
SUMMING_ERROR = 2**8


@dataclass(frozen=True)
class Scale:
    exponent: int
    """A whole cost of 1 stands for 2 to this power."""
    error: int
    """How far a solution's cost may be from its value. It is 0 if sums of the data are exact."""

    @classmethod
    def fitting(cls, *coefficients: ArrayLike) -> "Scale":
        data = np.concatenate([np.asarray(each, np.float64).ravel() for each in coefficients])
        check_finite(data)
        exponent = math.frexp(np.abs(data).sum())[1] - BITS
        coarse = exponent + BITS - BITS_OF_A_DOUBLE
        if (np.ldexp(np.rint(np.ldexp(data, -coarse)), coarse) == data).all():
            return cls(exponent, 0)
        scaled = np.ldexp(data, -exponent)
        return cls(exponent, SUMMING_ERROR + math.ceil(np.abs(scaled - np.rint(scaled)).sum()))

    def whole(self, coefficients: ArrayLike) -> Integers:
        scaled = np.ldexp(np.asarray(coefficients, np.float64), -self.exponent)
        return np.asarray(np.rint(scaled), np.int64)

    def finer(self, bits: int) -> "Scale":
        return Scale(self.exponent - bits, self.error << bits)

    def least_value(self, cost: int) -> float:
        """No solution of this cost or more has a lower value."""
        with np.errstate(over="ignore"):
            return float(np.ldexp(float(cost - self.error), self.exponent))

    @property
    def tolerance(self) -> float:
        """Wide enough that a bound which equals the incumbent's cost prunes."""
        return math.ldexp(3 * self.error, self.exponent)
