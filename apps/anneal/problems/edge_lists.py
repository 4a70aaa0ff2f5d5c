"""Graphs from lists of edges, with or without Gset's header ``n m``."""

import re

import numpy as np

from pebblpy import InputError
from pebblpy.files import PathLike

from .edge_header import announced, has_header
from .edge_lines import EdgeLines, read_edge_lines
from .edges import listed_graph
from .graph import Graph
from .lines import numbering

_SNAP_COUNT = re.compile(r"# *nodes: *\d+[ \t]+edges: *(\d{1,18})\b", re.I)


def read_edge_list(path: PathLike, text: str, header: bool | None) -> Graph:
    """With a `header` of None, a file is refused if its first line could be read both ways."""
    listed = read_edge_lines(path, text, header)
    if count := _SNAP_COUNT.search(text):
        if int(count[1]) > len(listed.ends):
            cause = f"a comment announces {int(count[1]):,} edges, but {len(listed.ends):,} follow"
            raise InputError(f"{path}: {cause}")
        if int(count[1]) == len(listed.ends) and listed.header is None:
            return _without_header(listed)
    if listed.header is not None:
        return _after_header(listed) if listed.header else _without_header(listed)
    if not has_header(listed):
        return _without_header(listed)
    try:
        return _after_header(listed)
    except InputError as error:
        raise InputError(f"{error}; if the first line is an edge, pass --no-header") from None


def _after_header(listed: EdgeLines) -> Graph:
    lines, rest = listed.lines, listed._replace(ends=listed.ends[1:], weights=listed.weights[1:])
    if not (counts := announced(listed)):
        lines.expected(0, "the numbers of nodes and of edges")
    size, count = counts
    lines.check_size(size, "nodes")
    if not (bare := np.isnan(rest.weights)).all():
        lines.refuse_any(bare, "a weight, as other edges have")
    graph = _with_size(rest, size)
    if count != len(graph.tails):  # of edges listed both ways, some headers count each once
        lines.check_count(count, "edges")
    return graph


def _with_size(listed: EdgeLines, size: int) -> Graph:
    """The nodes are numbered up to `size`, or else the edges name exactly so many."""
    nodes = numbering(size, listed.ends)
    outside = (listed.ends < nodes.start) | (listed.ends >= nodes.stop)
    if listed.names or (listed.header and outside.any()):
        if (graph := _without_header(listed)).size != size:
            listed.lines.refuse(
                0, f"the header announces {size:,} nodes, but {graph.size:,} follow"
            )
        return graph
    listed.lines.refuse_any(outside, f"whole numbers from {nodes.start} to {nodes.stop - 1:,}")
    tails, heads = (listed.ends - nodes.start).astype(np.int32, order="F").T
    return listed_graph(nodes, tails, heads, listed.weights)


def _without_header(listed: EdgeLines) -> Graph:
    """Numbered nodes are sorted, and named ones are in the order of the file."""
    numbers, positions = np.unique(listed.ends, return_inverse=True)
    listed.lines.check_size(len(numbers), "nodes")
    nodes = [listed.names[at] for at in numbers.tolist()] if listed.names else numbers.tolist()
    tails, heads = positions.reshape(-1, 2).astype(np.int32, order="F").T
    return listed_graph(nodes, tails, heads, listed.weights)
