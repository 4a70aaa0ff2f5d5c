"""The solutions that a rank holds, and the cutoff that follows from all that it has heard of.

Inside the engine smaller is better: a *cost* is a value times the problem's sign.
"""

import heapq
import math
import reprlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Rational
from typing import Any

from .. import codec
from ..errors import ProblemError
from ..nesting import deep_copy, is_immutable
from ..options import Options
from ..problem import BaseProblem, Problem
from ..result import Solution
from ..ties import ROUNDING, default_tolerance, on_binary_grid, on_default_grid
from .edges import edge_of_amount, edge_of_gap, edge_of_share, just_above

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
        self._tolerance_at = _tolerance_by_value(problem)
        self.gap = options.gap
        self.given_cutoff = math.inf if options.cutoff is None else self.sign * options.cutoff

        self.cutoff = math.inf
        """Nodes are pruned from this bound up."""
        self.sharp_cutoff = math.inf
        """The cutoff without the default tolerance, for a step that prunes and does not tell."""
        self.forgone = math.inf
        """The least bound or cost of all that has been discarded."""
        self.revision = 0
        self._last_immutable: Any = None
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
            self.add(Entry(cost, identity, self._own_copy(solution)))
        elif cost != cost:
            raise ProblemError(f"the solution {reprlib.repr(solution)} has the value NaN")
        elif cost < self.forgone:
            self.forgone = cost

    def add(self, entry: Entry) -> None:
        twin = self._entries.get(entry.identity)
        if self.enumerating and entry.cost < self.forgone:  # a list may drop it for a tie
            self.forgone = entry.cost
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

    def forgo(self, bound: float) -> None:
        """Note that something with this bound or cost has been discarded."""
        self.forgone = min(self.forgone, bound)

    @property
    def closed_bound(self) -> float:
        """No solution that this rank has found or discarded costs less."""
        return min(self.best, self.forgone)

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
        if self._tolerance_at:
            return self._tolerance_at(self.value(cost)) or 0
        if self._problem.tolerance is not None:
            return self._problem.tolerance or 0  # 0.0 would turn exact costs into floats
        return 0 if isinstance(cost, Rational) or math.isinf(cost) else default_tolerance(cost)

    def rounding_error(self, cost: float) -> float:
        """How far the problem says that its own rounding may have moved a cost."""
        if abs(cost) == math.inf:
            return 0
        return self._problem.most_rounding_error(self.value(cost)) or 0

    def telling_cost(self) -> float:
        """Only a solution below this can move an enumeration's cutoff."""
        return self.kth if self._options.best else self.best

    def _own_copy(self, solution: Any) -> Any:
        """A local search tends to yield its working list, and then to go on changing it."""
        if not is_immutable(solution, known=self._last_immutable):
            return deep_copy(solution)
        self._last_immutable = solution  # the next may well be a linked list that ends in this
        return solution

    def _admits(self, cost: float) -> bool:
        if not self.enumerating:
            return cost < self.best
        return cost < self.below and cost <= self._at_most

    def _tie_class(self, cost: float) -> float:
        # Rounding to a grid, unlike "within the tolerance", gives one order on every rank.
        if not (tolerance := self.tolerance(cost)) or math.isinf(cost):
            return cost
        if self._tolerance_at:
            return on_binary_grid(cost, tolerance)
        if self._problem.tolerance is None:
            return on_default_grid(cost)
        return round(cost / self._problem.tolerance, 0)

    def _update_limits(self) -> None:
        """A solution that counts costs less than `below`, and no more than `_at_most`."""
        self._at_most = loosest = math.inf
        to_beat = self.given_cutoff if self.enumerating else self.best
        self.below = to_beat - self.tolerance(to_beat)
        if self.enumerating:
            self._at_most = min(self._inclusive_limits())
            # A bound in floating point may miss an exact cost by a rounding error.
            padding = 0 if self._tolerance_at else ROUNDING * abs(self._at_most)
            loosest = just_above(self._at_most + padding)
            if self._problem.any_ties:
                to_beat = min(to_beat, self.kth)
        elif self.gap and math.isfinite(self.best):
            loosest = edge_of_gap(self.best, self.gap)
        self.cutoff = min(self.below, to_beat - self.tolerance(to_beat), loosest)
        by_default = self._problem.tolerance is None and not self._tolerance_at
        self.sharp_cutoff = min(to_beat, loosest) if by_default else self.cutoff

    def _inclusive_limits(self) -> Iterable[float]:
        yield self.kth + 2 * self.tolerance(self.kth)
        if not math.isfinite(best := self.best):
            return
        options = self._options
        for edge_of, slack in (
            (edge_of_amount, options.within_abs),
            (edge_of_share, options.within_rel),
        ):
            if slack is not None:
                edge = edge_of(best, slack)
                yield edge + self.tolerance(abs(best) + (edge - best))


def _tolerance_by_value(problem: BaseProblem[Any]) -> Callable[[float], float | None] | None:
    if isinstance(problem, Problem) and type(problem).tolerance_at is not Problem.tolerance_at:
        return problem.tolerance_at
    return None


def as_number(value: Any) -> float:
    """A Python number, since NumPy's unsigned and narrow ones wrap around when negated."""
    number: float = value.item() if hasattr(value, "item") else value
    return number
