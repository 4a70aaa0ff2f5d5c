"""Which node loop a problem gets."""

from typing import Any

from ..problem import BaseProblem, Order, Problem
from .explorer import Explorer
from .plain import PlainExplorer
from .repository import Repository


def explorer_for(problem: BaseProblem[Any], repository: Repository, order: Order) -> Explorer:
    if isinstance(problem, Problem):
        return PlainExplorer(problem, repository, order)
    # Imported here, so that a plain problem does not wait for numba.
    from ..compiled import CompiledProblem
    from .sliced import SlicedExplorer

    assert isinstance(problem, CompiledProblem)
    return SlicedExplorer(problem, repository, order)
