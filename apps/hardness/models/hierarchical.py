"""One model for each kind of instance, mixed by the chance that an instance is of that kind."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import RegressorMixin, clone
from sklearn.linear_model import LogisticRegression

from pebblpy import InputError

from .encoding import Floats, Mask, RankScale
from .estimator import TableEstimator, censored_among
from .ridge import RuntimeRidge

LEAST_RUNS = 5


class HierarchicalModel(RegressorMixin, TableEstimator):  # type: ignore[misc]
    """For instances whose kind, such as satisfiable or not, is known only once they are solved.

    `estimator` is each kind's model: a `RuntimeRidge` by default, or a `RuntimeForest`.
    """

    def __init__(self, estimator: Any = None) -> None:
        self.estimator = estimator

    def fit(
        self,
        X: Any,  # noqa: N803
        y: ArrayLike,
        classes: ArrayLike | None = None,
        censored: ArrayLike | None = None,
    ) -> Self:
        """`classes` has each run's kind. A run of no known kind, as after a time-out, trains all.

        So does one of a kind that has too few finished runs for a model of its own.
        """
        features, times = self._training_data(X, y, multi_output=False)
        flags = censored_among(times, censored)
        codes, self.classes_ = _kinds(np.zeros(len(times)) if classes is None else classes, flags)
        known = codes >= 0
        self.scale_ = RankScale(features)
        self.gate_ = None
        if len(self.classes_) > 1:
            self.gate_ = LogisticRegression(C=3, max_iter=1000)
            self.gate_.fit(self.scale_(features[known]), codes[known])
        expert = RuntimeRidge() if self.estimator is None else self.estimator
        self.experts_ = [
            clone(expert).fit(features[rows], times[rows], censored=flags[rows])
            for rows in (~known | (codes == code) for code in range(len(self.classes_)))
        ]
        return self

    def class_probabilities(self, X: Any) -> Floats:  # noqa: N803
        """A column for each of `classes_`."""
        features = self._new_data(X)
        if self.gate_ is None:
            return np.ones((len(features), 1))
        chances: Floats = self.gate_.predict_proba(self.scale_(features))
        return chances

    def predict(self, X: Any) -> Floats:  # noqa: N803
        features = self._new_data(X)
        times = np.column_stack([expert.predict(features) for expert in self.experts_])
        mixed: Floats = (self.class_probabilities(X) * times).sum(axis=1)
        return mixed


def _kinds(classes: ArrayLike, censored: Mask) -> tuple[NDArray[np.intp], NDArray[Any]]:
    """Each run's number among the kinds that get a model, or -1, and those kinds."""
    kinds = pd.Series(list(classes))  # type: ignore[arg-type]
    if len(kinds) != len(censored) or (counts := kinds[~censored].value_counts()).empty:
        raise InputError("classes must have an entry for each run, and some must be known")
    common = counts.index[counts >= min(LEAST_RUNS, counts.max())].sort_values()
    return common.get_indexer(pd.Index(kinds)), common.to_numpy()
