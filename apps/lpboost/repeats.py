"""Whether equal rows are separate observations or copies of one.

A pattern is a set of rows that are equal but for their class. Validation must keep copies together,
or it would test a model on its own training rows. But it must divide the rows of a pattern that
really recurs, or it could not learn that pattern's rate. Three things show that patterns recur:

- They have rows of several classes, which copies never do.
- They fill much of the room that their columns' values leave, so new rows must repeat them.
- They are far larger than the other patterns of their class, which were copied just as much.

Keeping a pattern together is always honest, and costs little where the patterns are many. So the
more there are, the more evidence it takes to divide them.
"""

import math
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from .columns import Bits, Floats, Integers, Values
from .copying import (
    MOST_OBSERVATIONS,
    NEARLY,
    are_tallies,
    before_oversampling,
    common_factor,
    factors_by_class,
    whole_multiples,
)
from .dataset import Dataset, are_whole, as_numbers, is_text, numbering

FEW_VALUES = 10
FEW_PATTERNS = 50
"""A model has rules enough to give each of these a rate of its own."""
LEAST_EVIDENCE = 0.1
"""A share of the patterns that have several classes, or of the room that is filled."""
ROWS_IF_FEW, ROWS_IF_MANY = 2, 20
"""The rows that the average pattern needs to be divided. Weaker evidence calls for more."""
COMMON_PATTERN_ROWS = 10
LOOKUP_ROWS = 5
LEAST_MIXED_COUNTS = 1 / 15
"""A table of counts has at least this share of patterns with several classes."""
ROUND_NUMBER, LARGE_PATTERN = 20, 500
"""A common factor comes from round numbers and not from copying if it is this large in patterns of
equal size, or if the patterns are this large."""


class _Column(NamedTuple):
    """What one column's values are like, over the patterns."""

    values: int
    entropy: float
    is_measured: bool
    """Whether they are numbers so fine that they seldom repeat by chance."""

    @classmethod
    def of(cls, column: Values) -> "_Column":
        values, counts = np.unique(as_numbers(column), return_counts=True)
        shares = counts / len(column)
        is_fine = len(values) > FEW_VALUES or not are_whole(values[~np.isnan(values)])
        is_measured = not is_text(column) and is_fine and len(values) > len(column) / 2
        return cls(len(values), float(-shares @ np.log(shares)), is_measured)


