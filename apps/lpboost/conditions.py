"""A test on one column, and how tests read in words."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal

import numpy as np
import pandas as pd

from .columns import Bits, Columns
from .cuts import Threshold, above, plain_value, value_text

Operator = Literal[">", "<=", "in", "not in"]


@dataclass(frozen=True)
class Condition:
    """A missing value fails every condition except those with `or_missing`."""

    column: str
    operator: Operator
    value: Threshold | tuple[str, ...]
    """A threshold, or categories. With none listed, the condition only asks what is missing."""
    or_missing: bool | None = None
    """None if the column had no missing values in training, so the text need not mention them."""

    def holds(self, columns: Columns) -> Bits:
        values = columns[self.column]
        if isinstance(values, pd.Categorical):
            if isinstance(self.value, tuple):
                allowed = values.categories.isin(self.value) == (self.operator == "in")
            else:
                allowed = above(values.categories, self.value) == (self.operator == ">")
            by_code = np.append(allowed, bool(self.or_missing))  # a missing value's code is -1
            return by_code.take(values.codes)
        if isinstance(self.value, tuple):
            holds = ~np.isnan(values) & (self.operator == "not in")
        else:
            assert isinstance(self.value, float | int)
            holds = values > self.value if self.operator == ">" else values <= self.value
        return holds | np.isnan(values) if self.or_missing else holds

    def to_dict(self) -> dict[str, Any]:
        """In the types that JSON has."""
        value = self.value if isinstance(self.value, tuple) else plain_value(self.value)
        return {**vars(self), "value": value}

    def __str__(self) -> str:
        return _phrase([self])


def describe(conditions: Iterable[Condition]) -> str:
    """A conjunction, such as ``30 < age <= 55 and job is not "student"``."""
    groups = groupby(conditions, key=lambda condition: condition.column)
    return " and ".join(phrase for _, group in groups for phrase in _phrases(list(group)))


def _phrases(conditions: list[Condition]) -> list[str]:
    operators = [condition.operator for condition in conditions]
    return [_phrase(conditions)] if operators == [">", "<="] else list(map(str, conditions))


def _phrase(conditions: list[Condition]) -> str:
    """One condition, or a lower and an upper threshold as a range."""
    first, last = conditions[0], conditions[-1]
    if last.value == ():
        return f"{last.column} is {'missing' if last.operator == 'in' else 'not missing'}"
    text = f"{last.column} {_comparison(last)}"
    if first is not last and not isinstance(first.value, tuple):
        text = f"{value_text(first.value)} < {text}"
    if first.or_missing and last.or_missing:
        return f"({text} or {last.column} is missing)"
    return text if last.or_missing is None or last.operator == "in" else f"{text} (not missing)"


def _comparison(condition: Condition) -> str:
    if not isinstance(condition.value, tuple):
        return f"{condition.operator} {value_text(condition.value)}"
    verb = "is" if condition.operator == "in" else "is not"
    levels = ", ".join(map(_level, condition.value))
    return f"{verb} {levels}" if len(condition.value) == 1 else f"{verb} one of {{{levels}}}"


def _level(text: str) -> str:
    return text if text in ("True", "False") else value_text(text)
