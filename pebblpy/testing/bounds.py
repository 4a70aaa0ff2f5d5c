"""Checks that no solution beats the bound of a node that holds it."""

from typing import Any, NamedTuple

from .. import codec
from ..errors import ProblemError
from ..result import Solution
from ..search.repository import ROUNDING, Repository
from .walk import Visit, Walk, shortened


class Limit(NamedTuple):
    bound: float
    visit: Visit


class Breach(NamedTuple):
    found: Solution[Any]
    finder: Visit
    limit: Limit


def beats(repository: Repository, value: float, bound: float) -> bool:
    """Whether it does so by more than a tie, and more than a rounding error."""
    cost, limit = repository.sign * value, repository.sign * bound
    exact = isinstance(cost, int) and isinstance(limit, int)
    rounding = 0 if exact else ROUNDING * max(abs(cost), 1)
    return cost < limit and limit - cost > max(repository.tolerance(cost), rounding)


class BoundAudit:
    """A local search may give a solution that lies outside its node, and beats the bound rightly.

    So a breach counts only if the solution is seen nowhere under valid bounds. In a part of the
    tree that says little, and it must also come from a leaf that has nothing else to give.
    """

    def __init__(self, walk: Walk) -> None:
        self._repository, self._whole_tree = walk.expander.witness, not walk.open
        self._tightest: dict[Visit | None, Limit | None] = {None: None}
        """From the root down to each node."""
        self._breaches: dict[bytes, Breach] = {}
        self._rightly_placed: set[bytes] = set()
        self._at_leaves: list[set[bytes]] = []
        for visit in walk.expanded:
            self._add(visit)

    def conclude(self) -> None:
        leaves = [keys for keys in self._at_leaves if not keys & self._rightly_placed]
        suspects = set(self._breaches) if self._whole_tree else set[bytes]().union(*leaves)
        for key, (found, finder, limit) in self._breaches.items():
            if key in suspects and key not in self._rightly_placed:
                raise ProblemError(
                    f"the bound {limit.bound} is invalid: the solution "
                    f"{shortened(found.solution)}, given at {finder.path}, has the value "
                    f"{found.value}\n  at {limit.visit}"
                )

    def _add(self, visit: Visit) -> None:
        assert visit.expansion
        sign, limit = self._repository.sign, self._tightest[visit.parent]
        if visit.bound is not None and (not limit or sign * visit.bound >= sign * limit.bound):
            limit = Limit(visit.bound, visit)
        self._tightest[visit] = limit
        keys = [codec.content(identity) for identity in visit.expansion.identities]
        for key, found in zip(keys, visit.expansion.solutions, strict=True):
            if limit and beats(self._repository, found.value, limit.bound):
                self._breaches.setdefault(key, Breach(found, visit, limit))
            else:
                self._rightly_placed.add(key)
        if not visit.children:
            self._at_leaves.append(set(keys))
