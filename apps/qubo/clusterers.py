"""The two clusterings as scikit-learn estimators."""

from numbers import Integral
from typing import Any, Self, TypeVar

import numpy as np
from joblib import effective_n_jobs
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from pebblpy.checks import check_choice

from ..anneal.core.interrupts import signals_passed_on
from ..anneal.problems.formulation import Answer, Formulation
from .clustering import Clustering, KMeansClustering
from .points import centres, inertia, pair_sum
from .terms import Integers
from .tree import TreeClustering

SolutionT = TypeVar("SolutionT")


class _Clusterer(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    @signals_passed_on()
    def _solve(self, formulation: Formulation[SolutionT]) -> Answer[SolutionT]:
        seed = self.random_state or 0
        answer = formulation.solve(
            self.method,
            polish=self.polish,
            time_limit=self.time_limit,
            workers=effective_n_jobs(self.n_jobs),
            seed=seed if isinstance(seed, Integral) else check_random_state(seed).randint(2**31),
        )
        self.status_ = answer.status
        return answer


class QuboClusterer(_Clusterer):
    """Clusters from a QUBO of the squared distances within them.

    Parameters
    ----------
    n_clusters : int
    objective : "k-means" or "pairs"
        What the samples are polished and ranked by. The QUBO itself minimises "pairs", the sum
        over pairs that share a cluster, which favours clusters of equal size.
    method : str or dimod.Sampler
    time_limit : float or str, optional
        Without one, a fixed number of sweeps is made, and the result repeats exactly.
    polish : bool
        Whether local search improves the samples.
    n_jobs : int, optional
        Threads.
    random_state : int, RandomState or None

    Attributes
    ----------
    labels_, cluster_centers_, inertia_
        As in `KMeans`.
    pair_sum_ : float
        The objective "pairs".
    status_ : str
        That of `Formulation.solve`, such as "time_limit" if an exact search was cut short.
    """

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        objective: str = "k-means",
        method: Any = "auto",
        time_limit: float | str | None = None,
        polish: bool = True,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.objective = objective
        self.method = method
        self.time_limit = time_limit
        self.polish = polish
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:  # noqa: N803
        check_choice("objective", self.objective, ("k-means", "pairs"))
        points = validate_data(self, X, dtype=np.float64)
        kind = KMeansClustering if self.objective == "k-means" else Clustering
        problem = kind(points, self.n_clusters)
        self.labels_ = self._solve(problem).solution
        self.cluster_centers_ = centres(points, self.labels_)
        self.inertia_ = inertia(points, self.labels_)
        self.pair_sum_ = pair_sum(points, self.labels_)
        return self

    def predict(self, X: Any) -> Integers:  # noqa: N803
        """The cluster with the nearest centre."""
        check_is_fitted(self)
        points = validate_data(self, X, dtype=np.float64, reset=False)
        # scikit-learn's distances expand the square, which cancels far from the origin.
        labels: Integers = cdist(points, self.cluster_centers_).argmin(axis=1)
        return labels

    def score(self, X: Any, y: Any = None) -> float:  # noqa: N803
        """Minus the squared distances to the nearest centres, as in `KMeans`."""
        labels = self.predict(X)
        return -float(np.square(np.asarray(X, np.float64) - self.cluster_centers_[labels]).sum())


class TreeClusterer(_Clusterer):
    """Clusters from a minimum spanning tree of bounded degree, without its heaviest edges.

    Parameters
    ----------
    n_clusters : int
    max_degree : int
    metric : str
        One of scipy's, or "precomputed".
    method, time_limit, polish, n_jobs, random_state
        As in `QuboClusterer`.

    Attributes
    ----------
    labels_
    edges_ : array of shape (n_samples - 1, 2)
        The whole tree.
    weight_ : float
        Its weight.
    status_ : str
        As in `QuboClusterer`.
    """

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        max_degree: int = 3,
        metric: str = "euclidean",
        method: Any = "auto",
        time_limit: float | str | None = None,
        polish: bool = True,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.max_degree = max_degree
        self.metric = metric
        self.method = method
        self.time_limit = time_limit
        self.polish = polish
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:  # noqa: N803
        points = validate_data(self, X, dtype=np.float64)
        problem = TreeClustering(points, self.n_clusters, self.max_degree, self.metric)
        answer = self._solve(problem)
        self.labels_ = problem.labels(answer.solution)
        self.edges_ = problem.positions(answer.solution)
        self.weight_ = answer.value
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        return tags
