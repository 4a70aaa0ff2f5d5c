"""The best all-round model of run time."""

from typing import Any, Self

from numpy.typing import ArrayLike
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.utils import check_random_state

from .blend import TREES, Blend
from .estimator import TableEstimator, censored_among


class RuntimeForest(MultiOutputMixin, RegressorMixin, TableEstimator):  # type: ignore[misc]
    """Extremely randomised trees, averaged with a kernel model, on the ranks of the features.

    `y` is log10 of the seconds, with a column for each solver if there are several. Solver
    parameters are features like any other: categories as text, and NaN where one does not apply.
    """

    def __init__(self, n_estimators: int = TREES, random_state: Any = 0) -> None:
        self.n_estimators = n_estimators
        self.random_state = random_state

    def fit(self, X: Any, y: ArrayLike, censored: ArrayLike | None = None) -> Self:  # noqa: N803
        """`censored` marks lower bounds. By default they are the ties at the longest time."""
        features, times = self._training_data(X, y, multi_output=True)
        self.target_shape_ = times.shape[1:]
        self.blend_ = Blend.fit(
            features,
            times.reshape(len(times), -1),
            censored_among(times, censored).reshape(len(times), -1),
            check_random_state(self.random_state),
            self.n_estimators,
        )
        return self

    def predict(self, X: Any, return_std: bool = False, capped: bool = True) -> Any:  # noqa: N803
        """The log time of a run with the same cut-off or, unless `capped`, with none."""
        features = self._new_data(X)
        mean, deviation = (
            each.reshape(-1, *self.target_shape_) for each in self.blend_.predict(features, capped)
        )
        return (mean, deviation) if return_std else mean
