"""A kernel on graphs for support vector machines, from their edit distance."""

import math
from collections.abc import Iterable, Sequence
from copy import copy
from functools import lru_cache
from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from pebblpy import InputError

from ..anneal.core.model import Floats
from .edit_distance import EditDistance
from .labelled import Labelled, check_attributes


class EditDistanceKernel(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """``exp(-gamma · distance)``, between graphs and the training graphs.

    Use it as ``SVC(kernel=EditDistanceKernel())``, or in a pipeline before
    ``SVC(kernel="precomputed")``. Either takes a list of graphs. Distances are remembered, so
    cross-validation finds each of them once.

    Parameters
    ----------
    gamma : float, optional
        By default 1 over the mean distance between training graphs.
    clip : bool
        This kernel need not be positive semidefinite. With `clip`, the training matrix loses its
        negative eigenvalues, and the rows of new graphs are projected in the same way.
    node_label, edge_label : str, optional
        The attributes to compare.
    method : str or dimod.Sampler
    num_reads, num_sweeps : int, optional
        The effort for each pair.
    random_state : int
    """

    def __init__(
        self,
        gamma: float | None = None,
        *,
        clip: bool = True,
        node_label: str | None = None,
        edge_label: str | None = None,
        method: Any = "auto",
        num_reads: int | None = None,
        num_sweeps: int | None = None,
        random_state: int = 0,
    ) -> None:
        self.gamma = gamma
        self.clip = clip
        self.node_label = node_label
        self.edge_label = edge_label
        self.method = method
        self.num_reads = num_reads
        self.num_sweeps = num_sweeps
        self.random_state = random_state

    def __call__(self, graphs: Iterable[Any], training_graphs: Iterable[Any]) -> Floats:
        # A clone would copy the sampler too, and so find every distance again.
        matrix: Floats = copy(self).fit(training_graphs).transform(graphs)
        return matrix

    def fit(self, X: Iterable[Any], y: Any = None) -> Self:  # noqa: N803
        if not (self.gamma is None or (isinstance(self.gamma, Real) and 0 < self.gamma < math.inf)):
            raise InputError(f"gamma must be a positive number, not {self.gamma!r}")
        self.graphs_ = self._labelled(X)
        check_attributes(self.graphs_, self.node_label, self.edge_label)
        distances = self.distances(self.graphs_, self.graphs_)
        pairs = len(distances) * (len(distances) - 1)
        self.gamma_ = self.gamma or (pairs / distances.sum() if distances.any() else 1.0)
        eigenvalues, vectors = np.linalg.eigh(np.exp(-self.gamma_ * distances))
        self.negative_directions_ = vectors[:, eigenvalues < -1e-12]
        return self

    def transform(self, X: Iterable[Any]) -> Floats:  # noqa: N803
        check_is_fitted(self)
        rows: Floats = np.exp(-self.gamma_ * self.distances(X, self.graphs_))
        if self.clip:
            rows -= rows @ self.negative_directions_ @ self.negative_directions_.T
        return rows

    def distances(self, graphs: Iterable[Any], others: Iterable[Any]) -> Floats:
        """The edit distance from each graph to each of the others."""
        effort = self.method, self.num_reads, self.num_sweeps, self.random_state
        columns = self._labelled(others)
        return np.array(
            [
                [_distance(frozenset((row, column)), *effort) for column in columns]
                for row in self._labelled(graphs)
            ],
            np.float64,
        )

    def _labelled(self, graphs: Iterable[Any]) -> Sequence[Labelled]:
        if hasattr(graphs, "is_directed") or not (listed := list(graphs)):
            raise InputError("the kernel takes a list of one or more graphs")
        return [Labelled.of(graph, self.node_label, self.edge_label) for graph in listed]


@lru_cache(maxsize=2**19)
def _distance(
    pair: frozenset[Labelled], method: Any, reads: int | None, sweeps: int | None, seed: int
) -> float:
    if len(pair) == 1:
        return 0
    first, second = sorted(pair, key=repr)  # a heuristic's answer may depend on the order
    problem = EditDistance(first, second)
    if (reads, sweeps) != (None, None):
        reads = problem.effort["num_reads"] if reads is None else reads
        sweeps = problem.effort["num_sweeps"] if sweeps is None else sweeps
    answer = problem.solve(method, num_reads=reads, num_sweeps=sweeps, seed=seed)
    if answer.status == "interrupted":
        raise KeyboardInterrupt  # or Ctrl-C would end one pair's run, and be lost
    return answer.value
