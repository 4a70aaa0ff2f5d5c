"""The solutions that a rank holds, and the cutoff that follows from all that it has heard of.

Inside the engine smaller is better: a *cost* is a value times the problem's sign.
"""

import copy
import heapq
import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Rational
from typing import Any

from .. import codec
from ..errors import ProblemError
from ..options import Options
from ..problem import BaseProblem
from ..result import Solution, relative_gap

ROUNDING = 1e-12
_FIRST_TRIM = 64
_SIGNS = {"minimize": 1, "maximize": -1}


@dataclass(slots=True)
class Entry:
    cost: float
    identity: bytes
    """Empty unless enumerating, so that each solution displaces the one before."""
    solution: Any

    def __reduce__(self) -> tuple[Any, ...]:
        return _decode_entry, (codec.encode([self.cost, self.identity, self.solution]),)


def _decode_entry(data: bytes) -> Entry:
    return Entry(*codec.decode(data))


class BestCosts:
    """The k smallest of the costs that it is given."""

    def __init__(self, k: int) -> None:
        self._k = k
        self._negated: list[float] = []

    def add(self, cost: float) -> bool:
        """Returns whether the cost is among them."""
        if len(self._negated) < self._k:
            heapq.heappush(self._negated, -cost)
            return True
        return -heapq.heappushpop(self._negated, -cost) != cost

    @property
    def kth(self) -> float:
        return -self._negated[0] if len(self._negated) == self._k else math.inf


