"""The binary features of a table. Literal 2f is feature f, and 2f + 1 its complement."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby
from typing import Any, Self

import numpy as np
import pandas as pd

from .columns import Bits, Columns, Floats, Integers, is_ordered
from .conditions import Condition
from .dataset import Dataset
from .scales import CategoryScale, Codes, NumberScale, OrderedScale, Range, Scale

FEWEST_THRESHOLDS, MOST_THRESHOLDS = 12, 96
THRESHOLDS_PER_ROOT_ROW = 0.5
BLOCK_CELLS = 30_000
"""Short columns are worked on together, as many as fit in the cache."""

Literals = tuple[int, ...]
"""A conjunction, in rising order."""


@dataclass(frozen=True)
class Features:
    scales: tuple[Scale, ...]
    """One for each column that has a feature."""
    identifiers: tuple[str, ...]
    """The columns that were left out because none of their categories occurs twice."""
    budget: int
    """The most thresholds in a column."""

    @classmethod
    def learn(
        cls, data: Dataset, thresholds: int | None = None, spread: Callable[..., Any] = map
    ) -> Self:
        """`thresholds` is the budget for each column. By default it grows with the rows."""
        natural = THRESHOLDS_PER_ROOT_ROW * np.sqrt(data.copies.sum())
        most = thresholds or int(np.clip(natural, FEWEST_THRESHOLDS, MOST_THRESHOLDS))
        # Uneven weights are less evidence than as many equal ones: Kish's effective sample size.
        evidence = data.weights * (data.weights.sum() / (data.weights**2 / data.copies).sum())

        def categories(name: str, values: "pd.Categorical[Any]") -> Scale | None:
            if is_ordered(values):
                return OrderedScale.learn(name, values, data.labels, data.weights, most)
            found = CategoryScale.learn(name, values, data.labels, evidence, data.copies)
            return None if found.has_rare and not found.levels and not found.has_missing else found

        def block(names: list[str]) -> list[Scale | None]:
            columns = {name: data.columns[name] for name in names}
            numbers = {n: values for n, values in columns.items() if isinstance(values, np.ndarray)}
            found = iter(NumberScale.learn_each(numbers, data.labels, data.weights, most))
            return [
                categories(name, values) if isinstance(values, pd.Categorical) else next(found)
                for name, values in columns.items()
            ]

        learnt = chain.from_iterable(spread(block, blocks(data.columns, len(data))))
        scales = dict(zip(data.columns, learnt, strict=True))
        useful = tuple(each for each in scales.values() if each and each.ranges())
        return cls(useful, tuple(name for name, each in scales.items() if each is None), most)

    @cached_property
    def ranges(self) -> Integers:
        """For each feature: the index of its scale, its first code and its last."""
        pairs = np.fromiter(chain.from_iterable(chain.from_iterable(self._own_ranges)), np.intp)
        owners = np.arange(len(self.scales)).repeat(list(map(len, self._own_ranges)))
        return np.column_stack([owners, pairs.reshape(-1, 2)])

    @cached_property
    def efforts(self) -> Floats:
        """For each literal, how hard it is to read."""
        owned = zip(self.scales, self._own_ranges, strict=True)
        pairs = (scale.efforts(codes) for scale, ranges in owned for codes in ranges)
        return np.fromiter(chain.from_iterable(pairs), float)

    @cached_property
    def _own_ranges(self) -> list[list[Range]]:
        return [scale.ranges() for scale in self.scales]

    def codes(self, columns: Columns, rows: int) -> Codes:
        """An array of shape (scales, rows)."""
        codes = np.empty((len(self.scales), rows), np.uint8)
        for index, scale in enumerate(self.scales):
            codes[index] = scale.codes(columns[scale.name])
        return codes

    def conditions(self, literals: Iterable[int]) -> list[Condition]:
        """A conjunction in the table's own terms, with the literals of each column merged."""
        conditions = []
        for index, group in groupby(sorted(literals), key=lambda each: self.ranges[each // 2, 0]):
            codes = np.arange(self.scales[index].size)
            allowed = np.ones(len(codes), dtype=bool)
            for literal in group:
                _, first, last = self.ranges[literal // 2]
                allowed &= ((first <= codes) & (codes <= last)) != literal % 2
            conditions += self.scales[index].conditions(allowed)
        return conditions


def blocks(columns: Iterable[str], rows: int) -> list[list[str]]:
    names, width = list(columns), max(BLOCK_CELLS // rows, 1)
    return [names[start : start + width] for start in range(0, len(names), width)]


def feature_bits(codes: Codes, ranges: Integers) -> Bits:
    """An array of shape (rows, features)."""
    first, last = ranges[:, 1:].T.astype(np.uint8)[:, :, np.newaxis]
    offsets = codes[ranges[:, 0]] - first  # a code below `first` wraps around
    return np.asarray(offsets <= last - first).T
