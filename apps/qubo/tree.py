"""The minimum spanning tree of bounded degree, and clustering by it."""

import logging
import math
from collections import Counter
from collections.abc import Hashable
from itertools import chain
from typing import TYPE_CHECKING, ClassVar

import dimod
import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from pebblpy import InputError
from pebblpy.checks import check_whole

from ..anneal.core.limits import Keywords
from ..anneal.core.model import Floats
from ..anneal.problems.formulation import Formulation, Sample, values_in
from ..anneal.problems.graph import Graph, Mask
from . import tree_search
from .points import as_matrix, checked_cluster_count, distances_between, renumbered, symmetric
from .terms import Integers
from .tree_model import TreeModel

if TYPE_CHECKING:
    import networkx as nx

Edges = list[tuple[Hashable, Hashable]]

MOST_NODES = 2000
SPARE_EDGES = 400
"""Beyond one for each node, the model has at most so many edges, and those of a greedy tree."""

log = logging.getLogger("pebblpy")


class SpanningTree(Formulation[Edges]):
    """The lightest spanning tree in which no node has more than `max_degree` edges.

    An array is a matrix of weights, infinite where there is no edge. With `reduce`, the model
    lacks the edges that provably cannot improve on a greedy tree. If too many remain, it keeps
    the most promising, and `complete` is False: its ground state may then miss the optimum.
    """

    effort: ClassVar[Keywords] = {"num_reads": 16, "num_sweeps": 2000}

    def __init__(
        self,
        graph: "Graph | nx.Graph | ArrayLike",
        max_degree: int,
        weight: str | None = "weight",
        *,
        reduce: bool = True,
    ) -> None:
        self.nodes, self.weights = _weight_matrix(graph, weight)
        check_whole("the degree", max_degree, 1 if len(self.nodes) <= 2 else 2, required=True)
        self.max_degree = int(min(max_degree, len(self.nodes)))
        self._index = {node: position for position, node in enumerate(self.nodes)}
        self.bound, surcharges = tree_search.surcharges(self.weights)
        if self.bound == np.inf:
            raise InputError("the graph is not connected, so it has no spanning tree")
        usable = np.isfinite(self.weights)
        edges = np.argwhere(np.triu(usable))
        self._lightest_first = edges[np.argsort(self.weights[*edges.T], kind="stable")]

        self.complete, self._known_weight = True, np.inf
        known = tree_search.greedy(self.weights, self._lightest_first, self.max_degree)
        if known is None:
            self._check_cut_nodes(edges)
        else:
            self._known_weight = self.score(self._edges(known))
            if reduce:
                usable = self._promising(surcharges, self._known_weight - self.bound, known)
        self._model = TreeModel(self.weights, usable, self.max_degree)

    def model(self) -> dimod.BQM:
        return self._model.bqm(self._known_weight)

    def decode(self, sample: Sample) -> Edges | None:
        """The sample's links, as far as they fit together, and then the lightest other edges."""
        chosen = values_in(sample, len(self._model.parents)) > 0
        links = np.column_stack([self._model.parents[chosen], self._model.children[chosen]])
        links = links[np.argsort(self.weights[*links.T], kind="stable")]
        edges = np.concatenate([links, self._lightest_first])
        parents = tree_search.greedy(self.weights, edges, self.max_degree)
        return None if parents is None else self._edges(parents)

    def check(self, solution: Edges) -> bool:
        degrees = Counter(chain.from_iterable(solution))
        if len(solution) != len(self.nodes) - 1 or not degrees.keys() <= self._index.keys():
            return False
        within_degree = max(degrees.values(), default=0) <= self.max_degree
        return within_degree and self.score(solution) < np.inf and not self.parts(solution).any()

    def score(self, solution: Edges) -> float:
        return math.fsum(self.weights[*self.positions(solution).T])

    def polish(self, solution: Edges) -> Edges:
        if not self.check(solution):  # the kernels would walk a forest for ever
            raise InputError("only a tree that passes `check` can be polished")
        edges = self.positions(solution)
        parents = tree_search.greedy(self.weights, edges, self.max_degree)
        degrees = np.bincount(edges.ravel(), minlength=len(self.nodes))
        assert parents is not None
        tree_search.exchange_edges(self.weights, self.max_degree, parents, degrees)
        return self._edges(parents)

    def positions(self, edges: Edges) -> Integers:
        ends = map(self._index.__getitem__, chain.from_iterable(edges))
        return np.fromiter(ends, np.intp).reshape(-1, 2)

    def parts(self, edges: Edges) -> Integers:
        """For each node, the number of the part that these edges put it in."""
        joined = sparse.coo_array(
            (np.ones(len(edges)), self.positions(edges).T), self.weights.shape
        )
        return renumbered(connected_components(joined, directed=False)[1])

    def _edges(self, parents: Integers) -> Edges:
        ends = sorted(sorted(pair) for pair in enumerate(parents.tolist()))
        return [(self.nodes[u], self.nodes[v]) for u, v in ends if u != v]

    def _promising(self, surcharges: Floats, gap: float, known: Integers) -> Mask:
        """The known tree's edges, and those that could be in a lighter one."""
        room = gap - tree_search.LEAST_GAIN * abs(self._known_weight)
        edges = self._lightest_first[surcharges[*self._lightest_first.T] < room]
        if len(edges) > (most := len(known) + SPARE_EDGES):
            log.info("The model has the %d most promising of %d edges.", most, len(edges))
            edges = edges[np.argsort(surcharges[*edges.T], kind="stable")[:most]]
            self.complete = False
        usable = np.zeros(surcharges.shape, bool)
        usable[*edges.T] = usable[np.arange(len(known)), known] = True
        np.fill_diagonal(usable, False)
        return usable | usable.T

    def _check_cut_nodes(self, edges: Integers) -> None:
        import networkx as nx

        blocks = nx.biconnected_components(nx.from_edgelist(edges.tolist()))
        [(node, needed)] = Counter(chain.from_iterable(blocks)).most_common(1)
        if needed > self.max_degree:
            raise InputError(
                f"node {self.nodes[node]!r} has {needed} or more edges in every spanning tree, "
                f"and the most allowed is {self.max_degree}"
            )


