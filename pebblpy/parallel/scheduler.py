"""Divides a rank's time between the search and the problem's incumbent heuristic."""

import math
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any

from ..problem import BaseProblem, Pause
from ..result import relative_gap
from ..search.explorer import Explorer

SHARE_WITHOUT_INCUMBENT = 0.5
LARGEST_SHARE = 0.2
"""With an incumbent, the heuristic's share of the time is the gap, up to this."""


class Scheduler:
    def __init__(
        self, explorer: Explorer, problem: BaseProblem[Any], seed: int, now: Callable[[], float]
    ) -> None:
        self._explorer, self._now = explorer, now
        self._heuristic: Iterator[tuple[float, Any] | Pause | None] | None
        self._heuristic = iter(problem.heuristic(seed))
        self._least_share = problem.least_heuristic_share
        self._credit = 0.0
        self._paused_until = now()

    def heuristic_is_next(self) -> bool:
        is_ready = self._heuristic is not None and self._now() >= self._paused_until
        return is_ready and (self._credit > 0 or not self._explorer)

    def run_heuristic(self, calls: int, seconds: float) -> int:
        """Resume the heuristic at most so often, for about so long. Returns how often it was."""
        deadline = perf_counter() + seconds
        made = 0
        for made, found in enumerate(self._heuristic or (), start=1):
            if isinstance(found, Pause):
                self._paused_until = self._now() + found.seconds
                return made
            if found is not None:
                self._explorer.repository.offer(*found)
            if made >= calls or perf_counter() >= deadline:
                return made
        self._heuristic = None
        return made

    def note_search(self, seconds: float) -> None:
        if self._heuristic is not None:
            share = self._share()
            self._credit += seconds * share / (1 - share)

    def note_heuristic(self, seconds: float) -> None:
        if self._explorer:  # time that the search had no use for is free
            self._credit -= seconds

    def _share(self) -> float:
        best = self._explorer.repository.best
        if best == math.inf:
            return SHARE_WITHOUT_INCUMBENT
        gap = relative_gap(best, min(self._explorer.bound(), best))
        return max(min(gap, LARGEST_SHARE), self._least_share)
