"""One column as small codes, so that each binary feature is a range of them. Code 0 is missing."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import compress
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .columns import Bits, Floats, Integers, Values
from .conditions import Condition
from .cuts import Threshold, above, round_between
from .thresholds import choose_thresholds, class_table

Codes = NDArray[np.uint8]
Range = tuple[int, int]
"""The first and the last code."""

MOST_CODES = 254
SHORT_COLUMN = 1000
MOST_GROUPED = 10
"""The most levels in one feature, since people must read the list."""
GROUPING_EVIDENCE = 3.0
"""By how many standard deviations the levels must differ to be grouped by their classes."""
MISSING: Range = (0, 0)

NEGATION_EFFORT = 0.2
OR_MISSING_EFFORT = 0.3
LISTING_EFFORT = 0.1
"""What makes a condition harder to read than a plain one, whose effort is 1."""


@dataclass(frozen=True)
class NumberScale:
    """Code `k` is for the values above exactly `k - 1` thresholds."""

    name: str
    has_missing: bool
    thresholds: Floats

    @classmethod
    def learn_each(
        cls, columns: Mapping[str, Floats], labels: Integers, weights: Floats, most: int
    ) -> list[Self]:
        values = np.array(list(columns.values())).reshape(len(columns), len(labels))
        missing = np.isnan(values)
        has_missing = (missing.any(axis=1) & ~missing.all(axis=1)).tolist()
        return list(
            map(cls, columns, has_missing, choose_thresholds(values, labels, weights, most))
        )

    @property
    def size(self) -> int:
        return len(self.thresholds) + 2

    def codes(self, values: Values) -> Codes:
        numbers = np.asarray(values)
        codes = (numbers == numbers).view(np.uint8)  # 0 for NaN
        if len(numbers) < SHORT_COLUMN:
            return np.asarray(codes * (self.thresholds.searchsorted(numbers) + 1), np.uint8)
        for threshold in self.thresholds:  # faster than a binary search, which mispredicts
            codes += (numbers > threshold).view(np.uint8)
        return np.asarray(codes)

    def ranges(self) -> list[Range]:
        """With missing values, ``x <= t`` is a feature too, so they can go with either side."""
        top = self.size - 1
        above = [(code, top) for code in range(2, self.size)]
        return (
            [*above, *((1, code) for code in range(1, top)), MISSING] if self.has_missing else above
        )

    def efforts(self, codes: Range) -> tuple[float, float]:
        """Of reading a feature, and its complement."""
        return 1, 1 + OR_MISSING_EFFORT * (self.has_missing and codes != MISSING)

    def conditions(self, allowed: Bits) -> list[Condition]:
        """Conditions that hold for just these codes, an interval and perhaps the missing one."""
        or_missing = bool(allowed[0]) if self.has_missing else None
        intervals = np.flatnonzero(allowed[1:])
        if len(intervals) in (0, self.size - 1):
            return [Condition(self.name, "not in" if len(intervals) else "in", (), or_missing)]
        ends: Any = [(">", intervals[0] - 1), ("<=", intervals[-1])]
        return [
            Condition(self.name, operator, self._threshold(index), or_missing)
            for operator, index in ends
            if 0 <= index < len(self.thresholds)
        ]

    def _threshold(self, index: int) -> Threshold:
        return float(self.thresholds[index])


@dataclass(frozen=True)
class OrderedScale(NumberScale):
    """For ordered categories, such as dates. `thresholds` are among their ranks in training."""

    cuts: tuple[Threshold, ...] = ()
    """The thresholds in the column's own terms."""

    @classmethod
    def learn(cls, name: str, values: Any, labels: Integers, weights: Floats, most: int) -> Self:
        seen = values.remove_unused_categories()
        ranks = np.where(seen.codes < 0, np.nan, seen.codes.astype(float))
        (scale,) = NumberScale.learn_each({name: ranks}, labels, weights, most)
        lows = scale.thresholds.astype(int)
        cuts = tuple(map(round_between, seen.categories[lows], seen.categories[lows + 1]))
        return cls(name, scale.has_missing, scale.thresholds, cuts)

    def codes(self, values: Values) -> Codes:
        assert isinstance(values, pd.Categorical)
        by_category = np.ones(len(values.categories), np.uint8)
        for cut in self.cuts:
            by_category += above(values.categories, cut)
        return np.append(by_category, np.uint8(0)).take(values.codes)

    def _threshold(self, index: int) -> Threshold:
        return self.cuts[index]


