"""The heaviest set of nodes with no edge between them."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import dimod
import numpy as np
from scipy import sparse

from pebblpy import InputError
from pebblpy.compiled import kernel

from ..core.model import Floats
from ..samplers.penalties import MARGIN
from .exact_numbers import exact_sum, exact_weights
from .formulation import Formulation, Sample, values_in
from .graph import Graph, Indices, Mask, finite_weights

if TYPE_CHECKING:
    import networkx as nx

RELAXED_PENALTIES = {"gumbel": 6.0, "gd": 6.0, "sb": 2.0}
"""These methods pass between the corners of the cube, where a small penalty hardly repels."""


class IndependentSet(Formulation[list[Hashable]]):
    """A solution lists the nodes. Edges' weights and directions play no part.

    `weight` names a node attribute, which is 1 where it is missing, or gives all nodes' weights.
    """

    sense = "maximize"

    def __init__(self, graph: "Graph | nx.Graph", weight: str | Floats | None = None) -> None:
        self.graph = Graph.of(graph, None, directed=True)
        given = _node_weights(graph, weight)
        self.weights = finite_weights(given, "node")
        if (count := len(self.weights)) != self.graph.size:
            raise InputError(f"there are {self.graph.size:,} nodes, but {count:,} weights")
        self.exact_weights = exact_weights(given, self.weights)
        self.eligible = np.ones(self.graph.size, bool)
        """False for a node with a self-loop, which conflicts with itself."""
        self.eligible[self.graph.tails[self.graph.tails == self.graph.heads]] = False
        self._gains = np.where(self.eligible, self.weights, 0.0)

    @cached_property
    def conflicts(self) -> sparse.csr_array:
        """Symmetric, with a 1 for each pair of different nodes that an edge joins."""
        return replace(self.graph, weights=np.ones(len(self.graph.tails))).adjacency.sign()

    @cached_property
    def _edges(self) -> tuple[Indices, Indices]:
        pairs = sparse.triu(self.conflicts, format="coo")
        return pairs.row, pairs.col

    def model(self, penalty: float = MARGIN) -> dimod.BQM:
        """An edge within the set costs `penalty` times the weight of its lighter end."""
        tails, heads = self._edges
        penalties = penalty * np.minimum(self._gains[tails], self._gains[heads]).clip(0)
        return dimod.BQM.from_numpy_vectors(-self._gains, (tails, heads, penalties), 0, "BINARY")

    def model_for(self, sampler: dimod.Sampler) -> dimod.BQM:
        return self.model(RELAXED_PENALTIES.get(getattr(sampler, "name", ""), MARGIN))

    def decode(self, sample: Sample) -> list[Hashable]:
        """Each conflict loses its lighter end, which costs less than its penalty did."""
        chosen = (values_in(sample, self.graph.size) == 1) & (self._gains > 0)
        tails, heads = self._edges
        lighter = np.where(self._gains[tails] < self._gains[heads], tails, heads)
        chosen[lighter[chosen[tails] & chosen[heads]]] = False
        return self.graph.labels(chosen)

    def check(self, solution: list[Hashable]) -> bool:
        if not self.graph.has_once(solution):
            return False
        chosen = self.graph.mask(solution)
        return not (chosen[self.graph.tails] & chosen[self.graph.heads]).any()

    def score(self, solution: list[Hashable]) -> float:
        return exact_sum(self.exact_weights[self.graph.mask(solution)])

    def polish(self, solution: list[Hashable]) -> list[Hashable]:
        chosen = self.graph.mask(solution)
        free = np.flatnonzero((self.conflicts @ chosen == 0) & ~chosen & (self._gains > 0))
        worth = self._gains[free] / (1 + np.diff(self.conflicts.indptr)[free])
        order = free[np.argsort(-worth, kind="stable")].astype(np.int32)
        _fill(chosen, order, self.conflicts.indptr, self.conflicts.indices)
        return self.graph.labels(chosen)


def _node_weights(graph: "Graph | nx.Graph", weight: str | Floats | None) -> Any:
    if weight is None:
        return np.ones(len(graph.nodes))
    if not isinstance(weight, str):
        return weight
    if isinstance(graph, Graph):
        raise InputError("this graph has no attributes: give the nodes' weights as an array")
    return [given for _, given in graph.nodes(data=weight, default=1)]


@kernel(allocates=False)
def _fill(chosen: Mask, order: Indices, starts: Indices, neighbours: Indices) -> None:
    """Add each node, in order, that has no chosen neighbour."""
    for node in order:
        chosen[node] = True
        for edge in range(starts[node], starts[node + 1]):
            if chosen[neighbours[edge]]:
                chosen[node] = False
                break
