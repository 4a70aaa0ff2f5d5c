"""What it means when a file lists an edge more than once."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from ..core.model import Floats
from .graph import Graph, Indices, Mask, repeated_pairs


def listed_graph(
    nodes: Sequence[Hashable], tails: Indices, heads: Indices, weights: Floats
) -> Graph:
    """Edges that give a weight add up. One that has NaN instead weighs 1, and counts once."""
    bare = np.isnan(weights)
    if not bare.any():
        return Graph(nodes, tails, heads, weights)
    kept = np.ones(len(bare), bool)
    kept[bare] = ~repeated_pairs(tails[bare], heads[bare])
    return _with_edges(Graph(nodes, tails, heads, np.where(bare, 1.0, weights)), kept)


def without_repeats(graph: Graph) -> Graph:
    """Without the edges that have come before, either way round, with the same weight."""
    ends = np.sort([graph.tails, graph.heads], axis=0)
    firsts = np.unique(np.vstack([ends, graph.weights]), axis=1, return_index=True)[1]
    return _with_edges(graph, np.sort(firsts).astype(np.int32))


def is_listed_both_ways(graph: Graph) -> bool:
    tails, heads, weights = graph.tails, graph.heads, graph.weights
    if not 0 < np.count_nonzero(tails > heads) == np.count_nonzero(tails < heads):
        return False
    arcs, mirrored = np.stack([weights, tails, heads]), np.stack([weights, heads, tails])
    return np.array_equal(arcs[:, np.lexsort(arcs)], mirrored[:, np.lexsort(mirrored)])


def _with_edges(graph: Graph, kept: Mask | Indices) -> Graph:
    return replace(
        graph, tails=graph.tails[kept], heads=graph.heads[kept], weights=graph.weights[kept]
    )
