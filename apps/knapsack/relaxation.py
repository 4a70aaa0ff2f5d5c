"""Linear relaxations, which put a price on weight and on the number of items."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pebblpy.compiled import Words

from .scaling import Scaled

MOST_PRICE_STEPS = 50


class Filling(NamedTuple):
    """Dantzig's solution: items by falling value per weight, and a part of the break item."""

    ranking: Words
    whole_items: int
    items: float
    value: float
    weight_price: float


class Relaxation(NamedTuple):
    """Prices that bound the solutions with at most `limit` items, or at least if negative."""

    weight_price: float
    item_price: float
    limit: int
    bound: float

    def margins(self, weights: NDArray[Any], values: NDArray[Any]) -> NDArray[Any]:
        """What each item is worth beyond its price."""
        return np.asarray(values - self.item_price - self.weight_price * weights)


def fill(items: Scaled, item_price: float) -> Filling:
    """Solve the linear relaxation in which taking any item costs `item_price`."""
    gains = items.values - item_price
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.where(gains > 0, gains / items.weights, 0.0)
    ranking = np.argsort(-ratios, kind="stable")
    loads = np.cumsum(items.weights[ranking[: np.count_nonzero(ratios)]])
    whole = int(np.searchsorted(loads, items.capacity, side="right"))
    value = float(items.values[ranking[:whole]].sum())
    if whole == len(loads):
        return Filling(ranking, whole, whole, value, 0.0)
    broken = ranking[whole]
    part = float(1 - (loads[whole] - items.capacity) / items.weights[broken])
    value += part * float(items.values[broken])
    return Filling(ranking, whole, whole + part, value, float(ratios[broken]))


def relaxations(items: Scaled) -> tuple[Relaxation, Relaxation, Relaxation]:
    """Dantzig's bound, then the bounds for solutions with fewer and with more items than its own.

    Dantzig's solution holds a fractional number of items, which no real one does. Where values
    follow weights, this split is what closes the gap.
    """
    start = fill(items, 0.0)
    plain = Relaxation(start.weight_price, 0.0, 0, start.value)
    count = start.whole_items
    fewer = _with_count(items, count, start, allowed=(0.0, 0.0))
    lightest = np.argsort(items.weights, kind="stable")[: count + 1]
    if len(lightest) == count or items.weights[lightest].sum() > items.capacity:
        return plain, fewer, Relaxation(0.0, 0.0, 0, -math.inf)
    allowed = (count + 1.0, float(items.values[lightest].sum()))
    return plain, fewer, _with_count(items, count + 1, start, allowed)


def _with_count(
    items: Scaled, count: int, start: Filling, allowed: tuple[float, float]
) -> Relaxation:
    """Find the item price that gives the least bound.

    As a function of that price, the bound is convex, and each solution's (count, value) is a
    line below it. Cross the lines of one solution that breaks the count and one that keeps it.
    """
    best = Relaxation(start.weight_price, 0.0, count, start.value)
    direction = 1 if allowed[0] <= start.whole_items else -1
    barred = (start.items, start.value)
    for _ in range(MOST_PRICE_STEPS if start.items != count else 0):
        price = (barred[1] - allowed[1]) / (barred[0] - allowed[0])
        if direction * price <= 0:
            break
        filling = fill(items, price)
        bound = filling.value + price * (count - filling.items)
        if bound < best.bound:
            best = Relaxation(filling.weight_price, price, count, bound)
        if math.isclose(bound, allowed[1] + price * (count - allowed[0]), rel_tol=1e-14):
            break
        if direction * (filling.items - count) > 0:
            barred = (filling.items, filling.value)
        else:
            allowed = (filling.items, filling.value)
    return best
