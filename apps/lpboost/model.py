"""A rule classifier: each rule that holds adds its weight to a class, and the top class wins."""

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import reduce
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .columns import Bits, Columns, Floats, Kind, read_columns
from .conditions import Condition, describe

SCORE_DECIMALS = 10
"""Scores are rounded, so that a tie does not depend on the order of the additions."""
_TRUTHS = {"0": "False", "1": "True"}


@dataclass(frozen=True)
class Rule:
    """Adds `weight` to the score of class `label` where all its conditions hold."""

    label: str
    weight: float
    conditions: tuple[Condition, ...]
    coverage: float
    """The share of the training rows on which it holds."""
    precision: float
    """The share of those that are of class `label`."""

    @property
    def text(self) -> str:
        return describe(self.conditions)

    def covers(self, columns: Columns) -> Bits:
        return reduce(np.logical_and, (condition.holds(columns) for condition in self.conditions))

    def to_dict(self) -> dict[str, Any]:
        return {"text": self.text, **asdict(self)}


@dataclass(frozen=True)
class Explanation:
    """Why one row gets its class. A score is its intercept plus the weights of its rules."""

    prediction: str
    probability: float
    scores: dict[str, float]
    intercepts: dict[str, float]
    rules: tuple[Rule, ...]
    """Those that hold for the row."""

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "rules": [rule.to_dict() for rule in self.rules]}

    def __str__(self) -> str:
        totals = ", ".join(f"{label} {score:.4g}" for label, score in self.scores.items())
        heading = f"{self.prediction}, with probability {self.probability:.3f}. Points: {totals}."
        return "\n".join([heading, *_score_sheet(self.intercepts, self.rules)])


@dataclass(frozen=True)
class Model:
    """Its methods take a DataFrame with at least `columns`, in any order."""

    target: str
    intercepts: dict[str, float]
    """The score that each class starts with. The earlier class wins a tie."""
    rules: tuple[Rule, ...]
    kinds: dict[str, Kind]
    """What each column that the rules read must hold."""
    log_odds_per_point: float = 1.0
    decimal_commas: bool = False
    """Whether the training file had them, so that 2.500 in another file is in doubt."""

    @property
    def classes(self) -> list[str]:
        return list(self.intercepts)

    @property
    def columns(self) -> list[str]:
        return list(self.kinds)

    @property
    def levels(self) -> dict[str, set[str]]:
        """The categories that the rules name, by column."""
        levels: dict[str, set[str]] = {}
        for condition in (condition for rule in self.rules for condition in rule.conditions):
            if isinstance(condition.value, tuple):
                levels.setdefault(condition.column, set()).update(condition.value)
        return levels

    def covers(self, frame: pd.DataFrame) -> Bits:
        """An array of shape (rows, rules)."""
        columns = self._read(frame)
        covers = np.array([rule.covers(columns) for rule in self.rules], dtype=bool)
        return covers.reshape(len(self.rules), len(frame)).T

    def scores(self, frame: pd.DataFrame) -> Floats:
        """An array of shape (rows, classes)."""
        columns = self._read(frame)
        totals = {label: np.full(len(frame), float(x)) for label, x in self.intercepts.items()}
        for rule in self.rules:
            totals[rule.label] += rule.weight * rule.covers(columns)
        return np.array(list(totals.values())).round(SCORE_DECIMALS).T

    def winners(self, scores: Floats) -> NDArray[np.object_]:
        """The predicted label for each row of `scores`."""
        labels: NDArray[np.object_] = np.array(self.classes, dtype=object)[scores.argmax(axis=1)]
        return labels

    def probabilities(self, scores: Floats) -> Floats:
        return softmax(self.log_odds_per_point * scores.T).T

    def predict(self, frame: pd.DataFrame) -> NDArray[np.object_]:
        return self.winners(self.scores(frame))

    def explain(self, frame: pd.DataFrame) -> list[Explanation]:
        scores = self.scores(frame)
        certainties = self.probabilities(scores).max(axis=1).tolist()
        return [
            Explanation(
                label,
                certainty,
                dict(zip(self.classes, points, strict=True)),
                self.intercepts,
                tuple(compress(self.rules, holding)),
            )
            for label, certainty, points, holding in zip(
                self.winners(scores), certainties, scores.tolist(), self.covers(frame), strict=True
            )
        ]

    def importances(self) -> dict[str, float]:
        """Each column's share of the spread of the rules' points, over the training rows."""
        totals = dict.fromkeys(self.kinds, 0.0)
        for rule in self.rules:
            spread = abs(rule.weight) * math.sqrt(rule.coverage * (1 - rule.coverage))
            for condition in rule.conditions:
                totals[condition.column] += spread / len(rule.conditions)
        whole = sum(totals.values()) or 1.0
        return {name: total / whole for name, total in totals.items()}

    def to_frame(self) -> pd.DataFrame:
        """One row for each rule."""
        return pd.DataFrame(
            [
                (r.label, r.weight, r.text, len(r.conditions), r.coverage, r.precision)
                for r in self.rules
            ],
            columns=["class", "weight", "rule", "conditions", "coverage", "precision"],
        )

    def _read(self, frame: pd.DataFrame) -> Columns:
        columns = read_columns(frame, self.kinds)
        for name, levels in self.levels.items():
            values = columns[name]
            if isinstance(values, pd.Categorical) and _are_bits_for_truths(values, levels):
                columns[name] = values.rename_categories(_TRUTHS)
        return columns

    def __str__(self) -> str:
        heading = f"Predict the {self.target} with the most points. A tie goes to the first of "
        sheet = _score_sheet(self.intercepts, self.rules)
        return "\n".join([f"{heading}{', '.join(self.classes)}.", *sheet])


def softmax(scores: Floats) -> Floats:
    """Probabilities from scores of shape (classes, rows)."""
    odds = np.exp(scores - scores.max(axis=0))
    return np.asarray(odds / odds.sum(axis=0))


def _are_bits_for_truths(values: "pd.Categorical[Any]", levels: set[str]) -> bool:
    """Whether a column has 0 and 1 where the rules say False and True."""
    return bool(levels) and levels <= {*_TRUTHS.values()} and {*values.categories} <= {*_TRUTHS}


def _score_sheet(intercepts: dict[str, float], rules: Iterable[Rule]) -> list[str]:
    lines = []
    for label, intercept in intercepts.items():
        entries = [f"{intercept:>+9.4g}{'':19}always"] if intercept else []
        entries += [
            f"{rule.weight:>+9.4g}{rule.coverage:>8.1%}{rule.precision:>9.1%}  if {rule.text}"
            for rule in rules
            if rule.label == label
        ]
        if entries:
            lines += ["", f"For {label}:", "   points  covers  precise", *entries]
    return lines
