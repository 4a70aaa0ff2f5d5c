"""Points, the distances between them, and labels that put them in clusters."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.spatial.distance import pdist, squareform

from pebblpy import InputError

from ..anneal.core.model import Floats
from .terms import Integers


def as_matrix(given: ArrayLike, name: str) -> Floats:
    if sparse.issparse(given):
        raise InputError(f"the {name} must be dense: use .toarray(), or networkx.Graph for a graph")
    try:
        matrix = np.array(given, np.float64)
    except (TypeError, ValueError):
        raise InputError(f"the {name} must be a table of numbers") from None
    if matrix.ndim != 2 or not matrix.size:
        raise InputError(f"the {name} must have rows and columns, not the shape {matrix.shape}")
    return matrix


def symmetric(matrix: Floats, name: str) -> Floats:
    """Without its diagonal, and without differences that are only rounding."""
    is_square = matrix.shape == matrix.T.shape
    if not is_square or not np.allclose(matrix, matrix.T, rtol=1e-5, atol=0):
        raise InputError(f"the {name} must be a square, symmetric matrix without NaN")
    upper = np.triu(matrix, 1)
    return upper + upper.T


def distances_between(points: Floats, metric: str) -> Floats:
    """By one of scipy's metrics. With ``precomputed``, the points are the distances."""
    if not np.isfinite(points).all():
        raise InputError("the points must be finite numbers")
    if metric == "precomputed":
        distances = symmetric(points, "distances")
    else:
        try:
            distances = squareform(pdist(points, metric))
        except (TypeError, ValueError) as error:
            raise InputError(f"the metric cannot be used: {error}") from None
    for i, j in np.argwhere(~((distances >= 0) & (distances < 1e290)))[:1]:
        raise InputError(
            f"the distances must be from 0 to 1e290, "
            f"and that between points {i} and {j} is {distances[i, j]:g}"
        )
    return distances


def checked_cluster_count(clusters: int, points: int) -> int:
    if not (isinstance(clusters, Integral) and 1 <= clusters <= points):
        raise InputError(
            f"the number of clusters must be from 1 to that of the points "
            f"(n_samples={points}), not {clusters!r}"
        )
    return int(clusters)


def renumbered(labels: Integers) -> Integers:
    """From 0, in order of first appearance."""
    _, first, positions = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[positions]


def centres(points: Floats, labels: Integers) -> Floats:
    return np.array([points[labels == label].mean(axis=0) for label in range(labels.max() + 1)])


def inertia(points: Floats, labels: Integers) -> float:
    """The k-means objective: squared distances to the clusters' centres."""
    return float(np.square(points - centres(points, labels)[labels]).sum())


def pair_sum(points: Floats, labels: Integers) -> float:
    """Squared distances between points that share a cluster: its inertia times its size."""
    squares = np.square(points - centres(points, labels)[labels]).sum(axis=1)
    return float(squares @ np.bincount(labels)[labels])
