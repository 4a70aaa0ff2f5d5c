"""What the two exact methods have in common."""

from collections.abc import Iterator
from functools import cache
from itertools import chain, combinations, islice
from typing import Any

from pebblpy import BaseProblem, InputError, context
from pebblpy.checks import numbers_below

from ..anneal.finders.finder import Heuristic, Steps
from .annealer import Annealer
from .covers import Covers
from .instance import Instance, random_instance
from .local_search import climbed_covers, distinct, local_search
from .monomial import Monomial

NOISE = 1e-12
"""Any sum of many floats may be off by this share, so a bound does not allow for less."""
MOST_SIMPLE_STARTS = 10_000


class MonomialProblem(BaseProblem[Monomial]):
    """Find the monomial whose covered positive and negative weights differ the most."""

    sense = "maximize"
    releases_gil = True
    node_format = 1

    def __init__(
        self, instance: Instance, max_degree: int | None = None, heuristic: Heuristic = None
    ) -> None:
        self.instance = instance
        self.max_degree = max_degree
        self.covers = Covers(instance, max_degree)
        self._annealer = Annealer(self.covers, heuristic)

    def initial_solutions(self) -> Iterator[tuple[float, Monomial]]:
        yield from self._climbed_solutions()
        yield from self._annealer.before_search()

    def heuristic(self, seed: int) -> Steps:
        return self._annealer.beside_search(seed)

    def _climbed_solutions(self) -> Iterator[tuple[float, Monomial]]:
        covers, search = self.covers, context()
        good = distinct(chain(climbed_covers(covers), self._simple_covers()))
        best = next(good)
        yield covers.solution(best)
        if not search.enumerating:
            return
        # Until the cutoff is above 0 nothing is pruned, and the empty cover, which is costly to
        # rule out, is still wanted.
        while search.promising(0.0) and (cover := next(good, 0)):
            yield covers.solution(cover)
        # The runners-up often differ from the best by a few rows.
        for cover in distinct(best & rows for rows in covers.satisfying):
            close = cover.bit_count() > 0.8 * best.bit_count()
            if close and search.seconds_left and search.promising(covers.value(cover)):
                yield covers.solution(cover)

    def _simple_covers(self) -> Iterator[int]:
        literals, degrees = self.covers.columns.literals, range(1, min(self.covers.limit, 2) + 1)
        monomials = chain.from_iterable(combinations(literals, degree) for degree in degrees)
        return filter(None, map(self.covers.cover, islice(monomials, MOST_SIMPLE_STARTS)))

    def identity(self, solution: Monomial) -> int:
        """The covered rows of non-zero weight, one bit each."""
        return self.covers.cover(solution.literals)

    def checked_solution(self, value: float, solution: Any) -> tuple[float, Monomial]:
        """Takes a `Monomial`, or any collection of literals."""
        given = solution.literals if isinstance(solution, Monomial) else solution
        literals = set(numbers_below(2 * self.covers.features, given, "literal"))
        if any(literal ^ 1 in literals for literal in literals):
            raise InputError("the monomial has both a feature and its complement")
        if self.max_degree is not None and len(literals) > self.max_degree:
            raise InputError(
                f"the monomial has {len(literals)} literals, and max_degree is {self.max_degree}"
            )
        return self.covers.solution(self.covers.cover(literals))

    def most_rounding_error(self, value: float) -> float:
        error = self.covers.rounding_error
        return error if error > NOISE * abs(value) else 0

    def fingerprint(self) -> Any:
        return self.instance.features, self.instance.labels, self.instance.weights, self.max_degree

    def warm_up(self) -> None:
        _load_local_search()
        self._annealer.warm_up()


@cache  # boosting solves hundreds of problems
def _load_local_search() -> None:
    local_search(random_instance(4, 2, 2, seed=0), 1)
