"""Graphs from files. Nodes are named as the file names them."""

import logging
import math
import re

import numpy as np

from pebblpy import InputError
from pebblpy.files import PathLike, read_text

from ..core.model import Floats
from .graph import Graph, Indices, Mask, repeated_pairs
from .lines import ANY_NUMBER, Lines

log = logging.getLogger("pebblpy")

_ATTRIBUTES = re.compile(r"""\{(?:[^{\n]*['"]weight['"]:([^,{}\n]{1,99})[,}])?+[^{\n]*(?<=\})""")
"""networkx's, such as ``{}`` or ``{'weight': 4}``, at the end of a line."""
_SNAP_COUNT = re.compile(r"^# *nodes: *\d+[ \t]+edges: *(\d{1,18})\b", re.I | re.M)
_ADVICE = "if the first line is an edge, give every edge a weight"


def read_graph(path: PathLike) -> Graph:
    """Edges ``i j [weight]``, perhaps after Gset's header ``n m``, or in DIMACS's spelling."""
    text = read_text(path)
    lines = Lines(path, _ATTRIBUTES.sub(lambda match: match[1] or "1", text))
    if (count := _SNAP_COUNT.search(text)) and int(count[1]) > len(lines.texts):
        cause = f"a comment announces {int(count[1]):,} edges, but {len(lines.texts):,} follow"
        raise InputError(f"{path}: {cause}")
    if lines.width(0) == 2 and lines.width(1) in (0, 2) and lines.whole_numbers(0):
        return _from_pairs(lines)
    if _starts_with_a_weighted_edge(lines) and "matrixmarket" not in text[:100].lower():
        return _from_edge_list(lines)
    return _after_header(lines)


def _starts_with_a_weighted_edge(lines: Lines) -> bool:
    """Matrix Market's header ``n n m`` looks like one."""
    match lines.whole_numbers(0):
        case [rows, columns, count] if rows == columns and count == len(lines.texts) - 1:
            return False
    return lines.width(0) == 3 and lines.texts[0][0].isdecimal()


def _from_pairs(lines: Lines) -> Graph:
    """The first is a header if either number fits, so that a damaged file is not misread."""
    nodes, edges = lines.whole_numbers(0)
    labels, tails, *_ = lines.listed_entries(1, ANY_NUMBER, optional_weights=True)
    is_possible = edges <= math.perm(nodes, 2)
    a_count_fits = is_possible and (edges == len(tails) or nodes == len(labels))
    nodes_fit = len(labels) <= nodes and max(labels, default=0) <= nodes
    if a_count_fits or nodes_fit:
        return _after_doubtful_header(lines)
    is_isolated = nodes not in labels and edges not in labels
    if is_possible and is_isolated and len(labels) < nodes and len(tails) < edges:
        cause = "if it is a header, edges are missing"
        log.warning("%s: %r is read as an edge; %s.", lines.path, lines.texts[0], cause)
    return _from_edge_list(lines)


def _after_doubtful_header(lines: Lines) -> Graph:
    """The first line could be an edge too, so the user is told how it was read."""
    try:
        graph = _after_header(lines)
    except InputError as error:
        raise InputError(f"{error}; {_ADVICE}") from None
    if 0 < len(graph.tails) <= graph.size + 1:  # a larger number would be no likely node
        log.warning("%s: %r is read as a header; %s.", lines.path, lines.texts[0], _ADVICE)
    return graph


def _after_header(lines: Lines) -> Graph:
    nodes = range(1, lines.header("nodes", "edges") + 1)
    if lines.texts[0].startswith("p"):
        lines.texts = [text.removeprefix("e ") for text in lines.texts]
    tails, heads, weights = lines.entries(1, nodes, optional_weights=True)
    return Graph(nodes, tails - 1, heads - 1, weights)


def _from_edge_list(lines: Lines) -> Graph:
    nodes, tails, heads, weights = lines.listed_entries(0, ANY_NUMBER, optional_weights=True)
    kept = ~_listed_again(tails, heads, weights)
    return Graph(nodes, tails[kept], heads[kept], weights[kept])


def _listed_again(tails: Indices, heads: Indices, weights: Floats) -> Mask:
    """A list without weights may repeat any edge. One with weights may have all both ways."""
    if (weights == 1).all():
        return repeated_pairs(tails, heads)
    backward = tails > heads
    if np.count_nonzero(backward) != np.count_nonzero(tails < heads):
        return np.zeros_like(backward)
    arcs, mirrored = np.stack([weights, tails, heads]), np.stack([weights, heads, tails])
    return backward & np.array_equal(arcs[:, np.lexsort(arcs)], mirrored[:, np.lexsort(mirrored)])