class Repeats:
    """In `data`, rows of one pattern, class and weight are merged, and `copies` counts them.

    Its `groups` number the rows that are equal in all columns, even in the `ignored` ones.
    """

    def __init__(self, data: Dataset, ignored: Collection[str]) -> None:
        self.data, self.ignored = data, ignored
        self.pattern = data.patterns(ignored) if set(ignored) & set(data.columns) else data.groups
        self.patterns = int(self.pattern.max()) + 1
        self.cell = numbering(len(data), [self.pattern, data.labels])
        """A cell is the rows of one class in one pattern."""
        self.is_mixed = np.bincount(self.pattern[_firsts(self.cell)]) > 1

    @cached_property
    def weights_are_counts(self) -> bool:
        """Whether the table lists each cell once, with its number of observations as the weight.

        Separate observations of a pattern would often agree in class, as these hardly ever do.
        """
        data, mixed = self.data, self.is_mixed.mean()
        if np.ptp(weights := data.sample_weights / data.copies) == 0:
            return False
        listings = np.bincount(self.cell, data.copies).astype(float)
        agreeing = (listings / common_factor(listings) - 1).sum()
        disagreeing = (len(listings) - self.patterns) / (len(data.classes) - 1)
        if agreeing > disagreeing / 4:
            return False
        if self.patterns <= FEW_PATTERNS and (self.is_mixed.sum() > 1 or self._is_one_category):
            return True
        if mixed >= 1 / 4 or (mixed >= LEAST_MIXED_COUNTS and self._filled >= 1 / 2):
            return True
        return are_tallies(weights) and bool(
            (_are_common(weights) & self._stand_out(weights)).any()
        )

    @cached_property
    def counts(self) -> Floats:
        """The observations in each row if its pattern recurs, once wholesale copying is undone."""
        data = self.data
        counts = data.sample_weights / data.copies if self.weights_are_counts else data.copies
        if is_rescaled := not are_whole(counts):
            counts = whole_multiples(counts)
        factor, size = common_factor(counts), counts.sum() / self.patterns
        is_designed = factor >= ROUND_NUMBER and np.ptp(np.bincount(self.pattern, counts)) == 0
        if self.patterns <= FEW_PATTERNS and (is_rescaled or is_designed or size >= LARGE_PATTERN):
            if is_rescaled or counts.sum() > MOST_OBSERVATIONS:
                counts = counts / factor * math.ceil(factor * 2 * LARGE_PATTERN / size)
        elif counts.max() > 1 and not self._is_lookup(size):
            counts = counts / factors_by_class(counts, data.labels)
            if self.is_mixed.any():  # or else there is no noise for copies to pass off as rates
                counts = before_oversampling(counts, data.labels, self.cell)
        return np.asarray(np.ceil(counts * min(MOST_OBSERVATIONS / counts.sum(), 1)))

    @cached_property
    def recurs(self) -> Bits:
        """For each row, whether the rows of its pattern are separate observations."""
        sizes = np.bincount(self.pattern, self.counts).astype(float)
        if sizes.mean() >= ROWS_IF_FEW and self._all_recur(sizes.mean()):
            return np.ones(len(self.data), dtype=bool)
        is_common = (_are_common(sizes) & (sizes >= COMMON_PATTERN_ROWS))[self.pattern]
        if is_common.any():
            is_common &= self.is_mixed[self.pattern] | self._stand_out(sizes[self.pattern])
        return is_common

    def _stand_out(self, sizes: Floats) -> Bits:
        """For each row, whether its pattern is far larger than copying its class would make it."""
        # In a table of one category, a common value may well be the whole of its class.
        peers = np.zeros(len(sizes)) if self._is_one_category else self.data.labels
        usual = pd.Series(sizes).groupby(peers).transform("median").to_numpy()
        return np.asarray(sizes >= COMMON_PATTERN_ROWS * usual)

    def _all_recur(self, size: float) -> bool:
        if self._has_measurements and self.patterns > FEW_PATTERNS:
            return False
        # A category that is in only a few patterns is hard to learn while they are held out.
        categories = max((column.values for column in self._columns), default=1)
        are_few = self.patterns <= max(FEW_PATTERNS, FEW_VALUES * categories)
        mixed = self.is_mixed.mean()
        evidence, needed = max(mixed, self._filled), ROWS_IF_FEW if are_few else ROWS_IF_MANY
        if mixed >= 1 / 2 or (evidence >= LEAST_EVIDENCE and size * evidence >= needed):
            return True
        return not self._has_measurements and self.patterns >= NEARLY * self._patterns_by_chance()

    def _patterns_by_chance(self) -> int:
        """How many there are once each column is shuffled, which parts the copies of a row."""
        counts = np.minimum(self.counts, ROWS_IF_MANY).astype(np.intp)
        random = np.random.default_rng(0)
        columns = (np.sort(as_numbers(values).repeat(counts)) for values in self._compared)
        return int(numbering(counts.sum(), map(random.permutation, columns)).max()) + 1

    def _is_lookup(self, size: float) -> bool:
        """Whether a few rows or one column decide the class. Listed once, they teach little."""
        if self.is_mixed.any() or self._has_measurements:
            return False
        return self.patterns <= FEW_VALUES or (self._is_one_category and size >= LOOKUP_ROWS)

    @property
    def _is_one_category(self) -> bool:
        return len(self._columns) == 1 and not self._has_measurements

    @cached_property
    def _filled(self) -> float:
        """The patterns, as a share of the likely combinations of their columns' values."""
        if self._has_measurements:
            return 0.0
        if self.patterns <= FEW_VALUES:
            return 1.0
        return self.patterns * math.exp(-sum(column.entropy for column in self._columns))

    @property
    def _has_measurements(self) -> bool:
        return any(column.is_measured for column in self._columns)

    @cached_property
    def _columns(self) -> list[_Column]:
        """Those that tell patterns apart."""
        firsts = _firsts(self.pattern)
        columns = (_Column.of(values[firsts]) for values in self._compared)
        return [column for column in columns if column.values > 1]

    @property
    def _compared(self) -> Iterator[Values]:
        columns = self.data.columns
        return _undoing_one_hot(columns[name] for name in columns if name not in self.ignored)


def _undoing_one_hot(columns: Iterable[Values]) -> Iterator[Values]:
    """With each run of indicators that never hold together as the one category that they code."""
    category = np.zeros(0, dtype=np.intp)
    for column in columns:
        numbers = as_numbers(column)
        is_indicator = ((numbers == 0) | (numbers == 1)).all()
        if len(category) and not (is_indicator and not category[numbers == 1].any()):
            yield pd.Categorical(category)
            category = category[:0]
        if not is_indicator:
            yield column
        elif len(category):
            category[numbers == 1] = category.max() + 1
        else:
            category = numbers.astype(np.intp)
    if len(category):
        yield pd.Categorical(category)


def _are_common(sizes: Floats) -> Bits:
    return np.asarray(sizes >= sizes.sum() / FEW_PATTERNS)


def _firsts(numbers: Integers) -> Integers:
    return np.unique(numbers, return_index=True)[1]
