"""What the two exact methods have in common."""

from functools import cache
from typing import Any

from pebblpy import BaseProblem, context

from .covers import Covers
from .instance import Instance, random_instance
from .local_search import good_solutions, local_search
from .monomial import Monomial

TOLERANCE = 1e-12
ENUMERATION_STARTS = 32


class MonomialProblem(BaseProblem[Monomial]):
    """Find the monomial whose covered positive and negative weights differ the most."""

    sense = "maximize"
    releases_gil = True

    def __init__(self, instance: Instance, max_degree: int | None = None) -> None:
        self.instance = instance
        self.max_degree = max_degree
        self.covers = Covers(instance, max_degree)
        self.tolerance = TOLERANCE * self.covers.total_weight

    def initial_solutions(self) -> list[tuple[float, Monomial]]:
        return good_solutions(self.covers, ENUMERATION_STARTS if context().enumerating else 1)

    def identity(self, solution: Monomial) -> int:
        """The covered rows of non-zero weight, one bit each."""
        return self.covers.cover(solution.literals)

    def fingerprint(self) -> Any:
        return self.instance.features, self.instance.labels, self.instance.weights, self.max_degree

    def warm_up(self) -> None:
        _load_local_search()


@cache  # boosting solves hundreds of problems
def _load_local_search() -> None:
    local_search(random_instance(4, 2, 2, seed=0), 1)
