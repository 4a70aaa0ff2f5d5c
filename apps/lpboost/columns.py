"""A table's columns as conditions read them: numbers with NaN for gaps, or categories of text."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype

from pebblpy import InputError

Floats = NDArray[np.float64]
Bits = NDArray[np.bool_]
Integers = NDArray[np.intp]

Kind = Literal["number", "category"]
Values: TypeAlias = "Floats | pd.Categorical[Any]"
Columns = Mapping[str, Values]

_NUMBERS = ("floating", "integer", "mixed-integer-float", "decimal", "empty")


def kinds_of(frame: pd.DataFrame) -> dict[str, Kind]:
    return {
        str(name): "number" if infer_dtype(column) in _NUMBERS else "category"
        for name, column in frame.items()
    }


def read_columns(frame: pd.DataFrame, kinds: Mapping[str, Kind]) -> dict[str, Values]:
    """The named columns, each read as its kind. Any others are ignored."""
    names = [str(name) for name in frame.columns]
    counts, places = Counter(names), {name: place for place, name in enumerate(names)}
    if missing := [name for name in kinds if not counts[name]]:
        raise InputError(f"no column is named {', '.join(map(repr, missing))}")
    if repeated := [name for name in kinds if counts[name] > 1]:
        raise InputError(f"several columns are named {repeated[0]!r}")
    readers = {"number": _numbers, "category": _categories}
    return {name: readers[kind](frame.iloc[:, places[name]]) for name, kind in kinds.items()}


def number_text(number: float) -> str:
    """The shortest text that reads back as this very number."""
    return repr(float(number)).removesuffix(".0")


def date_text(moment: datetime) -> str:
    """Without the time if that is midnight."""
    return str(moment).removesuffix(" 00:00:00")


def as_doubles(column: "pd.Series[Any]") -> Floats:
    """Single precision becomes the decimal that it prints as, so that 0.3 is not above 0.3."""
    values = column.to_numpy(np.float64, na_value=np.nan)
    if column.dtype.kind != "f" or np.dtype(column.dtype.type).itemsize != 4:
        return values
    with np.errstate(all="ignore"):  # zeros, gaps and infinities give NaN, and are kept as they are
        scale = 10.0 ** np.maximum(6 - np.floor(np.log10(np.abs(values))), 0)
        rounded = np.rint(values * scale) / scale
        return np.where(rounded.astype(np.float32) == values, rounded, values)


def _numbers(column: "pd.Series[Any]") -> Values:
    try:
        return np.ascontiguousarray(as_doubles(column))
    except (TypeError, ValueError) as error:
        raise InputError(f"column {str(column.name)!r} must hold numbers: {error}") from None


def _categories(column: "pd.Series[Any]") -> Values:
    try:
        codes, levels = pd.factorize(column)
    except TypeError:  # cells such as lists have no hash
        codes, levels = pd.factorize(column.map(str, na_action="ignore"))
    texts = list(map(_level_text, levels))
    merged, names = pd.factorize(np.array(texts, dtype=object), sort=True)
    return pd.Categorical.from_codes(np.append(merged, -1)[codes], pd.Index(names), validate=False)


def _level_text(level: Any) -> str:
    """As a CSV file would have it."""
    if isinstance(level, float):  # one gap turns a column of whole numbers into floats
        return number_text(level)
    return date_text(level) if isinstance(level, datetime) else str(level)
