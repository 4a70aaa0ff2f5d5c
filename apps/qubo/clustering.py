"""Clustering, with a variable for each point in each cluster."""

import math
from typing import Any, ClassVar

import dimod
import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from pebblpy import InputError

from ..anneal.core.limits import Keywords
from ..anneal.problems.formulation import Candidates, Formulation, Sample, values_in
from . import regrouping
from .points import (
    as_matrix,
    centres,
    checked_cluster_count,
    distances_between,
    inertia,
    renumbered,
)
from .terms import Integers, Terms, check_interactions, qubo

MARGIN = 0.01
"""By this share of a mean reward, rewards and penalties exceed what is provably enough."""
ANNEALED_PER_CLUSTER = 60


class Clustering(Formulation[Integers]):
    """The least sum of distances between points that share a cluster. A solution is the labels.

    `metric` is one of scipy's, or ``precomputed`` if `points` is a matrix of distances.
    """

    effort: ClassVar[Keywords] = {"num_reads": 16, "num_sweeps": 300}
    divides_by_size = False
    """Whether `polish` takes each cluster's sum over its size."""

    def __init__(self, points: ArrayLike, clusters: int, metric: str = "sqeuclidean") -> None:
        self.points = as_matrix(points, "points")
        size = len(self.points)
        self.clusters = checked_cluster_count(clusters, size)
        self.metric = metric
        interactions = self.clusters * math.comb(size, 2) + size * math.comb(clusters, 2)
        check_interactions(interactions, "take a sample of the points, or fewer clusters")
        self.distances = distances_between(self.points, metric)

    def model(self) -> dimod.BQM:
        """A point earns a reward for each cluster that it is in, and pays for each two of them.

        Some cluster costs it no more than the mean over all, so that reward gets it placed. The
        penalty only just outweighs a second reward, half of what ``(Σ z - 1)²`` would charge. So
        a point can move by joining its next cluster first, and moves still happen when it is cold.
        """
        size = len(self.distances)
        variable = np.arange(size * self.clusters).reshape(size, self.clusters)
        enough = self.distances.sum(axis=1) / self.clusters
        margin = MARGIN * enough.mean() or 1.0
        rewards = enough + margin
        i, j = np.triu_indices(size, 1)
        a, b = np.triu_indices(self.clusters, 1)
        return qubo(
            -rewards.repeat(self.clusters),
            rewards.sum(),
            Terms(variable[i], variable[j], self.distances[i, j, None]),
            Terms(variable[:, a], variable[:, b], rewards[:, None] + margin),
        )

    def decode(self, sample: Sample) -> Integers:
        """A point in no cluster or in several goes to the cheapest. No cluster is left empty."""
        size = len(self.distances)
        members = values_in(sample, size * self.clusters).reshape(size, -1) > 0
        members[members.sum(axis=1) != 1] = False
        for point in np.flatnonzero(~members.any(axis=1)):
            members[point, (self.distances[point] @ members).argmin()] = True
        labels: Integers = members.argmax(axis=1)
        for empty in np.flatnonzero(~members.any(axis=0)):
            largest = np.bincount(labels).argmax()
            labels[regrouping.outermost(self.distances, labels == largest)] = empty
        return renumbered(labels)

    def check(self, solution: Integers) -> bool:
        every_cluster = np.array_equal(np.unique(solution), np.arange(self.clusters))
        return every_cluster and np.shape(solution) == (len(self.distances),)

    def score(self, solution: Integers) -> float:
        return float(self.distances.sum(where=np.equal.outer(solution, solution)) / 2)

    def polish(self, solution: Integers) -> Integers:
        if not self.check(solution):
            raise InputError("only labels that pass `check` can be polished")
        labels = np.array(solution, np.intp)
        return renumbered(regrouping.improved(self.distances, labels, self.divides_by_size))


class KMeansClustering(Clustering):
    """The least k-means objective, which is no quadratic function of the assignment.

    The model is that of `Clustering`, which favours clusters of equal size. It only proposes:
    its samples are polished and ranked by the k-means objective. So of many points, `solve`
    anneals only some, and the others go to the nearest centre.
    """

    divides_by_size = True
    complete = False

    def __init__(self, points: ArrayLike, clusters: int) -> None:
        super().__init__(points, clusters)

    def score(self, solution: Integers) -> float:
        return inertia(self.points, np.asarray(solution))

    def energy_at(self, value: float) -> None:
        return None

    def candidates(self, sampler: dimod.Sampler, keywords: dict[str, Any]) -> Candidates[Integers]:
        count = ANNEALED_PER_CLUSTER * self.clusters
        if len(self.points) <= count:
            return super().candidates(sampler, keywords)
        chosen = np.random.default_rng(0).choice(len(self.points), count, replace=False)
        found = Clustering(self.points[chosen], self.clusters).candidates(sampler, keywords)
        return found._replace(solutions=(self._spread(chosen, each) for each in found.solutions))

    def _spread(self, chosen: Integers, own_labels: Any) -> Integers:
        labels = cdist(self.points, centres(self.points[chosen], own_labels)).argmin(axis=1)
        labels[chosen] = own_labels  # so that no cluster is empty
        return renumbered(labels)
