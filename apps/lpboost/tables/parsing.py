"""Rows of delimited text, once they have been checked, as columns. pandas converts the numbers."""

import io
import re
import warnings
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .column import Column
from .notation import MISSING_AMONG_NUMBERS, Notation, all_numbers, decimal_mark, shows_points
from .reading import Reading
from .records import HEAD_ROWS

NO_DECIMAL_MARK = "\a"
"""With this, pandas leaves any cell that has a point or a comma as text."""


def parse_columns(
    body: bytes, separator: str, samples: Sequence[Collection[str]], reading: Reading
) -> list[Column]:
    """A column for each of `samples`, which hold the cells of the first rows."""
    decimal = reading.decimal or _shared_decimal_mark(samples, separator)
    notation = Notation(frozenset(reading.missing), decimal, separator, separator == ";")
    markers = MISSING_AMONG_NUMBERS | notation.missing
    positions = range(len(samples))
    numeric = {at for at in positions if all_numbers(set(samples[at]) - notation.missing)}
    read = partial(_read, body, separator)
    parsed = read(
        usecols=positions,
        dtype={at: object for at in positions if at not in numeric},
        na_values={at: _expected(markers, samples[at]) for at in numeric},
        decimal=decimal or (NO_DECIMAL_MARK if notation.doubts_points else "."),
    )

    # Where pandas has met a cell that it cannot convert, it may still have converted others.
    mixed = {at for at in numeric if parsed[at].dtype.kind not in "iuf"}
    infinite = {at for at in numeric - mixed if np.isinf(parsed[at].to_numpy()).any()}
    if infinite and re.search(rb"[eE]\+?\d{3}", body):  # it takes the code 1234E567 for infinity
        mixed |= infinite
    if mixed:
        parsed |= read(usecols=mixed, dtype=object)
        numeric -= mixed

    def reread(position: int) -> pd.Series:
        return read(usecols=[position], dtype=object)[position]

    return [
        Column(parsed[at], notation, partial(reread, at) if at in numeric else None)
        for at in positions
    ]


def _expected(markers: frozenset[str], sample: Collection[str]) -> frozenset[str]:
    """Only those that occur, if the sample is the whole column: pandas takes its time over each."""
    return markers.intersection(sample) if len(sample) < HEAD_ROWS / 2 else markers


def _shared_decimal_mark(samples: Sequence[Collection[str]], separator: str) -> str | None:
    """Between commas, a quoted `1,2` may well be a list, so it speaks only for its own column."""
    if separator == ",":
        return "." if shows_points(samples) else None
    return decimal_mark(samples)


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
