"""An undirected graph as arrays, so that a large file never passes through networkx."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pebblpy import InputError

from ..core.model import Floats

if TYPE_CHECKING:
    import networkx as nx

Indices = NDArray[np.int32]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Graph:
    nodes: Sequence[Hashable]
    tails: Indices
    heads: Indices
    """The edges' ends, as positions in `nodes`. Self-loops and parallel edges are allowed."""
    weights: Floats
    node_weights: Floats | None = None
    """If its file gives them."""

    @classmethod
    def of(
        cls, graph: "Graph | nx.Graph", weight: str | None = "weight", directed: bool = False
    ) -> "Graph":
        """From networkx. An edge without the attribute `weight` weighs 1.

        With `directed`, a directed graph is accepted, and its directions are dropped.
        """
        if isinstance(graph, Graph):
            return graph
        if not hasattr(graph, "is_directed"):
            raise InputError(f"expected a networkx graph, not {type(graph).__name__}")
        if graph.is_directed() and not directed:
            raise InputError("the graph must be undirected: pass graph.to_undirected()")
        index = {node: position for position, node in enumerate(graph)}
        edges = list(graph.edges(data=True))
        tails, heads = (np.array([index[edge[end]] for edge in edges], np.int32) for end in (0, 1))
        weights = finite_weights([data.get(weight, 1) for _, _, data in edges], "edge")
        return cls(list(index), tails, heads, weights)

    @property
    def size(self) -> int:
        return len(self.nodes)

    @cached_property
    def index(self) -> dict[Hashable, int]:
        return {node: position for position, node in enumerate(self.nodes)}

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        """Symmetric, with parallel edges added up, and without self-loops."""
        proper = self.tails != self.heads
        half = sparse.csr_array(
            (self.weights[proper], (self.tails[proper], self.heads[proper])),
            shape=(self.size, self.size),
        )
        return half + half.T

    def labels(self, chosen: Mask | Indices) -> list[Hashable]:
        """The nodes in a mask, or at some positions."""
        positions = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
        return [self.nodes[position] for position in positions.tolist()]

    def positions(self, nodes: Iterable[Hashable]) -> Indices:
        return np.fromiter(map(self.index.__getitem__, nodes), np.int32)

    def mask(self, nodes: Iterable[Hashable]) -> Mask:
        chosen = np.zeros(self.size, bool)
        chosen[self.positions(nodes)] = True
        return chosen

    def has_once(self, nodes: Sequence[Hashable]) -> bool:
        """Whether these are nodes of the graph, and none is repeated."""
        return len(self.index.keys() & nodes) == len(nodes)

    def to_networkx(self) -> "nx.Graph":
        """Without self-loops."""
        import networkx as nx

        return nx.relabel_nodes(nx.Graph(self.adjacency), dict(enumerate(self.nodes)))


def repeated_pairs(firsts: Indices, seconds: Indices) -> Mask:
    """Which pairs have come before, in either order."""
    keys = np.minimum(firsts, seconds) * np.int64(2**31) + np.maximum(firsts, seconds)
    repeated = np.ones(len(keys), bool)
    repeated[np.unique(keys, return_index=True)[1]] = False
    return repeated


def finite_weights(values: Any, owner: str) -> Floats:
    try:
        weights = np.array(values, np.float64)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"every {owner}'s weight must be a number") from None
    if weights.ndim != 1 or not np.isfinite(weights).all():
        raise InputError(f"every {owner}'s weight must be a finite number")
    return weights
