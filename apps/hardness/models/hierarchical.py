"""One model for each kind of instance, mixed by the chance that an instance is of that kind."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin, clone
from sklearn.linear_model import LogisticRegression

from pebblpy import InputError

from .encoding import Floats, RankScale
from .estimator import TableEstimator, censored_among
from .ridge import RuntimeRidge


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
        """`classes` has each run's kind. One that is None, as after a time-out, trains all."""
        features, times = self._training_data(X, y, multi_output=False)
        flags = censored_among(times, censored)
        kinds = np.zeros(len(times)) if classes is None else np.asarray(classes)
        codes, self.classes_ = pd.factorize(kinds, sort=True)
        if len(codes) != len(times) or not len(self.classes_):
            raise InputError("classes must have an entry for each run, and some must be known")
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
