"""Graphs in the formats of the DIMACS and PACE challenges."""

from dataclasses import replace

import numpy as np

from ..core.model import Floats
from .edges import listed_graph
from .graph import Graph, repeated_pairs
from .lines import Lines, numbering


def read_dimacs_graph(lines: Lines) -> Graph:
    """``p edge n m``, then edges ``e i j [weight]`` and perhaps nodes' weights ``n i weight``."""
    size, count = lines.header("nodes", "edges")
    if "cnf" in lines.texts[0]:
        lines.refuse(0, "this is a formula of clauses, not a graph")
    about_edges = [line for line, text in enumerate(lines.texts) if text[0] not in "nv"]
    edges = _unmarked(lines, about_edges, "ea")
    width = 3 if edges.width(1) > 2 else 2
    table = edges.table(1, width)
    nodes = numbering(size, table[:, :2])
    tails, heads = (edges.indices(table[:, :2], nodes) - nodes.start).T
    weights = edges.weights(table[:, 2]) if width == 3 else np.full(len(table), np.nan)
    graph = listed_graph(nodes, tails, heads, weights)
    if count != len(graph.tails):  # of edges listed both ways, some headers count each once
        edges.check_count(count, "edges")
    if len(about_edges) == len(lines.texts):
        return graph
    about_nodes = [line for line, text in enumerate(lines.texts) if text[0] in "nv"]
    return replace(graph, node_weights=_node_weights(_unmarked(lines, about_nodes, "nv"), nodes))


def _unmarked(lines: Lines, chosen: list[int], marks: str) -> Lines:
    return lines.only(chosen, [lines.texts[line].lstrip(marks) for line in chosen])


def _node_weights(lines: Lines, nodes: range) -> Floats:
    """A node without a line weighs 1."""
    table = lines.table(0, 2)
    positions = lines.indices(table[:, 0], nodes) - nodes.start
    lines.refuse_any(repeated_pairs(positions, positions), "one weight for each node")
    weights = np.ones(len(nodes))
    weights[positions] = lines.weights(table[:, 1])
    return weights
