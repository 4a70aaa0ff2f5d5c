"""Graphs from files, in whichever format the contents show. Nodes are named as in the file."""

import re

import numpy as np
from scipy import sparse

from pebblpy import InputError
from pebblpy.files import LARGEST_INSTANCE, PathLike, decoded, read_bytes
from pebblpy.spreadsheets import as_typed

from .dimacs_graphs import read_dimacs_graph
from .edge_lists import read_edge_list
from .edges import without_repeats
from .graph import Graph
from .lines import Lines
from .matrix_files import Matrix, binary_matrix, market_matrix
from .matrix_rows import text_matrix
from .networkx_files import read_with_networkx

ROUNDING = 1e-12
"""By this share a computed matrix, such as one of distances, may miss being symmetric."""

_UNREAD = re.compile(
    r"(?:\s*+%.*+)*+\s*+(?:(?P<Pajek>\*(vertices|network))|(?P<JSON>[{\[]\s*[\"{\[]))", re.I
)
_DIMACS_HEADER = re.compile(r'^[ \t"]*+p[ \t,;"]++[a-z]++([ \t,;"]++[0-9]++){2}', re.I | re.M)


def read_graph(
    path: PathLike, header: bool | None = None, matrix: bool = False, ignore_repeats: bool = False
) -> Graph:
    """See `read_formulation` for the options."""
    graph = _read(path, header, matrix)
    return without_repeats(graph) if ignore_repeats else graph


def _read(path: PathLike, header: bool | None, matrix: bool) -> Graph:
    data = read_bytes(path, LARGEST_INSTANCE)
    if found := binary_matrix(path, data):
        return _from_adjacency(path, found)
    if graph := read_with_networkx(path, data):
        return graph
    text = as_typed(path, decoded(path, data))
    del data
    if found := market_matrix(path, text):
        return _from_adjacency(path, found)
    if unread := _UNREAD.match(text):
        raise InputError(f"{path}: graphs in {unread.lastgroup} are not read; save it as GraphML")
    if _DIMACS_HEADER.search(text, 0, 100_000):
        return read_dimacs_graph(Lines(path, text))
    if matrix or header is None:
        found = text_matrix(path, text, required=matrix)
        if found and (matrix or _is_adjacency(path, found)):
            return _from_adjacency(path, found)
    return read_edge_list(path, text, header)


def _is_adjacency(path: PathLike, matrix: Matrix) -> bool:
    """Two lines of two whole numbers, or three lines of three, may as well list edges."""
    if not matrix.could_be_a_list:
        return len(matrix.labels) > 1
    values = matrix.entries.toarray()
    has_no_loops = not values.diagonal().any()
    if len(values) == 2:
        is_doubtful = has_no_loops and values.max() > 1
    else:
        is_triangular = not (np.triu(values, 1).any() and np.tril(values, -1).any())
        is_undirected = is_triangular or (values == values.T).all()
        if has_no_loops and is_undirected:
            return True  # as a list, it would have a self-loop or a repeat, and a weight of 0
        is_doubtful = has_no_loops or is_undirected
    if is_doubtful:
        raise InputError(
            f"{path}: this could be a matrix or a list of edges; pass --matrix or --no-header"
        )
    return False


def _from_adjacency(path: PathLike, matrix: Matrix) -> Graph:
    """An edge may be in either triangle, or with the same weight in both."""
    upper, lower = sparse.triu(matrix.entries).tocsr(), sparse.tril(matrix.entries, -1).T.tocsr()
    in_both = lower.multiply(upper != 0)
    clashes = abs(in_both - upper.multiply(lower != 0)) > ROUNDING * abs(in_both)
    for row, column in zip(*clashes.nonzero(), strict=True):
        raise InputError(
            f"{path}: the matrix is not symmetric: it has both {upper[row, column]:g} and "
            f"{lower[row, column]:g} between {matrix.labels[row]} and {matrix.labels[column]}"
        )
    edges = (upper + (lower - in_both)).tocoo()
    return Graph(matrix.labels, edges.row.astype(np.int32), edges.col.astype(np.int32), edges.data)
