"""A rule classifier: each rule that holds adds its weight to a class, and the top class wins."""

import operator
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

Columns = Mapping[str, NDArray[Any]]

OPERATORS: dict[str, Callable[[Any, Any], NDArray[np.bool_]]] = {
    ">": operator.gt,
    "<=": operator.le,
}
OPPOSITES = {">": "<=", "<=": ">"}

SCORE_DECIMALS = 10
"""Scores are rounded, so that a tie does not depend on the order of the additions."""


@dataclass(frozen=True)
class Condition:
    column: str
    operator: str
    value: float

    def holds(self, columns: Columns) -> NDArray[np.bool_]:
        return OPERATORS[self.operator](columns[self.column], self.value)

    def __invert__(self) -> "Condition":
        return Condition(self.column, OPPOSITES[self.operator], self.value)

    def __str__(self) -> str:
        return f"{self.column} {self.operator} {_exact(self.value)}"


@dataclass(frozen=True)
class Rule:
    """Adds `weight` to the score of class `label` where all its conditions hold."""

    label: str
    weight: float
    conditions: tuple[Condition, ...]

    def covers(self, columns: Columns) -> NDArray[np.bool_]:
        first, *others = (condition.holds(columns) for condition in self.conditions)
        for other in others:
            first &= other
        return first

    @property
    def text(self) -> str:
        """The conditions, such as ``30 < age <= 55 and hours > 40``."""
        by_column = groupby(self.conditions, key=lambda condition: condition.column)
        return " and ".join(phrase for _, group in by_column for phrase in _phrases(list(group)))


@dataclass(frozen=True)
class Model:
    target: str
    intercepts: dict[str, float]
    """The score that each class starts with. The earlier class wins a tie."""
    rules: tuple[Rule, ...]

    @property
    def classes(self) -> list[str]:
        return list(self.intercepts)

    @property
    def columns(self) -> list[str]:
        """The columns that the rules read."""
        used = (condition.column for rule in self.rules for condition in rule.conditions)
        return list(dict.fromkeys(used))

    def scores(self, columns: Columns, rows: int) -> NDArray[np.float64]:
        """An array of shape (rows, classes)."""
        totals = {label: np.full(rows, float(start)) for label, start in self.intercepts.items()}
        for rule in self.rules:
            totals[rule.label] += rule.weight * rule.covers(columns)
        return np.column_stack(list(totals.values())).round(SCORE_DECIMALS)

    def winners(self, scores: NDArray[np.float64]) -> NDArray[np.object_]:
        """The predicted label for each row of `scores`."""
        labels: NDArray[np.object_] = np.array(self.classes, dtype=object)[scores.argmax(axis=1)]
        return labels

    def __str__(self) -> str:
        lines = [f"Predict the {self.target} with the most points (a tie is {self.classes[0]})."]
        for label, intercept in self.intercepts.items():
            points = [(intercept, "always")] if intercept else []
            points += [(r.weight, f"if {r.text}") for r in self.rules if r.label == label]
            if points:
                lines += ["", f"Points for {label}:"]
                lines += [f"{weight:>+10.4g}  {when}" for weight, when in points]
        return "\n".join(lines)


def _phrases(conditions: list[Condition]) -> Iterator[str]:
    """Conditions on one column, with a lower and an upper threshold joined into a range."""
    match conditions:
        case [Condition(operator=">") as lower, Condition(operator="<=") as upper]:
            yield f"{_exact(lower.value)} < {upper}"
        case _:
            yield from map(str, conditions)


def _exact(number: float) -> str:
    """The shortest text that reads back as this very number."""
    return repr(float(number)).removesuffix(".0")
