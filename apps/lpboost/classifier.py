"""The classifier as a scikit-learn estimator."""

import warnings
from collections.abc import Mapping
from copy import deepcopy
from numbers import Integral
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.validation import check_is_fitted

import pebblpy
from pebblpy import InputError, files

from .columns import Floats
from .dataset import Dataset
from .inputs import TableEstimator
from .model import Explanation
from .settings import DEFAULT_MAX_DEGREE, DEFAULT_MAX_RULES, Settings


class LPBoostClassifier(ClassifierMixin, TableEstimator):  # type: ignore[misc]
    """A few weighted rules, learnt from a table of numbers, categories and dates.

    Parameters
    ----------
    nu, max_rules, max_degree, refit, node_limit, heuristic
        As in `Settings`. Textbook LPBoost is ``refit=False, max_rules=None, max_degree=None``.
    class_weight : "balanced" or a mapping from classes to factors, optional
    time_limit : seconds, or text such as "10m", optional
    n_jobs : int, optional
        Threads; -1 for one on each core. They do not change a refitted model.
    comm : MPI communicator, optional
        Makes `fit` collective. Rank 0's data is used, and every rank gets the model.
    checkpoint, checkpoint_every
        A folder to save the fit in and to resume it from, and the time between saves.
    random_state : int, RandomState or None
        None is seed 0, so that fits repeat.
    verbose : bool
        Print a line after each round.

    Attributes
    ----------
    model_ : Model
        The rules. ``print(model_)`` lists them, and `save_model` writes them as JSON.
    result_ : FitResult
        Status, what was proved, validation scores and the path.
    rules_ : DataFrame
    feature_importances_ : array
        Each column's share of the spread of the rules' points.
    """

    def __init__(
        self,
        nu: float | None = None,
        *,
        max_rules: int | None = DEFAULT_MAX_RULES,
        max_degree: int | None = DEFAULT_MAX_DEGREE,
        refit: bool = True,
        node_limit: int | None = None,
        heuristic: Any = None,
        class_weight: Literal["balanced"] | Mapping[Any, float] | None = None,
        time_limit: float | str | None = None,
        n_jobs: int | None = None,
        comm: "pebblpy.Communicator | None" = None,
        checkpoint: files.PathLike | None = None,
        checkpoint_every: float | str | None = None,
        random_state: Any = None,
        verbose: bool = False,
    ) -> None:
        self.nu = nu
        self.max_rules = max_rules
        self.max_degree = max_degree
        self.refit = refit
        self.node_limit = node_limit
        self.heuristic = heuristic
        self.class_weight = class_weight
        self.time_limit = time_limit
        self.n_jobs = n_jobs
        self.comm = comm
        self.checkpoint = checkpoint
        self.checkpoint_every = checkpoint_every
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:  # noqa: N803
        """Weights are relative, unless the table is one of counts."""
        from .training import fit

        data: Dataset

        def read() -> dict[str, Any]:
            nonlocal data
            data, self.classes_ = self._training_data(X, y, sample_weight)
            return {name: value for name, value in vars(self).items() if name.endswith("_")}

        for name, value in pebblpy.on_root(self.comm, read).items():
            setattr(self, name, value)
        self.result_ = fit(
            lambda: self._with_class_weights(data),
            self._settings(),
            workers=effective_n_jobs(self.n_jobs),
            comm=self.comm,
            checkpoint=self.checkpoint,
            checkpoint_every=self.checkpoint_every,
            progress=print if self.verbose else lambda _: None,
        )
        self.model_ = self.result_.model
        if self.result_.status == "interrupted":
            raise KeyboardInterrupt  # or a grid search would go on to its next fit
        for warning in self.result_.warnings:
            warnings.warn(warning, stacklevel=2)
        return self

    def decision_function(self, X: Any) -> Floats:  # noqa: N803
        """Each class's points or, with two classes, the lead of the second."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> NDArray[Any]:  # noqa: N803
        winners = self._scores(X).argmax(axis=1)
        return np.asarray(self.classes_[winners])

    def predict_proba(self, X: Any) -> Floats:  # noqa: N803
        scores = self._scores(X)
        return self.model_.probabilities(scores)

    def explain(self, X: Any) -> list[Explanation]:  # noqa: N803
        """The rules behind each row's prediction."""
        frame = self._new_data(X)
        return self.model_.explain(frame)

    @property
    def rules_(self) -> pd.DataFrame:
        check_is_fitted(self)
        return self.model_.to_frame()

    @property
    def feature_importances_(self) -> Floats:
        check_is_fitted(self)
        importances = self.model_.importances()
        return np.array([importances.get(name, 0.0) for name in self.column_names_])

    def __str__(self) -> str:
        return str(self.model_) if hasattr(self, "model_") else repr(self)

    def __sklearn_clone__(self) -> Self:
        """A clone shares the communicator, and a sampler with its cap on paid submissions."""
        shared = {id(each): each for each in (self.comm, self.heuristic)}
        return type(self)(**deepcopy(self.get_params(), shared))

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "comm": None}  # it means nothing in another process

    def _scores(self, table: Any) -> Floats:
        frame = self._new_data(table)
        return self.model_.scores(frame)

    def _settings(self) -> Settings:
        seed = self.random_state or 0
        if not isinstance(seed, Integral):
            seed = check_random_state(seed).randint(2**31)
        return Settings(
            self.nu,
            self.max_rules,
            self.max_degree,
            self.refit,
            self.node_limit,
            heuristic=self.heuristic,
            time_limit=pebblpy.Options.from_keywords({"time_limit": self.time_limit}).time_limit,
            seed=int(seed),
        )

    def _with_class_weights(self, data: Dataset) -> Dataset:
        if self.class_weight is None:
            return data
        if self.class_weight == "balanced":
            return data.balanced()
        if not isinstance(self.class_weight, Mapping):
            raise InputError(
                f'class_weight must be "balanced" or a dict, not {self.class_weight!r}'
            )
        factors = compute_class_weight(
            dict(self.class_weight), classes=self.classes_, y=self.classes_
        )
        return data.weighted(data.weights * factors[data.labels])
