"""Where to cut a column of numbers, after Boros, Hammer, Ibaraki and Kogan.

A threshold lies between values of different classes, and is worth the pairs of rows of different
classes that it is the first to tell apart. They are added until the column separates every such
pair that it can, or the budget is used. That spreads them evenly, so a part of a larger budget
goes first to where the class shares change most abruptly.
"""

import sys
from collections.abc import Callable
from decimal import Decimal

import numpy as np

from .columns import Floats, Integers

EVEN_THRESHOLDS = 12
"""With rows for no more than these, an abrupt change is mostly chance."""


def choose_thresholds(values: Floats, labels: Integers, weights: Floats, budget: int) -> Floats:
    """At most `budget` thresholds, in rising order, for a column without gaps."""
    distinct, ranks = np.unique(values, return_inverse=True)
    table = class_table(ranks, len(distinct), labels, weights)
    cuts = 1 + np.flatnonzero(((table[:, :-1] + table[:, 1:]) > 0).sum(axis=0) > 1)
    if len(cuts) > budget:
        below = table.cumsum(axis=1)[:, np.r_[cuts, len(distinct)] - 1]
        below = np.pad(below, ((0, 0), (1, 0)))
        chosen = _bisected(
            below, np.array([0, len(cuts) + 1]), (budget - EVEN_THRESHOLDS) // 3, _purity_gained
        )
        cuts = cuts[_bisected(below, chosen, budget, _pairs_separated)[1:-1] - 1]
    neighbours = zip(distinct[cuts - 1].tolist(), distinct[cuts].tolist(), strict=True)
    return np.unique([short_threshold(low, high) for low, high in neighbours])


def class_table(groups: Integers, size: int, labels: Integers, weights: Floats) -> Floats:
    """The weight of each class in each of `size` groups, with shape (classes, groups)."""
    classes = labels.max(initial=0) + 1
    cells = np.bincount(labels * size + groups, weights, classes * size)
    return cells.reshape(classes, size).astype(float)


def short_threshold(low: float, high: float) -> float:
    """A number of fewest digits with ``low <= number < high``, near the middle where it can be."""
    if low <= 0 < high:
        return 0.0
    low, high = max(low, -sys.float_info.max), min(high, sys.float_info.max)
    targets = (low / 2 + high / 2, low)
    for count in range(1, 18):
        rounded = (float(f"{target:.{count}g}") for target in targets)
        if fitting := [number for number in rounded if low <= number < high]:
            return max(fitting, key=float.is_integer)
    return low


def digits(number: float) -> int:
    """How many significant digits it takes to write a number."""
    return len(Decimal(repr(number)).normalize().as_tuple().digits)


def _pairs_separated(left: Floats, right: Floats) -> Floats:
    return np.asarray(left.sum(axis=0) * right.sum(axis=0) - (left * right).sum(axis=0))


def _purity_gained(left: Floats, right: Floats) -> Floats:
    """The fall in Gini impurity."""
    ours, theirs = left.sum(axis=0), right.sum(axis=0)
    contrast = ((left * theirs - right * ours) ** 2).sum(axis=0)
    return np.asarray(contrast / np.maximum(ours * theirs * (ours + theirs), sys.float_info.min))


def _bisected(
    below: Floats, chosen: Integers, budget: int, worth: Callable[[Floats, Floats], Floats]
) -> Integers:
    """Add to the chosen cuts, of which the first and last are the column's ends.

    `below` has each class's weight below each cut. Every pass splits the intervals that gain
    nearly as much as the best one.
    """
    while (room := budget + 2 - len(chosen)) > 0:
        starts, lengths = chosen[:-1], np.diff(chosen)
        left = below[:, :-1] - below[:, starts].repeat(lengths, axis=1)
        right = below[:, chosen[1:]].repeat(lengths, axis=1) - below[:, :-1]
        gains = worth(left, right)
        most = np.maximum.reduceat(gains, starts)
        winners = np.flatnonzero(gains == most.repeat(lengths))
        best = winners[np.searchsorted(winners, starts)]
        splitting = np.argsort(-most, kind="stable")[: min(room, (most > most.max() / 8).sum())]
        if not len(splitting):
            break
        chosen = np.union1d(chosen, best[splitting])
    return chosen