class Repository:
    def __init__(self, problem: BaseProblem[Any], options: Options) -> None:
        if problem.sense not in _SIGNS:
            raise ProblemError(f"sense must be 'minimize' or 'maximize', not {problem.sense!r}")
        self._problem = problem
        self._options = options
        self.sign = _SIGNS[problem.sense]
        self.enumerating = options.enumerating

        self.cutoff = math.inf
        """Nodes are pruned from this bound up."""
        self.forgone = math.inf
        """The least bound that has been pruned."""
        self.revision = 0
        self.restart_from([])

    def restart_from(self, entries: list[Entry]) -> None:
        """Hold just these, so that ranks which are offered the same from now on stay alike."""
        self.best = self.kth = math.inf
        self.incumbent: Entry | None = None
        self.fresh: list[Entry] = []
        """Entries that the other ranks have not been told of."""
        self._entries: dict[bytes, Entry] = {}
        self._best_costs = BestCosts(self._options.best) if self._options.best else None
        self._trim_at = _FIRST_TRIM
        self._update_limits()
        for entry in entries:
            self.add(entry)

    def offer(self, value: float, solution: Any) -> None:
        """Take a solution from the problem."""
        cost = self.sign * as_number(value)
        if self._admits(cost):
            identity = codec.content(self._problem.identity(solution)) if self.enumerating else b""
            self.add(Entry(cost, identity, _own_copy(solution)))
        elif cost != cost:
            raise ProblemError(f"the solution {solution!r} has the value NaN")

    def add(self, entry: Entry) -> None:
        twin = self._entries.get(entry.identity)
        if not self._admits(entry.cost) or (twin and twin.cost <= entry.cost):
            return
        self._entries[entry.identity] = entry
        self.revision += 1
        if not self.incumbent or entry.cost < self.incumbent.cost:
            self.incumbent = entry
        if self.enumerating and not twin:
            self.fresh.append(entry)
            if self._best_costs:
                self._best_costs.add(entry.cost)
        self.tighten(entry.cost, self._best_costs.kth if self._best_costs else math.inf)
        if len(self._entries) > self._trim_at:
            self._entries = {kept.identity: kept for kept in self.entries()}
            self._trim_at = 2 * len(self._entries) + _FIRST_TRIM

    def tighten(self, best: float, kth: float) -> None:
        """Learn that solutions with this best and this k-th best cost exist somewhere."""
        if best < self.best or kth < self.kth:
            self.best, self.kth = min(best, self.best), min(kth, self.kth)
            self._update_limits()

    def prunes(self, bound: float) -> bool:
        if bound < self.cutoff:
            return False
        if bound < self.forgone:
            self.forgone = bound
        return True

    def entries(self) -> list[Entry]:
        """The entries that are still wanted, best first."""
        return self.ranked(self._entries.values())

    def ranked(self, entries: Iterable[Entry]) -> list[Entry]:
        """The wanted ones among any entries, best first, with ties in the order of content."""
        by_cost = sorted(entries, key=lambda entry: entry.cost, reverse=True)
        distinct = {entry.identity: entry for entry in by_cost if entry.cost <= self._at_most}
        ordered = sorted(distinct.values(), key=lambda e: (self._tie_class(e.cost), e.identity))
        return ordered[: self._options.best]

    def solutions(self, entries: Iterable[Entry]) -> tuple[Solution[Any], ...]:
        return tuple(Solution(self.value(entry.cost), entry.solution) for entry in entries)

    def result_bytes(self, ranks: int) -> float:
        """A generous guess at the memory that gathering and printing the list would take."""
        if not self.enumerating or not self.incumbent:
            return 0.0
        # Each solution is held by its finder and its owner.
        listed = min(len(self._entries) * max(ranks / 2, 1), self._options.best or math.inf)
        encoded = len(self.incumbent.identity)
        return listed * min(1000 + 60 * encoded, 10_000 + 6 * encoded)

    def value(self, cost: float) -> float:
        return self.sign * cost + 0  # adding 0 turns -0.0 into 0.0

    def tolerance(self, cost: float) -> float:
        """How close another cost must be to this one to tie with it."""
        if self._problem.tolerance is not None:
            return self._problem.tolerance
        return 0 if isinstance(cost, Rational) or math.isinf(cost) else ROUNDING * abs(cost)

    def margins(self) -> tuple[float, float]:
        """The absolute and relative margins by which a solution moves a plain solve's cutoff."""
        tolerance, gap = self._problem.tolerance, self._options.gap
        return (0.0, max(gap, ROUNDING)) if tolerance is None else (tolerance, gap)

    def telling_cost(self) -> float:
        """Only a solution below this can move an enumeration's cutoff."""
        return self.kth if self._options.best else self.best

    def _admits(self, cost: float) -> bool:
        return cost < self.below and cost <= self._at_most

    def _tie_class(self, cost: float) -> float:
        # Rounding to a grid, unlike "within the tolerance", gives one order on every rank.
        if not self.tolerance(cost) or math.isinf(cost):
            return cost
        if self._problem.tolerance is None:
            return float(f"{cost:.12e}")
        return round(cost / self._problem.tolerance, 0)

    def _update_limits(self) -> None:
        """A wanted solution costs less than `below`, and no more than `_at_most`."""
        options = self._options
        if not self.enumerating:
            self._at_most = math.inf
            self.below = self.cutoff = self.best - self.tolerance(self.best)
            if options.gap and math.isfinite(self.best):
                self.cutoff = min(self.below, _edge_of_gap(self.best, options.gap))
            return
        limit = math.inf if options.cutoff is None else self.sign * options.cutoff
        self.below = limit - self.tolerance(limit)
        self._at_most = min(self._inclusive_limits())
        # A bound in floating point may miss an exact cost by a rounding error.
        padded = self._at_most + ROUNDING * abs(self._at_most)
        self.cutoff = min(self.below, math.nextafter(padded, math.inf))
        if self._problem.any_ties and math.isfinite(self.kth):
            self.cutoff = min(self.cutoff, self.kth - self.tolerance(self.kth))

    def _inclusive_limits(self) -> Iterable[float]:
        yield self.kth + 2 * self.tolerance(self.kth)
        if math.isfinite(self.best):
            absolute, relative = self._options.within_abs, self._options.within_rel
            for slack in (absolute, None if relative is None else relative * abs(self.best)):
                if slack is not None:
                    slack = _whole_if_possible(slack)
                    yield self.best + slack + self.tolerance(abs(self.best) + slack)


def _edge_of_gap(cost: float, gap: float) -> float:
    """The bound that is a gap below a cost, rounded so that its reported gap is no larger."""
    bound = cost - gap * abs(cost)
    return bound if relative_gap(cost, bound) <= gap else bound + 2 * math.ulp(cost)


def _own_copy(solution: Any) -> Any:
    """A local search tends to yield its working list, and then to go on changing it."""
    flat = isinstance(solution, tuple) and {*map(type, solution)} <= {int, float, str}
    return solution if flat else copy.deepcopy(solution)


def as_number(value: Any) -> float:
    """A Python number, since NumPy's unsigned and narrow ones wrap around when negated."""
    number: float = value.item() if hasattr(value, "item") else value
    return number


def _whole_if_possible(number: float) -> float:
    """Keeps sums with integer costs exact."""
    return int(number) if float(number).is_integer() else number