@dataclass(frozen=True)
class CategoryScale:
    """Code 1 is for rare and unseen levels. The others follow, with alike levels side by side."""

    name: str
    has_missing: bool
    has_rare: bool
    levels: tuple[str, ...]
    grouped: bool

    @classmethod
    def learn(
        cls,
        name: str,
        values: "pd.Categorical[Any]",
        labels: Integers,
        weights: Floats,
        rows: Floats,
    ) -> Self:
        groups, size = values.codes.astype(np.intp) + 1, len(values.categories) + 1
        missing, *counts = np.bincount(groups, rows, size)
        commonest = np.argsort(np.negative(counts), kind="stable")[:MOST_CODES]
        # Levels that occur once say nothing of new rows, unless the column has little else.
        least = 1 if np.count_nonzero(counts) <= min(rows.sum() / 2, 10) else 2
        kept = np.sort(commonest[np.take(counts, commonest) >= least])
        table = class_table(groups, size, labels, weights)[:, kept + 1]
        order, evidence = _order_by_class(table[table.any(axis=1)])
        levels = tuple(values.categories[kept[order]])
        has_rare = len(kept) < int(np.count_nonzero(counts))
        has_missing = bool(0 < missing < rows.sum())
        return cls(name, has_missing, has_rare, levels, grouped=evidence > GROUPING_EVIDENCE)

    @property
    def size(self) -> int:
        return len(self.levels) + 2

    def codes(self, values: Values) -> Codes:
        assert isinstance(values, pd.Categorical)
        code_of = {level: code for code, level in enumerate(self.levels, 2)}
        by_category = [code_of.get(level, 1) for level in values.categories.tolist()]
        return np.array([*by_category, 0], np.uint8).take(values.codes)

    def ranges(self) -> list[Range]:
        """Each level, and the groups of levels at either end of the order."""
        singles = [(code, code) for code in range(2, self.size)]
        if len(singles) <= 2 and not (self.has_missing or self.has_rare):
            return singles[1:]  # the other level is this one's complement
        lengths = range(2, min(len(singles) // 2, MOST_GROUPED) + 1) if self.grouped else ()
        heads = [(2, 1 + length) for length in lengths]
        tails = [(self.size - length, self.size - 1) for length in lengths]
        return [*heads, *singles, *tails, *[MISSING] * self.has_missing]

    def efforts(self, codes: Range) -> tuple[float, float]:
        """Of reading a feature, and its complement."""
        if codes == MISSING:
            return 1, 1
        own = 1 + LISTING_EFFORT * (codes[1] - codes[0])
        negation = NEGATION_EFFORT * (len(self.levels) > 2)
        return own, own + negation + OR_MISSING_EFFORT * self.has_missing

    def conditions(self, allowed: Bits) -> list[Condition]:
        """A condition that holds for just these codes, with the shorter list if both will do."""
        inside = tuple(sorted(compress(self.levels, allowed[2:])))
        outside = tuple(sorted(compress(self.levels, ~allowed[2:])))
        negated = allowed[1] if self.has_rare else len(outside) < len(inside)
        or_missing = bool(allowed[0]) if self.has_missing else None
        if negated:
            return [Condition(self.name, "not in", outside, or_missing)]
        return [Condition(self.name, "in", inside, or_missing)]


Scale = NumberScale | CategoryScale


def _order_by_class(table: Floats) -> tuple[Integers, float]:
    """Levels in order along the main axis of their class shares, and a chi-squared z-score."""
    classes, levels = table.shape
    if min(classes, levels) < 2:
        return np.arange(levels), 0.0
    totals = table.sum(axis=0)
    expected = np.outer(table.sum(axis=1), totals) / table.sum()
    surprise = (table - expected) / np.sqrt(expected)
    axis = np.linalg.svd(surprise, full_matrices=False)[0][:, 0]
    # A small level is drawn towards the middle, as its shares are mostly chance.
    position = axis @ surprise * np.sqrt(totals) / (totals + 10)
    freedom = (classes - 1) * (levels - 1)
    evidence = ((surprise**2).sum() - freedom) / np.sqrt(2 * freedom)
    return np.argsort(position.round(9), kind="stable"), float(evidence)
