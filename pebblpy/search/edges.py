"""Where `within_abs`, `within_rel` and `gap` end, with each number taken as it prints.

In floating point, 0.57 of 100 falls short of 57.
"""

import math
import sys
from fractions import Fraction
from numbers import Rational
from typing import cast

from ..result import relative_gap
from ..ties import LARGEST_WHOLE


def edge_of_amount(cost: float, amount: float) -> float:
    """The worst cost that is within an amount of a finite one."""
    if amount == math.inf:
        return math.inf
    return _comparable(_as_printed(cost) + _as_printed(amount), cost)


def edge_of_share(cost: float, share: float) -> float:
    """The worst cost that is within a share of a finite one's size."""
    exact = _as_printed(cost)
    return _comparable(exact + _as_printed(share) * abs(exact), cost)


def edge_of_gap(cost: float, gap: float) -> float:
    """The bound that is a gap below a cost, rounded so that its reported gap is no larger."""
    bound = float(edge_of_share(cost, -gap))
    return bound if relative_gap(cost, bound) <= gap else bound + 2 * math.ulp(cost)


def just_above(cost: float) -> float:
    if isinstance(cost, Rational):
        return cast(float, cost + Fraction(1, 2**200))
    return math.nextafter(cost, math.inf)


def _as_printed(number: float) -> Fraction:
    return Fraction(number if isinstance(number, Rational) else str(number))


def _comparable(edge: Fraction, cost: float) -> float:
    """The edge as a number that admits a cost which is on it, whether exact or rounded."""
    if isinstance(cost, Rational):
        if edge.denominator == 1:
            return edge.numerator
        return cast(float, edge if abs(edge) > LARGEST_WHOLE / 4 else max(edge, float(edge)))
    if abs(edge) > sys.float_info.max:
        return math.inf if edge > 0 else -math.inf
    return float(edge)
