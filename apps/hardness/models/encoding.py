"""From a table of numbers, categories and gaps to a matrix that any model can take."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Labels = NDArray[np.integer]
Mask = NDArray[np.bool_]
Levels = dict[str, list[str] | None]
"""For each column its categories, or None if it holds numbers."""

MAX_LEVELS = 50
"""Rarer categories are told apart from these, but not from each other."""


def levels_of(frame: pd.DataFrame) -> Levels:
    return {
        str(name): None
        if pd.api.types.is_numeric_dtype(column.infer_objects()) or column.isna().all()
        else sorted(column.dropna().astype(str).value_counts().index[:MAX_LEVELS])
        for name, column in frame.items()
    }


def encode(frame: pd.DataFrame, levels: Levels) -> Floats:
    """A column for each number and each category. What is absent or not finite is NaN."""

    def columns() -> Iterator[Floats]:
        for name, column in frame.rename(columns=str).reindex(columns=list(levels)).items():
            if (categories := levels[str(name)]) is None:
                yield pd.to_numeric(column).to_numpy(float, na_value=np.nan)
            for category in categories or ():
                yield np.where(column.isna(), np.nan, column.astype(str) == category)

    matrix = np.column_stack(list(columns()))
    return np.where(np.isfinite(matrix), matrix, np.nan)


def width_of(levels: Levels) -> int:
    return sum(1 if categories is None else len(categories) for categories in levels.values())


class RankScale:
    """Replaces each value by its rank in training, from 0 to 1, which tames heavy tails.

    A gap takes the middle rank, and each pattern of gaps in training gets a column of its own,
    so a model can tell a parameter that does not apply from one that has a middling value.
    """

    def __init__(self, features: Floats) -> None:
        gaps = np.isnan(features)
        self.knots: dict[int, tuple[Floats, Floats]] = {}
        patterns: dict[bytes, int] = {}
        for at, (column, gap) in enumerate(zip(features.T, gaps.T, strict=True)):
            values, counts = np.unique(column[~gap], return_counts=True)
            if len(values) > 1:
                self.knots[at] = values, (counts.cumsum() - counts / 2) / counts.sum()
            if len(values) and gap.any():
                patterns.setdefault(gap.tobytes(), at)
        self.gappy = list(patterns.values())

    def __call__(self, features: Floats) -> Floats:
        ranks = [np.interp(features[:, at], *knots) for at, knots in self.knots.items()]
        columns = [*ranks, *np.isnan(features[:, self.gappy]).T] or [np.zeros(len(features))]
        points = np.column_stack(columns).astype(float)
        return np.where(np.isnan(points), 0.5, points)
