"""A rule classifier: each rule that holds adds its weight to a class, and the top class wins."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from .columns import Bits, Columns, Floats, Kind
from .conditions import Condition, describe
from .profiles import Profile
from .schema import Schema
from .tables import Reading, Table

SCORE_DECIMALS = 10
"""Scores are rounded, so that a tie does not depend on the order of the additions."""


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
        conditions = [condition.to_dict() for condition in self.conditions]
        return {"text": self.text, **vars(self), "conditions": conditions}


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
    """Weighted rules, and how to read the rows that they are applied to.

    Its methods take what the estimator takes: a DataFrame with at least `columns`, in any order,
    or an array with all the columns of training, in their order. They take a `Table` too.
    """

    target: str
    intercepts: dict[str, float]
    """The score that each class starts with. The earlier class wins a tie."""
    rules: tuple[Rule, ...]
    kinds: dict[str, Kind]
    """What each column that the rules read must hold."""
    log_odds_per_point: float = 1.0
    schema: Schema = field(default_factory=Schema)
    """What training saw of those columns. By default only what the rules show of it."""

    def __post_init__(self) -> None:
        if self.kinds.keys() != self.schema.profiles.keys():
            profiles = {name: self._profile(name) for name in self.kinds}
            object.__setattr__(self, "schema", replace(self.schema, profiles=profiles))

    @property
    def classes(self) -> list[str]:
        return list(self.intercepts)

    @property
    def classes_(self) -> NDArray[Any]:
        """The classes in the type that the training labels had."""
        labels = self.schema.labels or self.classes
        is_uniform = len(set(map(type, labels))) == 1 and not isinstance(labels[0], str)
        return np.array(labels, dtype=None if is_uniform else object)

    @property
    def columns(self) -> list[str]:
        return list(self.kinds)

    @property
    def reading(self) -> Reading:
        """The options that the training file was read with, but for those peculiar to it."""
        return self.schema.origin.reading if self.schema.origin else Reading()

    def covers(self, frame: Any) -> Bits:
        """An array of shape (rows, rules)."""
        return self._covers_of(*self._read(frame))

    def scores(self, frame: Any) -> Floats:
        """An array of shape (rows, classes)."""
        return self.scores_of(*self._read(frame))

    def scores_of(self, columns: Columns, rows: int) -> Floats:
        """As `scores`, for columns that `schema` has read."""
        totals = {label: np.full(rows, float(x)) for label, x in self.intercepts.items()}
        for rule in self.rules:
            totals[rule.label] += rule.weight * rule.covers(columns)
        return np.array(list(totals.values())).round(SCORE_DECIMALS).T

    def winners(self, scores: Floats) -> NDArray[np.object_]:
        """The predicted label for each row of `scores`, as text."""
        labels: NDArray[np.object_] = np.array(self.classes, dtype=object)[scores.argmax(axis=1)]
        return labels

    def probabilities(self, scores: Floats) -> Floats:
        return softmax(self.log_odds_per_point * scores.T).T

    def predict(self, frame: Any) -> NDArray[Any]:
        """One of `classes_` for each row."""
        return np.asarray(self.classes_[self.scores(frame).argmax(axis=1)])

    def predict_proba(self, frame: Any) -> Floats:
        """An array of shape (rows, classes)."""
        return self.probabilities(self.scores(frame))

    def decision_function(self, frame: Any) -> Floats:
        """Each class's points or, with two classes, the lead of the second."""
        scores = self.scores(frame)
        return scores[:, 1] - scores[:, 0] if len(self.intercepts) == 2 else scores

    def score(self, frame: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of the labels `y` that it predicts."""
        from sklearn.metrics import accuracy_score

        return float(accuracy_score(y, self.predict(frame), sample_weight=sample_weight))

    def explain(self, frame: Any) -> list[Explanation]:
        """The rules behind each row's prediction."""
        return self.explanations_of(*self._read(frame))

    def explanations_of(self, columns: Columns, rows: int) -> list[Explanation]:
        """As `explain`, for columns that `schema` has read."""
        scores, covers = self.scores_of(columns, rows), self._covers_of(columns, rows)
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
                self.winners(scores), certainties, scores.tolist(), covers, strict=True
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

    def _read(self, table: Any) -> tuple[Columns, int]:
        if isinstance(table, Table):
            table = table.with_empty_rows()
            return self.schema.read_table(table), len(table)
        frame = self.schema.named(table)
        return self.schema.read(frame), len(frame)

    def _covers_of(self, columns: Columns, rows: int) -> Bits:
        covers = np.array([rule.covers(columns) for rule in self.rules], dtype=bool)
        return covers.reshape(len(self.rules), rows).T

    def _profile(self, name: str) -> Profile:
        conditions = [
            each for rule in self.rules for each in rule.conditions if each.column == name
        ]
        return self.schema.profiles.get(name) or Profile.shown_by(self.kinds[name], conditions)

    def __str__(self) -> str:
        heading = f"Predict the {self.target} with the most points. A tie goes to the first of "
        sheet = _score_sheet(self.intercepts, self.rules)
        return "\n".join([f"{heading}{', '.join(self.classes)}.", *sheet])


def softmax(scores: Floats) -> Floats:
    """Probabilities from scores of shape (classes, rows)."""
    odds = np.exp(scores - scores.max(axis=0))
    return np.asarray(odds / odds.sum(axis=0))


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
