"""Problems from files, by their KIND, and the format of XOR clauses."""

import logging
import re
from collections.abc import Callable
from typing import Any

from pebblpy.checks import check_choice
from pebblpy.errors import InputError, errors_in
from pebblpy.files import LARGEST_INSTANCE, PathLike, read_text, write_text
from pebblpy.input_memory import require_memory

from .edges import is_listed_both_ways
from .formulation import Formulation
from .graph import Graph
from .graph_files import read_graph
from .independent_set import IndependentSet
from .lines import Lines
from .modularity import Modularity
from .qubo_files import read_bqm
from .unconstrained import MaxCut, Qubo
from .xorsat import Xorsat

KINDS = ("qubo", "maxcut", "mis", "modularity", "xorsat")

_ON_GRAPHS: dict[str, Callable[[Graph], Formulation[Any]]] = {
    "maxcut": MaxCut,
    "mis": lambda graph: IndependentSet(graph, graph.node_weights),
    "modularity": Modularity,
}
_XOR_CLAUSE = re.compile(r"x\s*((?:-?[1-9]\d{0,17}\s+)*)0\s*")

log = logging.getLogger("pebblpy")


def read_formulation(
    kind: str,
    path: PathLike,
    *,
    header: bool | None = None,
    matrix: bool = False,
    ignore_repeats: bool = False,
) -> Formulation[Any]:
    """Read a problem from a file, in whichever format its contents show.

    Parameters
    ----------
    kind
        ``qubo``, ``maxcut``, ``mis``, ``modularity`` or ``xorsat``.
    path
        The file, which is unpacked if its suffix says so.
    header
        For a list of edges: whether the first line is a header rather than an edge.
    matrix
        For a graph or a QUBO: the lines are the rows of a matrix.
    ignore_repeats
        For a graph: an edge that is listed again with the same weight counts once.

    Raises
    ------
    InputError
        If the file is unusable, or could be read in two ways and no option says which.
    """
    check_choice("KIND", kind := kind.lower(), KINDS)
    if kind not in _ON_GRAPHS and (header is not None or ignore_repeats):
        raise InputError(f"--header, --no-header and --ignore-repeats are not for {kind}")
    if kind == "qubo":
        return Qubo(read_bqm(path, matrix))
    if kind == "xorsat":
        if matrix:
            raise InputError("--matrix is not for xorsat")
        return read_xorsat(path)
    graph = read_graph(path, header, matrix, ignore_repeats)
    if kind == "maxcut" and is_listed_both_ways(graph):
        advice = "--ignore-repeats counts each once"
        log.warning("%s: every edge is listed both ways, and the weights add up; %s.", path, advice)
    with errors_in(path):
        return _ON_GRAPHS[kind](graph)


def read_xorsat(path: PathLike) -> Xorsat:
    """``p cnf n m``, then m clauses such as ``x1 -2 3 0``: an odd number of literals is true."""
    text = read_text(path, most=LARGEST_INSTANCE)
    require_memory(path, 60 * len(text))
    lines = Lines(path, text)
    size, count = lines.header("variables", "clauses")
    lines.check_count(count, "clauses")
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
