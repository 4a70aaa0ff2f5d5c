"""Problems from files: graphs, QUBOs and XOR clauses. Solutions name variables as the file does."""

import re
from collections.abc import Callable
from typing import Any

import dimod
import numpy as np
from scipy import sparse

from pebblpy import InputError
from pebblpy.errors import errors_in
from pebblpy.files import PathLike, read_text, write_text

from ..core.model import Floats
from . import dimod_files
from .formulation import Formulation
from .graph import Graph, Indices
from .independent_set import IndependentSet
from .lines import Lines
from .modularity import Modularity
from .unconstrained import MaxCut, Qubo
from .xorsat import Xorsat

KINDS = ("qubo", "maxcut", "mis", "modularity", "xorsat")

_ON_GRAPHS: dict[str, Callable[[Graph], Formulation[Any]]] = {
    "maxcut": MaxCut,
    "mis": IndependentSet,
    "modularity": Modularity,
}
_VARTYPE = re.compile(r"^[ \t]*#.*?vartype[ \t]*[:=][ \t]*(spin|binary)\b", re.I | re.M)
_XOR_CLAUSE = re.compile(r"x\s*((?:-?[1-9]\d{0,17}\s+)*)0")


def read_formulation(kind: str, path: PathLike) -> Formulation[Any]:
    if kind.lower() not in KINDS:
        raise InputError(f"KIND must be one of {', '.join(KINDS)}, not {kind!r}")
    if kind.lower() == "qubo":
        return Qubo(read_bqm(path))
    if kind.lower() == "xorsat":
        return read_xorsat(path)
    graph = read_graph(path)
    with errors_in(path):
        return _ON_GRAPHS[kind.lower()](graph)


def read_graph(path: PathLike) -> Graph:
    """Gset's format: ``n m``, then m edges ``i j [weight]``. DIMACS's ``p`` and ``e`` may lead."""
    lines = Lines(path, read_text(path))
    nodes = range(1, lines.header("nodes", "edges") + 1)
    if lines.texts[0].startswith("p"):
        lines.texts = [text.removeprefix("e ") for text in lines.texts]
    tails, heads, weights = lines.entries(1, nodes, optional_weights=True)
    return Graph(nodes, tails - 1, heads - 1, weights)


def read_bqm(path: PathLike) -> dimod.BQM:
    """Biq Mac's format, or one of dimod's three, whichever the contents show."""
    if (model := dimod_files.read_binary(path)) is not None:
        return model
    text = read_text(path)
    if text.lstrip().startswith("{"):
        return dimod_files.from_json(path, text)
    lines = Lines(path, text)
    if vartype := _VARTYPE.search(text):
        return _from_coo(lines, vartype[1].upper())
    if len(lines.texts[0].split()) == 3:
        lines.expected(0, "Biq Mac's header 'n m', or COO's '# vartype=BINARY' or '# vartype=SPIN'")
    return _from_biq_mac(lines)


def read_xorsat(path: PathLike) -> Xorsat:
    """``p cnf n m``, then m clauses such as ``x1 -2 3 0``: an odd number of literals is true."""
    lines = Lines(path, read_text(path))
    size = lines.header("variables", "clauses")
    clauses, parities = [], []
    for line, text in enumerate(lines.texts[1:], start=1):
        if not (match := _XOR_CLAUSE.fullmatch(text)):
            lines.expected(line, "an XOR clause such as 'x1 -2 3 0'")
        clauses.append([abs(int(literal)) for literal in match[1].split()])
        parities.append((1 + match[1].count("-")) % 2)
        if max(clauses[-1], default=0) > size:
            lines.expected(line, f"variables from 1 to {size:,}")
    return Xorsat(size, clauses, parities)


def write_xorsat(problem: Xorsat, path: PathLike) -> None:
    clauses = [
        f"x{'' if parity else '-'}{' '.join(map(str, [*clause, 0]))}\n"
        for clause, parity in zip(problem.clauses, problem.parities, strict=True)
        if clause or parity  # an empty clause of even parity always holds
    ]
    write_text(path, f"p cnf {problem.size} {len(clauses)}\n{''.join(clauses)}")


def _from_biq_mac(lines: Lines) -> dimod.BQM:
    """One triangle of a symmetric matrix, so an entry off the diagonal counts twice."""
    labels = range(1, lines.header("variables", "entries") + 1)
    rows, columns, entries = lines.entries(1, labels)
    pairs = np.minimum(rows, columns) * np.int64(labels.stop) + np.maximum(rows, columns)
    repeated = np.ones(len(pairs), bool)
    repeated[np.unique(pairs, return_index=True)[1]] = False
    lines.refuse_any(repeated, "each pair only once, as one triangle of a symmetric matrix")
    biases = np.where(rows == columns, entries, 2 * entries)
    return _bqm(list(labels), rows - 1, columns - 1, biases, "BINARY")


def _from_coo(lines: Lines, vartype: str) -> dimod.BQM:
    rows, columns, biases = lines.entries(0, range(2**31))
    labels, ends = np.unique([rows, columns], return_inverse=True)
    return _bqm(labels.tolist(), ends[0], ends[1], biases, vartype)


def _bqm(
    labels: list[int], rows: Indices, columns: Indices, biases: Floats, vartype: str
) -> dimod.BQM:
    """The diagonal holds the linear biases."""
    ordered = np.minimum(rows, columns), np.maximum(rows, columns)
    matrix = sparse.csr_array((biases, ordered), shape=(len(labels), len(labels)))
    upper = sparse.triu(matrix, 1, format="coo")  # sorted, which dimod builds fastest from
    return dimod.BQM.from_numpy_vectors(
        matrix.diagonal(), (upper.row, upper.col, upper.data), 0, vartype, variable_order=labels
    )
