"""Choosing a solver for each instance, as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_random_state

from pebblpy import InputError

from .blend import TREES
from .estimator import TableEstimator
from .portfolio import Portfolio, elapsed, par10


class Selector(TableEstimator):
    """`y` holds seconds, with a column for each solver. Those from `cutoff` up are time-outs.

    By default the cut-off is the longest time. After `fit`, `presolvers_` lists the short runs
    to try before the chosen solver, as (solver, seconds).
    """

    def __init__(
        self,
        cutoff: float | None = None,
        presolve: bool = True,
        n_estimators: int = TREES,
        random_state: Any = 0,
    ) -> None:
        self.cutoff = cutoff
        self.presolve = presolve
        self.n_estimators = n_estimators
        self.random_state = random_state

    def fit(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> Self:  # noqa: N803
        """If runs were repeated, `groups` names each row's instance."""
        features, seconds = self._training_data(X, y, multi_output=True)
        self.cutoff_ = seconds.max() if self.cutoff is None else self.cutoff
        if seconds.ndim != 2 or (seconds < 0).any():
            raise InputError("y must hold seconds, with a column for each solver")
        if groups is not None and np.shape(groups) != (len(seconds),):
            raise InputError("groups must have an entry for each row")
        if (seconds >= self.cutoff_).all():
            raise InputError("every run timed out, so there is nothing to learn; raise the cut-off")
        self.solvers_ = np.asarray(getattr(y, "columns", range(seconds.shape[1])))
        self.portfolio_ = Portfolio.fit(
            features,
            np.where(seconds < self.cutoff_, seconds, np.inf),
            self.cutoff_,
            check_random_state(self.random_state),
            None if groups is None else np.asarray(groups),
            self.presolve,
            self.n_estimators,
        )
        self.presolvers_ = [(self.solvers_[at], limit) for at, limit in self.portfolio_.presolvers]
        return self

    def predict(self, X: Any) -> NDArray[Any]:  # noqa: N803
        """The solver for each row: its name if `y` had names, or else its column."""
        features = self._new_data(X)
        return self.solvers_[self.portfolio_.pick(features)]

    def score(self, X: Any, y: ArrayLike) -> float:  # noqa: N803
        """The mean PAR10, presolvers included, negated so that more is better."""
        picks = self.portfolio_.pick(self._new_data(X))
        seconds = elapsed(np.asarray(y, dtype=float), picks, self.portfolio_.presolvers)
        return -float(par10(seconds, self.cutoff_).mean())
