"""Graphs from lists of edges, with or without Gset's header ``n m``."""

import re

import numpy as np

from pebblpy import InputError
from pebblpy.files import PathLike

from .edge_lines import IF_AN_EDGE, EdgeLines, read_edge_lines
from .edges import listed_graph
from .graph import Graph, repeated_pairs
from .lines import numbering, whole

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
    if not _has_header(listed):
        return _without_header(listed)
    try:
        return _after_header(listed)
    except InputError as error:
        raise InputError(f"{error}; if the first line is an edge, pass --no-header") from None


def _counts(listed: EdgeLines) -> tuple[int, int] | None:
    """The numbers of nodes and of edges, if the first line could give them."""
    first = listed.ends[0].tolist()
    if listed.names:
        first = [whole(str(listed.names[position])) for position in first]
    if not np.isnan(weight := listed.weights[0]):  # a matrix's size, as in ``n n m``
        first = [first[0], int(weight)] if first[0] == first[1] and weight.is_integer() else [None]
    return None if None in first or min(first) < 0 else (first[0], first[1])


def _has_header(listed: EdgeLines) -> bool:
    if not (counts := _counts(listed)):
        return False
    size, count = counts
    ends, weighted = listed.ends[1:], ~np.isnan(listed.weights[1:])
    in_range = not listed.names and 0 <= ends.min(initial=0) <= ends.max(initial=0) <= size
    if not np.isnan(listed.weights[0]):
        is_doubtful = in_range and count == len(ends) > 0
    elif len(ends) and weighted.all():
        return size > 0
    elif listed.names:
        return not any(whole(str(listed.names[at])) is not None for at in np.unique(ends))
    elif not len(ends) and count == 0:
        is_doubtful = size == 1
        if size > 1:
            return True
    elif in_range:
        if ((ends == 0).any() and (ends == size).any()) or len(ends) != count > size**2:
            return False
        if count > size + 1:  # as a node, it would lie apart from all the others
            return True
        is_doubtful = len(ends) <= count or _distinct(ends) == count
    else:
        is_doubtful = count in (len(ends), len(ends) / 2) and len(np.unique(ends)) == size
    if is_doubtful:
        _refuse_doubt(listed, size, count)
    return False


def _refuse_doubt(listed: EdgeLines, size: int, count: int) -> None:
    cause = f"this could be an edge, or a header for {size:,} nodes and {count:,} edges"
    if (found := len(listed.ends) - 1) < count:
        listed.lines.refuse(0, f"{cause}, of which only {found:,} follow; {IF_AN_EDGE}")
    listed.lines.refuse(0, f"{cause}; pass --no-header or --header")


def _distinct(ends: np.ndarray) -> int:
    return len(ends) - int(repeated_pairs(*ends.T).sum())


def _after_header(listed: EdgeLines) -> Graph:
    lines, ends, weights = listed.lines, listed.ends[1:], listed.weights[1:]
    if not (counts := _counts(listed)):
        lines.expected(0, "the numbers of nodes and of edges")
    size, count = counts
    lines.check_size(size, "nodes")
    if not (bare := np.isnan(weights)).all():
        lines.refuse_any(bare, "a weight, as other edges have")
    nodes = numbering(size, ends)
    outside = (ends < nodes.start) | (ends >= nodes.stop)
    if (
        (listed.names or outside.any())
        and len(np.unique(ends)) == size
        and (listed.names or listed.header)
    ):
        graph = _without_header(listed._replace(ends=ends, weights=weights))
    elif listed.names:
        lines.refuse(0, f"the header announces {size:,} nodes, but {len(np.unique(ends)):,} follow")
    else:
        lines.refuse_any(outside, f"whole numbers from {nodes.start} to {nodes.stop - 1:,}")
        tails, heads = (ends - nodes.start).astype(np.int32, order="F").T
        graph = listed_graph(nodes, tails, heads, weights)
    if count != len(graph.tails):
        lines.check_count(count, "edges")
    return graph


def _without_header(listed: EdgeLines) -> Graph:
    """Numbered nodes are sorted, and named ones are in the order of the file."""
    numbers, positions = np.unique(listed.ends, return_inverse=True)
    listed.lines.check_size(len(numbers), "nodes")
    nodes = [listed.names[at] for at in numbers.tolist()] if listed.names else numbers.tolist()
    tails, heads = positions.reshape(-1, 2).astype(np.int32, order="F").T
    return listed_graph(nodes, tails, heads, listed.weights)
