"""Where to cut a column of numbers, after Boros, Hammer, Ibaraki and Kogan.

A threshold lies between values of different classes, and is worth the pairs of rows of different
classes that it is the first to tell apart. They are added until the column separates every such
pair that it can, or the budget is used.
"""

import sys
from decimal import Decimal

import numpy as np

from .columns import Floats, Integers


def choose_thresholds(values: Floats, labels: Integers, weights: Floats, budget: int) -> Floats:
    """At most `budget` thresholds, in rising order, for a column without gaps."""
    distinct, ranks = np.unique(values, return_inverse=True)
    table = class_table(ranks, len(distinct), labels, weights)
    cuts = 1 + np.flatnonzero(((table[:, :-1] + table[:, 1:]) > 0).sum(axis=0) > 1)
    if len(cuts) > budget:
        below = table.cumsum(axis=1)[:, np.r_[cuts, len(distinct)] - 1]
        cuts = cuts[_most_separating(np.pad(below, ((0, 0), (1, 0))), budget) - 1]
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
    rounded = (float(f"{target:.{digits}g}") for digits in range(1, 18) for target in targets)
    return next((number for number in rounded if low <= number < high), low)


def digits(number: float) -> int:
    """How many significant digits it takes to write a number."""
    return len(Decimal(repr(number)).normalize().as_tuple().digits)


def _most_separating(below: Floats, budget: int) -> Integers:
    """Choose cuts, given each class's weight below each. The first and last are the column's ends.

    Every pass splits the intervals that gain nearly as much as the best one.
    """
    chosen = np.array([0, below.shape[1] - 1])
    while (room := budget + 2 - len(chosen)) > 0:
        starts, lengths = chosen[:-1], np.diff(chosen)
        left = below[:, :-1] - below[:, starts].repeat(lengths, axis=1)
        right = below[:, chosen[1:]].repeat(lengths, axis=1) - below[:, :-1]
        pairs = left.sum(axis=0) * right.sum(axis=0) - (left * right).sum(axis=0)
        most = np.maximum.reduceat(pairs, starts)
        winners = np.flatnonzero(pairs == most.repeat(lengths))
        best = winners[np.searchsorted(winners, starts)]
        splitting = np.argsort(-most, kind="stable")[: min(room, (most > most.max() / 8).sum())]
        if not len(splitting):
            break
        chosen = np.union1d(chosen, best[splitting])
    return chosen[1:-1]
