"""Rows of delimited text, once they have been checked, as columns. pandas converts the numbers."""

import io
import warnings
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

import pandas as pd

from .column import Column
from .notation import GAPS_AMONG_NUMBERS, Notation, decimal_mark, is_number
from .reading import Reading

NO_DECIMAL_MARK = "\a"
"""With this, pandas leaves any cell that has a point or a comma as text."""


def parse_columns(
    body: bytes, separator: str, samples: Sequence[Collection[str]], reading: Reading
) -> list[Column]:
    """A column for each of `samples`, which hold the cells of the first rows."""
    notation = Notation(
        frozenset(reading.missing),
        reading.decimal or decimal_mark(samples),
        point_is_usual=separator != ";" and not reading.doubt_points,
    )
    gaps = GAPS_AMONG_NUMBERS | notation.missing
    positions = range(len(samples))
    numeric = {at for at in positions if all(map(is_number, set(samples[at]) - gaps))}
    read = partial(_read, body, separator)
    parsed = read(
        usecols=positions,
        dtype={at: object for at in positions if at not in numeric},
        na_values=dict.fromkeys(numeric, gaps),
        decimal=notation.decimal or ("." if notation.point_is_usual else NO_DECIMAL_MARK),
    )

    # Where pandas has met a cell that it cannot convert, it may still have converted others.
    if mixed := {at for at in numeric if parsed[at].dtype.kind not in "iuf"}:
        parsed |= read(usecols=mixed, dtype=object)
        numeric -= mixed

    def reread(position: int) -> pd.Series:
        return read(usecols=[position], dtype=object)[position]

    return [
        Column(parsed[at], notation, partial(reread, at) if at in numeric else None)
        for at in positions
    ]


def _read(body: bytes, separator: str, **options: Any) -> dict[Any, pd.Series]:
    """The columns, by their positions."""
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        frame: pd.DataFrame = pd.read_csv(
            io.BytesIO(body),
            delimiter=separator,
            skipinitialspace=True,
            header=None,
            index_col=False,
            keep_default_na=False,
            skip_blank_lines=False,
            **options,
        )
    return dict(frame.items())
