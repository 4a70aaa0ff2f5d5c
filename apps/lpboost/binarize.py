"""Thresholds that turn numeric columns into bits, after Boros, Hammer, Ibaraki and Kogan.

A threshold lies between values of different classes, and is worth the number of pairs of a
positive and a negative row that it is the first to tell apart. Each column gets its own best
few. More are then added until no such pair that differs in the table has the same bits.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .model import Columns, Condition

THRESHOLDS_PER_COLUMN = 8
EXTRA_THRESHOLDS = 64
"""Noisy data with few columns would otherwise need a threshold between almost every two rows."""

Bits = NDArray[np.bool_]
Integers = NDArray[np.intp]


def choose_conditions(columns: Columns, positive: Bits) -> list[Condition]:
    """Conditions ``column > threshold``, in order of column and then of threshold."""
    axes = [_Axis.of(name, values, positive) for name, values in columns.items()]
    groups = together = np.zeros(len(positive), dtype=np.intp)
    chosen = []
    for axis in axes:
        for condition in _separate([axis], columns, positive, together, THRESHOLDS_PER_COLUMN):
            chosen.append(condition)
            groups = _refine(groups, condition.holds(columns))
    chosen += _separate(axes, columns, positive, groups, EXTRA_THRESHOLDS)
    position = {name: index for index, name in enumerate(columns)}
    return sorted(chosen, key=lambda condition: (position[condition.column], condition.value))


def binarize(columns: Columns, conditions: list[Condition], rows: int) -> Bits:
    """An array of shape (rows, conditions)."""
    bits = np.empty((rows, len(conditions)), dtype=bool)
    for index, condition in enumerate(conditions):
        bits[:, index] = condition.holds(columns)
    return bits


def short_threshold(low: float, high: float) -> float:
    """A number of few digits with ``low <= number < high``, near the middle where it can be."""
    if low <= 0 < high:
        return 0.0
    targets = (low / 2 + high / 2, low)
    rounded = (float(f"{target:.{digits}g}") for digits in range(1, 18) for target in targets)
    return next(number for number in rounded if low <= number < high)


@dataclass(frozen=True)
class _Axis:
    """A column in sorted order. Cut `k` lies between its distinct values `k` and `k + 1`."""

    name: str
    values: NDArray[np.float64]
    ranks: Integers
    """For each row, the index of its value."""
    order: Integers
    between_classes: Bits

    @classmethod
    def of(cls, name: str, column: NDArray[np.float64], positive: Bits) -> "_Axis":
        values, ranks = np.unique(column, return_inverse=True)
        has_positive = np.bincount(ranks, positive) > 0
        has_negative = np.bincount(ranks, ~positive) > 0
        between = has_positive[:-1] & has_negative[1:] | has_negative[:-1] & has_positive[1:]
        return cls(name, values, ranks, np.argsort(ranks), between)

    def best_cut(self, positive: Bits, groups: Integers, wanted: Bits) -> tuple[float, int]:
        """The most pairs within groups that one cut separates among wanted rows, and that cut."""
        rows = self.order[wanted[self.order]]
        keys = groups[rows].astype(np.min_scalar_type(groups.max()))  # small keys sort faster
        rows = rows[np.argsort(keys, kind="stable")]
        gains = np.bincount(self.ranks[rows], _pair_gains(positive[rows], groups[rows]))
        pairs = gains.cumsum()[:-1] * self.between_classes[: len(gains) - 1]
        return (pairs.max(), int(pairs.argmax())) if len(pairs) else (0, 0)

    def condition(self, cut: int) -> Condition:
        return Condition(self.name, ">", short_threshold(*self.values[cut : cut + 2].tolist()))


def _separate(
    axes: list[_Axis], columns: Columns, positive: Bits, groups: Integers, limit: int
) -> list[Condition]:
    """Greedily choose conditions that tell apart the classes within each group of rows."""
    chosen: list[Condition] = []
    while len(chosen) < limit:
        mixed = (np.bincount(groups, positive) * np.bincount(groups, ~positive) > 0)[groups]
        if not mixed.any():
            break
        offers = [(*axis.best_cut(positive, groups, mixed), axis) for axis in axes]
        pairs, cut, axis = max(offers, key=lambda offer: offer[0])
        if pairs == 0:
            break
        chosen.append(axis.condition(cut))
        groups = _refine(groups, chosen[-1].holds(columns))
    return chosen


def _pair_gains(positive: Bits, groups: Integers) -> Integers:
    """How the count of separated pairs changes as a cut passes each row, in rows sorted by group.

    The row parts from the rows of the other class ahead of it, and rejoins those behind.
    """
    sizes = np.bincount(groups)
    ends = sizes.cumsum()
    first, last = (ends - sizes)[groups], ends[groups]

    def ahead_minus_behind(members: Bits) -> Integers:
        seen = np.concatenate([[0], members.cumsum()])
        difference: Integers = seen[last] + seen[first] - 2 * seen[1:]
        return difference

    return np.where(positive, ahead_minus_behind(~positive), ahead_minus_behind(positive))


def _refine(groups: Integers, bits: Bits) -> Integers:
    """Split each group by a bit, and number the groups from 0 again."""
    halves = 2 * groups + bits
    numbers: Integers = (np.bincount(halves) > 0).cumsum() - 1
    return numbers[halves]
