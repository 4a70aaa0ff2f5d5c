"""A graph as edit distance sees it: what is equal to what."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pebblpy import InputError

from ..anneal.problems.graph import Graph
from .points import as_matrix, symmetric
from .terms import Integers

if TYPE_CHECKING:
    import networkx as nx

MOST_NODES = 200
ABSENT = 0


class Labelled(NamedTuple):
    """It can be hashed, and so be the key to a distance that has been found."""

    nodes: tuple[Hashable, ...]
    labels: tuple[Hashable, ...]
    edges: tuple[tuple[int, int, Hashable], ...]
    """The ends' positions, and the label."""

    @classmethod
    def of(
        cls,
        graph: "Labelled | Graph | nx.Graph | ArrayLike",
        node_label: str | None = None,
        edge_label: str | None = None,
    ) -> "Labelled":
        """An array is an adjacency matrix. Its entries, like a `Graph`'s, are called weight."""
        if isinstance(graph, Labelled):
            return graph
        if hasattr(graph, "is_directed"):
            made = cls._from_networkx(graph, node_label, edge_label)
        else:
            arrays = graph if isinstance(graph, Graph) else _from_adjacency(graph)
            _check_order(arrays.size)
            if node_label or edge_label not in (None, "weight"):
                raise InputError("this graph has no labels but its edges' 'weight'")
            labels = arrays.weights.tolist() if edge_label else [None] * len(arrays.tails)
            edges = zip(arrays.tails.tolist(), arrays.heads.tolist(), labels, strict=True)
            made = cls(tuple(arrays.nodes), (None,) * arrays.size, tuple(edges))
        try:
            hash(made)
        except TypeError as error:
            raise InputError(f"labels must be numbers, text or tuples: {error}") from None
        return made

    @classmethod
    def _from_networkx(
        cls, graph: "nx.Graph", node_label: str | None, edge_label: str | None
    ) -> "Labelled":
        if graph.is_directed() or graph.is_multigraph():
            raise InputError("the graph must be undirected and simple: pass networkx.Graph(graph)")
        _check_order(len(graph))
        index = {node: position for position, node in enumerate(graph)}
        return cls(
            tuple(index),
            tuple(data.get(node_label) for _, data in graph.nodes(data=True)),
            tuple((index[u], index[v], d.get(edge_label)) for u, v, d in graph.edges(data=True)),
        )

    def coded(self, order: int, codes: dict[Hashable, int]) -> tuple[Integers, Integers]:
        """A number for each node and for each pair, padded with `ABSENT`. `codes` is added to."""
        nodes, pairs = np.full(order, ABSENT), np.full((order, order), ABSENT)
        nodes[: len(self.nodes)] = [codes.setdefault(x, len(codes) + 1) for x in self.labels]
        for u, v, label in self.edges:
            pairs[u, v] = pairs[v, u] = codes.setdefault(label, len(codes) + 1)
        return nodes, pairs


def check_attributes(
    graphs: Sequence[Labelled], node_label: str | None, edge_label: str | None
) -> None:
    """Refuse a name that is nowhere in use, since all would then be alike."""
    if node_label and {label for graph in graphs for label in graph.labels} == {None}:
        raise InputError(f"no node has the attribute {node_label!r}")
    if edge_label and {label for graph in graphs for *_, label in graph.edges} == {None}:
        raise InputError(f"no edge has the attribute {edge_label!r}")


def _from_adjacency(given: Any) -> Graph:
    matrix = as_matrix(given, "adjacency matrix")
    symmetric(matrix, "adjacency matrix")
    tails, heads = np.array(np.nonzero(np.triu(matrix)), np.int32)
    return Graph(range(len(matrix)), tails, heads, matrix[tails, heads])


def _check_order(order: int) -> None:
    if order > MOST_NODES:
        raise InputError(f"a graph has {order:,} nodes, and edit distance takes {MOST_NODES}")
