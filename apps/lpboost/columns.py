"""A table's columns as conditions read them.

Numbers are doubles, with NaN where they are missing. Anything else is a `Categorical`: of text, or
an ordered one of dates, durations, named levels, or integers that doubles would round.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any, Literal, TypeAlias, TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype

Floats = NDArray[np.float64]
Bits = NDArray[np.bool_]
Integers = NDArray[np.intp]

Kind = Literal["number", "category", "date", "duration", "ordered", "integer"]
Values: TypeAlias = "Floats | pd.Categorical[Any]"
Columns = Mapping[str, Values]

_NUMBERS = ("floating", "integer", "mixed-integer-float", "decimal", "empty")
SHARED_LEVELS = 20
"""Columns of a wide table often have the same few levels, which pandas is slow to check."""
EXACT_UP_TO = 2.0**53
"""Doubles hold every integer below this."""


def holds_numbers(column: "pd.Series[Any]") -> bool:
    return infer_dtype(column) in _NUMBERS


def is_ordered(values: Any) -> TypeGuard["pd.Categorical[Any]"]:
    return isinstance(values, pd.Categorical) and bool(values.ordered)


def ranked(values: Any) -> "pd.Categorical[Any]":
    """Values that can be compared, as ordered categories whose codes are their ranks."""
    codes, levels = pd.factorize(values, sort=True)
    return pd.Categorical.from_codes(codes, pd.Index(levels, dtype=levels.dtype), ordered=True)


def factorize(column: "pd.Series[Any]", use_na_sentinel: bool = True) -> tuple[Integers, Any]:
    """As in pandas, where cells such as lists, which have no hash, are taken as their text."""
    try:
        return pd.factorize(column, use_na_sentinel=use_na_sentinel)
    except TypeError:
        return pd.factorize(column.map(str, na_action="ignore"), use_na_sentinel=use_na_sentinel)


def times_in(column: "pd.Series[Any]") -> pd.DatetimeIndex | pd.TimedeltaIndex | None:
    """The column in microseconds, if its type is one of pandas' for dates or durations."""
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype) and not pd.api.types.is_string_dtype(
        dtype.categories
    ):
        levels = times_in(pd.Series(dtype.categories))
        codes = column.cat.codes.to_numpy()
        return None if levels is None else type(levels)(levels.array.take(codes, allow_fill=True))
    if isinstance(dtype, pd.PeriodDtype):
        return pd.PeriodIndex(column).to_timestamp().as_unit("us")
    if dtype.kind == "M":
        return pd.DatetimeIndex(column).as_unit("us")
    return pd.TimedeltaIndex(column).as_unit("us") if dtype.kind == "m" else None


def number_text(number: float) -> str:
    """The shortest text that reads back as this very number."""
    return repr(float(number)).removesuffix(".0")


def date_text(moment: datetime) -> str:
    """Without the time if that is midnight."""
    return str(moment).removesuffix(" 00:00:00")


def duration_text(duration: timedelta) -> str:
    """Such as ``3 days``, ``10:30:00`` or ``9 days 10:30:00``, which pandas reads back."""
    days, clock = divmod(abs(pd.Timedelta(duration)), pd.Timedelta(days=1))
    sign, time = "-" * (duration < timedelta(0)), str(clock).removeprefix("0 days ")
    if days and not clock:
        return f"{sign}{days} day{'s' * (days > 1)}"
    if sign or days < 4:  # a sign before the days would not apply to the time
        return f"{sign}{24 * days + int(time[:2]):02}{time[2:]}"
    return f"{days} days {time}"


def as_doubles(column: "pd.Series[Any]") -> Floats:
    """Single precision becomes the decimal that it prints as, so that 0.3 is not above 0.3."""
    values = column.to_numpy(np.float64, na_value=np.nan)
    if column.dtype.kind != "f" or np.dtype(column.dtype.type).itemsize != 4:
        return values
    with np.errstate(all="ignore"):  # zeros and infinities give NaN, and are kept as they are
        scale = 10.0 ** np.maximum(6 - np.floor(np.log10(np.abs(values))), 0)
        rounded = np.rint(values * scale) / scale
        return np.where(rounded.astype(np.float32) == values, rounded, values)


def as_categories(column: "pd.Series[Any]") -> "pd.Categorical[Any]":
    """Its values as text: in the order of an ordered categorical, and otherwise sorted."""
    values = column.array
    if is_ordered(values):
        codes, levels = values.codes, values.categories
    elif isinstance(values, pd.Categorical):
        seen = np.bincount(values.codes + np.intp(1), minlength=len(values.categories) + 1)[1:] > 0
        codes, levels = np.append(seen.cumsum() - 1, -1)[values.codes], values.categories[seen]
    else:
        codes, levels = factorize(column)
    texts = np.array(list(map(_level_text, levels)), dtype=object)
    merged, names = pd.factorize(texts, sort=not is_ordered(values))
    return categorical(np.append(merged, -1)[codes], names.tolist(), is_ordered(values))


def categorical(codes: Any, levels: Sequence[str], ordered: bool = False) -> "pd.Categorical[Any]":
    """The level at each code, and a missing value for -1."""
    make = _shared_dtype if len(levels) <= SHARED_LEVELS else _dtype
    return pd.Categorical.from_codes(codes, dtype=make(tuple(levels), ordered), validate=False)


def _dtype(levels: tuple[str, ...], ordered: bool) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index(list(levels), dtype=str), ordered)


_shared_dtype = lru_cache(_dtype)


def _level_text(level: Any) -> str:
    """As a CSV file would have it."""
    if isinstance(level, float):  # one missing value turns a column of whole numbers into floats
        return number_text(level)
    return date_text(level) if isinstance(level, datetime) else str(level)
