"""From exact numbers to the 64-bit integers that the search adds up."""

from typing import NamedTuple

import numpy as np

from pebblpy.compiled import Words

from .instance import MAX_TOTAL_VALUE, Instance, whole_multiples

SUM_BITS = 60
FLOAT_ERROR = 2.0**-50
"""Covers the few roundings of a short formula in floating point."""


class Scaled(NamedTuple):
    """The usable items, in units of the greatest common divisors.

    Weights that are too long for one word lose their last `fine_bits` bits. That only relaxes
    the problem, so bounds stay valid, and the lost bits decide whether a solution fits.
    """

    weights: Words
    capacity: int
    fine_weights: Words
    fine_capacity: int
    fine_bits: int
    values: Words
    value_unit: tuple[float, float]
    """A numerator and a denominator."""
    value_error: float
    """The most by which a sum of values, in that unit, can miss the exact sum rounded once."""


def scale(instance: Instance) -> Scaled:
    weights, weight_unit = whole_multiples([instance.weights[item] for item in instance.usable])
    fine_bits = _excess_bits(sum(weights))
    capacity = min(instance.capacity // weight_unit, sum(weights))

    values, value_unit = whole_multiples([instance.values[item] for item in instance.usable])
    total = sum(map(abs, values))
    lost_bits = _excess_bits(total)
    if max(total * value_unit.numerator, value_unit.denominator) <= MAX_TOTAL_VALUE:
        unit, error = (float(value_unit.numerator), float(value_unit.denominator)), 0.0
    else:
        unit = float(value_unit * 2**lost_bits), 1.0
        gains = sum(value for value in values if value > 0) * value_unit
        error = float(gains * FLOAT_ERROR + len(values) * (2**lost_bits - 1) * value_unit)
    return Scaled(
        weights=np.array([weight >> fine_bits for weight in weights], np.int64),
        capacity=capacity >> fine_bits,
        fine_weights=np.array([weight % 2**fine_bits for weight in weights], np.int64),
        fine_capacity=capacity % 2**fine_bits,
        fine_bits=fine_bits,
        values=np.array([value >> lost_bits for value in values], np.int64),
        value_unit=unit,
        value_error=error,
    )


def _excess_bits(total: int) -> int:
    return max(total.bit_length() - SUM_BITS, 0)