class TreeClustering(SpanningTree):
    """The tree through some points, which falls into clusters without its heaviest edges."""

    def __init__(
        self, points: ArrayLike, clusters: int, max_degree: int = 3, metric: str = "euclidean"
    ) -> None:
        self.points = as_matrix(points, "points")
        _check_order(len(self.points))
        self.clusters = checked_cluster_count(clusters, len(self.points))
        self.metric = metric
        super().__init__(distances_between(self.points, metric), max_degree)

    def labels(self, tree: Edges) -> Integers:
        lightest = np.argsort(self.weights[*self.positions(tree).T], kind="stable")
        return self.parts([tree[edge] for edge in lightest[: len(self.nodes) - self.clusters]])


def _weight_matrix(
    graph: "Graph | nx.Graph | ArrayLike", weight: str | None
) -> tuple[list[Hashable], Floats]:
    """The nodes and the weights. Of parallel edges the lightest counts."""
    if isinstance(graph, Graph) or hasattr(graph, "is_directed"):
        given = Graph.of(graph, weight)
        _check_order(given.size)
        nodes, weights = list(given.nodes), np.full((given.size, given.size), np.inf)
        np.minimum.at(weights, (given.tails, given.heads), given.weights)
        weights = np.minimum(weights, weights.T)
    else:
        weights = as_matrix(graph, "weights")
        _check_order(len(weights))
        nodes, weights = list(range(len(weights))), symmetric(weights, "weights")
    if (np.abs(weights[weights != np.inf]) > 1e290).any():
        raise InputError("the weights must be from -1e290 to 1e290")
    np.fill_diagonal(weights, np.inf)
    return nodes, weights


def _check_order(order: int) -> None:
    if not 1 <= order <= MOST_NODES:
        raise InputError(f"a tree can have from 1 to {MOST_NODES:,} nodes, not {order:,}")
