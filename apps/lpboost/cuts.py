"""Thresholds that are not doubles: dates, durations, levels in an order, and long integers."""

import json
import math
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from .columns import Bits, date_text, duration_text, number_text

Threshold: TypeAlias = float | int | str | pd.Timestamp | pd.Timedelta

_CLOCK_UNITS = ("D", "h", "m", "s", "ms", "us")


def above(levels: "pd.Index[Any]", threshold: Threshold) -> Bits:
    """Which of the categories of an ordered column are above the threshold."""
    if isinstance(threshold, str):
        return np.arange(len(levels)) > list(levels).index(threshold)
    return np.asarray(levels > threshold)


def round_between(low: Any, high: Any) -> Threshold:
    """A threshold with ``low <= threshold < high`` that is simple to write, near their middle."""
    if not isinstance(low, pd.Timestamp | pd.Timedelta):
        return low if isinstance(low, str | float) else int(low)
    first, last = low.to_numpy(), high.to_numpy()
    middle = first + (last - first) // 2
    floors = _floors(middle)
    candidates = (each.astype(first.dtype) for floor in floors for each in (floor, floor + 1))
    roundest: Threshold = type(low)(next(each for each in candidates if first <= each < last))
    return roundest


def fineness(threshold: Any) -> int:
    """The higher, the finer the unit that a date or a duration needs."""
    exact = threshold.to_numpy()
    return [floor == exact for floor in _floors(exact)].index(True)


def value_text(value: Threshold) -> str:
    """As a rule prints it."""
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    return number_text(value) if isinstance(value, float) else str(plain_value(value))


def plain_value(value: Threshold) -> float | int | str:
    """As strict JSON can hold it."""
    if isinstance(value, pd.Timestamp):
        return date_text(value)
    if isinstance(value, pd.Timedelta):
        return duration_text(value)
    return str(value) if isinstance(value, float) and math.isinf(value) else value


def _floors(time: Any) -> list[Any]:
    """Rounded down to each unit, the coarsest first."""
    units = ("Y", "M", *_CLOCK_UNITS) if time.dtype.kind == "M" else _CLOCK_UNITS
    return [time.astype(f"{time.dtype.kind}8[{unit}]") for unit in units]
