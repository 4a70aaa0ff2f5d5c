"""Checks that no solution beats the bound of a node that holds it."""

import math
import warnings
from typing import Any, NamedTuple

from .. import codec
from ..errors import ProblemError
from ..result import Solution
from ..search.repository import Repository
from ..ties import default_tolerance
from .outcome import NOISE
from .walk import Visit, Walk, shortened

TELLING_VALUES = 5
"""So many different values do not all match their leaves' bounds by chance."""


class Limit(NamedTuple):
    bound: float
    visit: Visit


class Breach(NamedTuple):
    found: Solution[Any]
    finder: Visit
    limit: Limit

    def __str__(self) -> str:
        return (
            f"the solution {shortened(self.found.solution)}, given at {self.finder.path}, "
            f"has the value {self.found.value}"
        )


def beats(repository: Repository, value: float, bound: float) -> bool:
    """Whether it does so by more than a tie, and more than a rounding error."""
    cost, limit = repository.sign * value, repository.sign * bound
    exact = isinstance(cost, int) and isinstance(limit, int)
    rounding = 0 if exact else default_tolerance(max(abs(cost), 1))
    return cost < limit and limit - cost > max(repository.tolerance(cost), rounding)


class BoundAudit:
    """A local search may give a solution that lies outside its node, and beats the bound rightly.

    So a breach is a fault only if no node gives the solution under valid bounds, and no open node
    still could, or else if the solution is plainly its leaf's own.
    """

    def __init__(self, walk: Walk) -> None:
        self._repository, self._open = walk.expander.witness, walk.open
        self._tightest: dict[Visit | None, Limit | None] = {None: None}
        """From the root down to each node."""
        self._breaches: dict[bytes, Breach] = {}
        self._rightly_placed: set[bytes] = set()
        self._at_leaves: dict[Visit, dict[bytes, float]] = {}
        """The values of each leaf's solutions, by their identities."""
        for visit in walk.expanded:
            self._add(visit)

    def conclude(self) -> None:
        breaches = {key: b for key, b in self._breaches.items() if key not in self._rightly_placed}
        unexplored = self._loosest_open_bound()
        for breach in breaches.values():
            if beats(self._repository, breach.found.value, unexplored):
                raise self._fault(breach)
        for keys in self._at_leaves.values():
            if keys.keys() <= breaches.keys():
                breach = breaches[next(iter(keys))]
                if self._leaves_give_their_own():
                    raise self._fault(breach)
                warnings.warn(
                    f"the bound {breach.limit.bound} is invalid, unless a solution may lie outside "
                    f"its node: {breach}. A smaller instance will tell\n  at {breach.limit.visit}",
                    stacklevel=3,
                )
                return

    def _fault(self, breach: Breach) -> ProblemError:
        given = [key for keys in self._at_leaves.values() for key in keys]
        repeated = len(set(given)) < len(given)  # the mark of a local search
        other_cause = ". Or it lies outside this node, and its own node fails to give it"
        return ProblemError(
            f"the bound {breach.limit.bound} is invalid: {breach}{other_cause * repeated}"
            f"\n  at {breach.limit.visit}"
        )

    def _loosest_open_bound(self) -> float:
        sign, limits = self._repository.sign, map(self._limit, self._open)
        costs = (sign * limit.bound if limit else -math.inf for limit in limits)
        return self._repository.value(min(costs, default=math.inf))

    def _leaves_give_their_own(self) -> bool:
        """Whether every solution at a leaf has the leaf's bound, or is off it by one amount."""
        values, margins = set(), []
        for leaf, given in self._at_leaves.items():
            values |= {*given.values()}
            margins += [value - (leaf.bound or 0) for value in given.values()]
        if len(values) < TELLING_VALUES:
            return False
        return max(margins) - min(margins) <= NOISE * (max(values) - min(values))

    def _limit(self, visit: Visit) -> Limit | None:
        sign, limit = self._repository.sign, self._tightest[visit.parent]
        if visit.bound is not None and (not limit or sign * visit.bound >= sign * limit.bound):
            return Limit(visit.bound, visit)
        return limit

    def _add(self, visit: Visit) -> None:
        assert visit.expansion
        limit = self._tightest[visit] = self._limit(visit)
        keys = [codec.content(identity) for identity in visit.expansion.identities]
        for key, found in zip(keys, visit.expansion.solutions, strict=True):
            if limit and beats(self._repository, found.value, limit.bound):
                self._breaches.setdefault(key, Breach(found, visit, limit))
            else:
                self._rightly_placed.add(key)
            if not visit.children:
                self._at_leaves.setdefault(visit, {})[key] = found.value
