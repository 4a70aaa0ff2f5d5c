"""Which kind each column of a training DataFrame is."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from .columns import (
    Kind,
    Values,
    as_categories,
    as_doubles,
    holds_numbers,
    is_ordered,
    ranked,
    times_in,
)
from .profiles import Profile, in_utc
from .tables.codes import FEW_LEVELS
from .tables.column import SAMPLE, Column, time_kind_of
from .tables.dates import are_compact_dates, middle_year
from .tables.notation import MISSING_AMONG_NUMBERS, Notation
from .tables.origin import Style
from .tables.reading import Reading

_MEASUREMENT = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]\d\d?)?")


def learn_column(
    series: "pd.Series[Any]", style: Style, reading: Reading | None
) -> tuple[Profile, Values]:
    """`style` and `reading` say how the column was read from a file, if it was."""
    profile, values = _typed(series)
    if reading and isinstance(values, np.ndarray) and are_compact_dates(values):
        profile, values = _dated(Column(series, Notation()))
    codes = reading.missing if reading else ()
    return replace(
        profile,
        had_missing=bool(pd.isna(values).any()),
        missing=tuple(code for code in codes if not _is_a_value(code, profile, values)),
        decimal=style.decimal if profile.kind == "number" else None,
        date_order=profile.date_order or style.date_order if profile.kind == "date" else None,
    ), values


def _typed(series: "pd.Series[Any]") -> tuple[Profile, Values]:
    column = Column(series, Notation())
    if holds_numbers(series):
        doubles = np.ascontiguousarray(as_doubles(series))
        if column.loses_digits(doubles):
            return Profile("integer"), ranked(column.integers())
        return Profile("number"), doubles
    if times_in(series) is not None:
        return _timed(column)
    values = as_categories(series)
    levels = tuple(values.categories.tolist())
    if not isinstance(series.dtype, pd.CategoricalDtype):
        sample = _present(levels[:: len(levels) // SAMPLE + 1])
        if time_kind_of(sample) and column.time_kind:
            return _timed(column)
        if _are_measurements(sample):
            present = _present(levels)
            if len(present) < len(levels) and _are_measurements(present):
                return Profile("number"), column.numbers()  # a `?` or a blank made pandas keep text
    kind: Kind = "ordered" if is_ordered(values) else "category"
    return Profile(kind, levels=levels), values


def _present(levels: tuple[str, ...]) -> list[str]:
    return [cell for cell in map(str.strip, levels) if cell not in MISSING_AMONG_NUMBERS]


def _are_measurements(cells: list[str]) -> bool:
    """Whether they are many plain numbers, with no leading zeros as codes have."""
    return len(cells) > FEW_LEVELS and all(map(_MEASUREMENT.fullmatch, cells))


def _timed(column: Column) -> tuple[Profile, Values]:
    if column.time_kind == "duration":
        return Profile("duration"), ranked(column.durations)
    return _dated(column)


def _dated(column: Column) -> tuple[Profile, Values]:
    dates, order = column.dates
    values = ranked(in_utc(dates))
    years = pd.DatetimeIndex(values.categories).year
    middle = middle_year(years) if len(years) else None
    name = getattr(dates.tz, "key", None) or getattr(dates.tz, "zone", None)  # zoneinfo's or pytz's
    zone = None if dates.tz is None else str(name or "UTC")
    return Profile("date", date_order=order, middle_year=middle, time_zone=zone), values


def _is_a_value(code: str, profile: Profile, values: Values) -> bool:
    """Whether a code for missing values has come back since reading, as `fillna` can make it."""
    notation = Notation(frozenset([code]), profile.decimal)
    if isinstance(values, np.ndarray):
        return bool(np.isnan(notation.without_codes(values)).sum() > np.isnan(values).sum())
    return bool(notation.coded_missing(profile.levels))
