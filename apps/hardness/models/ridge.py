"""Ridge regression on features and their products, chosen by forward selection."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.linear_model import RidgeCV

from pebblpy import InputError

from .censoring import impute
from .encoding import Floats, RankScale
from .estimator import TableEstimator, censored_among

Term = tuple[int, ...]
"""The columns that are multiplied."""

PENALTIES = np.logspace(-3, 3, 13)
LEAST_GAIN = 8.0
"""In units of the noise's variance. The best of many useless terms gains about this much."""


class RuntimeRidge(RegressorMixin, TableEstimator):  # type: ignore[misc]
    """A small formula for log10 of the seconds. Ranks replace features, so it cannot run wild."""

    def __init__(self, max_terms: int = 60) -> None:
        self.max_terms = max_terms

    def fit(self, X: Any, y: ArrayLike, censored: ArrayLike | None = None) -> Self:  # noqa: N803
        """`censored` marks lower bounds. By default they are the ties at the longest time."""
        features, times = self._training_data(X, y, multi_output=False)
        if len(times) < 2:
            raise InputError("a ridge needs more than 1 sample")
        self.scale_ = RankScale(features)
        self.terms_ = _select(self._centred(features), times, self.max_terms)
        self.range_ = times.min(), times.max()
        basis = self._basis(features)

        def refit(filled: Floats) -> tuple[Floats, Floats]:
            self.ridge_ = RidgeCV(PENALTIES).fit(basis, filled)
            fitted = self.ridge_.predict(basis)
            return fitted, np.std(fitted - filled, keepdims=True)

        refit(impute(times, censored_among(times, censored), refit))
        return self

    def predict(self, X: Any, capped: bool = True) -> Floats:  # noqa: N803
        """The log time of a run with the same cut-off or, unless `capped`, with none."""
        basis = self._basis(self._new_data(X))
        times: Floats = self.ridge_.predict(basis)
        return times.clip(*self.range_) if capped else times

    def _centred(self, features: Floats) -> Floats:
        return 2 * self.scale_(features) - 1

    def _basis(self, features: Floats) -> Floats:
        return _products(self._centred(features), self.terms_)


def _products(points: Floats, terms: list[Term]) -> Floats:
    columns: Floats = np.column_stack([points[:, term].prod(axis=1) for term in terms])
    return columns


def _select(points: Floats, times: Floats, most: int) -> list[Term]:
    """Add the term that lowers the error most. A chosen feature's products become candidates."""
    candidates: list[Term] = [(column,) for column in range(points.shape[1])]
    candidates += [term * 2 for term in candidates]
    chosen: list[Term] = []
    used: list[int] = []
    spanned = np.full((len(times), 1), len(times) ** -0.5)

    def unexplained(columns: Floats) -> Floats:
        explained: Floats = spanned @ (spanned.T @ columns)
        return columns - explained

    remainders = unexplained(_products(points, candidates))
    while len(chosen) < most:
        residual = unexplained(times)
        lengths = np.einsum("ij,ij->j", remainders, remainders)
        gains = (residual @ remainders) ** 2 / (lengths + 0.1)  # no credit for near repeats
        best = int(gains.argmax())
        if gains[best] <= LEAST_GAIN * residual.var() + 1e-12:
            break
        chosen.append(candidates[best])
        direction = remainders[:, best] / np.sqrt(lengths[best])
        spanned = np.column_stack([spanned, direction])
        remainders -= np.outer(direction, direction @ remainders)
        if (column := chosen[-1][0]) not in used:
            products: list[Term] = [(column,) * 3, *((other, column) for other in used)]
            used.append(column)
            candidates += products
            remainders = np.hstack([remainders, unexplained(_products(points, products))])
    return chosen or candidates[:1]
