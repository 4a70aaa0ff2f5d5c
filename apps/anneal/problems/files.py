"""Problems from files, by their KIND, and the format of XOR clauses."""

import re
from collections.abc import Callable
from typing import Any

from pebblpy.checks import check_choice
from pebblpy.errors import errors_in
from pebblpy.files import PathLike, read_text, write_text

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
    "mis": IndependentSet,
    "modularity": Modularity,
}
_XOR_CLAUSE = re.compile(r"x\s*((?:-?[1-9]\d{0,17}\s+)*)0")


def read_formulation(kind: str, path: PathLike) -> Formulation[Any]:
    check_choice("KIND", kind := kind.lower(), KINDS)
    if kind == "qubo":
        return Qubo(read_bqm(path))
    if kind == "xorsat":
        return read_xorsat(path)
    graph = read_graph(path)
    with errors_in(path):
        return _ON_GRAPHS[kind](graph)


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
