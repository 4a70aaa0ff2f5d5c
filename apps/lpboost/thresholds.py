"""Where to cut a column of numbers, after Boros, Hammer, Ibaraki and Kogan.

A threshold lies between values of different classes, and is worth the pairs of rows of different
classes that it is the first to tell apart. They are added until the column separates every such
pair that it can, or the budget is used. That spreads them evenly, so a part of a larger budget
goes first to where the class shares change most abruptly.

Many short columns are done at once, laid end to end, as one at a time would be mostly overhead.
"""

import math
import sys
from collections.abc import Callable
from decimal import Decimal
from itertools import pairwise

import numpy as np

from .columns import Bits, Floats, Integers

EVEN_THRESHOLDS = 12
"""With rows for no more than these, an abrupt change is mostly chance."""

_POWERS_OF_TEN = np.array([float(10**exponent) for exponent in range(23)])
"""Those that a double holds exactly."""


def choose_thresholds(
    columns: Floats, labels: Integers, weights: Floats, budget: int
) -> list[Floats]:
    """At most `budget` thresholds, in rising order, for each line of an array (columns, rows)."""
    distinct, owners, table = _distinct_values(columns, labels, weights)
    if not len(distinct):
        return list(np.empty((len(columns), 0)))
    # A place is the index of the value above it. Each column starts at one, as the last ends.
    is_start = np.r_[True, owners[1:] != owners[:-1], True]
    is_cut = np.r_[False, ((table[:, :-1] + table[:, 1:]) > 0).sum(axis=0) > 1, False] & ~is_start
    places = np.flatnonzero(is_start | is_cut)
    below = np.pad(table.cumsum(axis=1), ((0, 0), (1, 0))).take(places, axis=1)
    owner = is_start[places].cumsum() - 1
    chosen = is_start[places] | (np.bincount(owner) <= budget + 1)[owner]
    _bisect(below, owner, chosen, (budget - EVEN_THRESHOLDS) // 3, _purity_gained)
    _bisect(below, owner, chosen, budget, _pairs_separated)
    cuts = places[chosen & is_cut[places]]
    thresholds = short_thresholds(distinct[cuts - 1], distinct[cuts])
    ends = np.bincount(owners[cuts], minlength=len(columns)).cumsum().tolist()
    return [thresholds[start:end] for start, end in pairwise([0, *ends])]


def class_table(groups: Integers, size: int, labels: Integers, weights: Floats) -> Floats:
    """The weight of each class in each of `size` groups, with shape (classes, groups)."""
    classes = labels.max(initial=0) + 1
    cells = np.bincount(labels * size + groups, weights, classes * size)
    return cells.reshape(classes, size).astype(float)


def short_threshold(low: float, high: float) -> float:
    """A number of fewest digits with ``low <= number < high``, near the middle where it can be."""
    return float(short_thresholds(np.array([low]), np.array([high]))[0])


def short_thresholds(lows: Floats, highs: Floats) -> Floats:
    """`short_threshold` for each pair."""
    lows, highs = np.maximum(lows, -sys.float_info.max), np.minimum(highs, sys.float_info.max)
    spans_zero = (lows <= 0) & (highs > 0)
    thresholds, left = np.where(spans_zero, 0.0, lows), np.flatnonzero(~spans_zero)
    targets = np.array([lows / 2 + highs / 2, lows])
    magnitudes = np.floor(np.log10(np.maximum(np.abs(targets), 5e-324))).astype(int)
    for count in range(17):
        if not len(left):
            break
        middle, low = rounded = _rounded(targets[:, left], count - magnitudes[:, left])
        middle_fits, low_fits = (lows[left] <= rounded) & (rounded < highs[left])
        is_whole = rounded == np.rint(rounded)
        takes_low = low_fits & (~middle_fits | (is_whole[1] & ~is_whole[0]))
        found = middle_fits | low_fits
        thresholds[left[found]] = np.where(takes_low, low, middle)[found]
        left = left[~found]
    return thresholds


def digits(number: float) -> int:
    """How many significant digits it takes to write a number."""
    return len(Decimal(repr(number)).normalize().as_tuple().digits)


def _rounded(numbers: Floats, decimals: Integers) -> Floats:
    """As Python rounds, which is exact. NumPy alone is not, near a tie or with many digits."""
    powers = _POWERS_OF_TEN.take(np.abs(decimals), mode="clip")
    with np.errstate(all="ignore"):
        scaled = np.where(decimals < 0, numbers / powers, numbers * powers)
        whole = np.rint(scaled)
        rounded = np.where(decimals < 0, whole * powers, whole / powers)
        in_doubt = np.abs(scaled - whole) > 0.5 - np.abs(scaled) * 1e-15
    in_doubt |= np.abs(decimals) >= len(_POWERS_OF_TEN)
    exactly = zip(numbers[in_doubt].tolist(), decimals[in_doubt].tolist(), strict=True)
    rounded[in_doubt] = [_round(*each) for each in exactly]
    return np.asarray(rounded)


def _round(number: float, decimals: int) -> float:
    try:
        return round(number, decimals)
    except OverflowError:
        return math.copysign(math.inf, number)


def _distinct_values(
    columns: Floats, labels: Integers, weights: Floats
) -> tuple[Floats, Integers, Floats]:
    """Each column's values in rising order, whose they are, and the weight of each class there."""
    order = columns.argsort(axis=1)
    values = np.take_along_axis(columns, order, axis=1)
    is_known = ~np.isnan(values)
    is_new = is_known.copy()
    is_new[:, 1:] &= values[:, 1:] != values[:, :-1]
    rows, ranks = order[is_known], is_new[is_known].cumsum() - 1
    owners = np.arange(len(columns)).repeat(is_new.sum(axis=1))
    return values[is_new], owners, class_table(ranks, len(owners), labels[rows], weights[rows])


def _pairs_separated(left: Floats, right: Floats) -> Floats:
    return np.asarray(left.sum(axis=0) * right.sum(axis=0) - (left * right).sum(axis=0))


def _purity_gained(left: Floats, right: Floats) -> Floats:
    """The fall in Gini impurity."""
    ours, theirs = left.sum(axis=0), right.sum(axis=0)
    contrast = ((left * theirs - right * ours) ** 2).sum(axis=0)
    return np.asarray(contrast / np.maximum(ours * theirs * (ours + theirs), sys.float_info.min))


def _bisect(
    below: Floats,
    owner: Integers,
    chosen: Bits,
    budget: int,
    worth: Callable[[Floats, Floats], Floats],
) -> None:
    """Choose more places, up to each column's budget. The columns' ends are chosen already.

    `below` has each class's weight below each place, and `owner` its column. Every pass splits the
    intervals that gain nearly as much as the best one of their column.
    """
    while True:
        edges = np.flatnonzero(chosen)
        starts, lengths, columns = edges[:-1], np.diff(edges), owner[edges[:-1]]
        intervals = np.bincount(columns)
        if (intervals > budget).all():
            return
        left = below[:, :-1] - below[:, starts].repeat(lengths, axis=1)
        right = below[:, edges[1:]].repeat(lengths, axis=1) - below[:, :-1]
        gains = worth(left, right)
        most = np.maximum.reduceat(gains, starts)
        winners = np.flatnonzero(gains == most.repeat(lengths))
        best = winners[np.searchsorted(winners, starts)]
        order, firsts = np.lexsort((-most, columns)), (intervals.cumsum() - intervals)[columns]
        has_room = np.arange(len(order)) - firsts <= budget - intervals[columns]
        splitting = order[has_room & (most[order] > most[order[firsts]] / 8)]
        if not len(splitting):
            return
        chosen[best[splitting]] = True
