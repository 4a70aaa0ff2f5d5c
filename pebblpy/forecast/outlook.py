"""From noisy counts of the nodes left to a time, and a range that holds it four times in five."""

import math
from bisect import bisect
from collections import deque
from collections.abc import Sequence
from operator import attrgetter
from statistics import NormalDist, fmean
from typing import NamedTuple

from ..result import Forecast

QUANTILES = 0.1, 0.5, 0.9
SPEED_ERROR = 0.2
"""The error, in natural logarithms, of taking the nodes to come to be as fast as the last ones."""
LUCK_ERROR = 9.0
"""One waiting time is within this factor of another like it, four times in five."""
NEAR_MISS = 1e-10
"""A gap this small, as a share of the value, is luck and not a weakness of the bound."""
PROBES_KEPT = 8
MARK_RESOLUTION = 0.1


class Mark(NamedTuple):
    """A moment of this run. `seconds` leaves out the time of the forecasts."""

    seconds: float
    nodes: int
    cutoff: float
    bound: float


class Sounding(NamedTuple):
    """An estimate of the nodes that were left at a moment."""

    at: Mark
    left: float
    hoped_left: float
    """If solutions go on improving as they lately have."""
    error: float
    """What to expect of the method, in natural logarithms."""


class Outlook:
    def __init__(self) -> None:
        self._marks: list[Mark] = []
        self.probed: deque[Sounding] = deque(maxlen=PROBES_KEPT)
        self.replayed: Sounding | None = None

    def note(self, now: Mark) -> None:
        if not self._marks or now.seconds > self._marks[-1].seconds * (1 + MARK_RESOLUTION):
            self._marks.append(now)

    def speed(self, now: Mark) -> float:
        """Nodes a second, without the start of the run, where they are often slow."""
        since = self._earlier(now, 0.25)
        return (now.nodes - since.nodes) / max(now.seconds - since.seconds, 1e-9)

    def improvement(self, now: Mark, share: float = 0.1) -> float:
        """How far the cutoff has moved since a share of the run so far, or since there was one."""
        since = self._earlier(now, share).seconds
        cutoffs = (mark.cutoff for mark in self._marks if mark.seconds >= since)
        return next((cutoff - now.cutoff for cutoff in cutoffs if cutoff < math.inf), math.inf)

    def probes_are_fresh(self, now: Mark) -> bool:
        return bool(self.probed) and now.nodes - self.probed[-1].at.nodes < self.probed[-1].left / 2

    def forecast(self, now: Mark, whole_values: bool) -> Forecast | None:
        if not self._marks or not (speed := self.speed(now)):
            return None
        low = left = high = math.inf
        if self.replayed and not self.probes_are_fresh(now):
            low, left, high = _nodes_left([self.replayed], now.nodes)
        elif self.probed:
            low, left, high = _nodes_left(self.probed, now.nodes)
        if whole_values and (by_luck := self._nodes_to_close_gap(now)) < left:
            low, left, high = by_luck / LUCK_ERROR, by_luck, min(by_luck * LUCK_ERROR, high)
        if left == math.inf:
            return None
        share_done = now.nodes / (now.nodes + left)
        return Forecast(share_done, left / speed, low / speed, high / speed, left)

    def _nodes_to_close_gap(self, now: Mark) -> float:
        """Some searches, such as subset sum's, end long before their tree does, when a solution
        meets the bound. Their gap is the least of many draws, and shrinks in step with the nodes.
        """
        gap = now.cutoff - now.bound
        closing = 0 < 10 * gap < self.improvement(now, share=0.01) < math.inf
        nearly_closed = 0 < gap < NEAR_MISS * abs(now.cutoff)
        return now.nodes * math.ceil(gap) if closing or nearly_closed else math.inf

    def _earlier(self, now: Mark, share: float) -> Mark:
        first = self._marks[0].seconds
        seconds = first + share * (now.seconds - first)
        return self._marks[max(bisect(self._marks, seconds, key=attrgetter("seconds")) - 1, 0)]


def _nodes_left(soundings: Sequence[Sounding], nodes: int) -> tuple[float, float, float]:
    """The low end, the middle and the high end, once so many nodes have been expanded."""
    last = soundings[-1]
    left, error = _consensus(soundings)
    error, since = math.hypot(SPEED_ERROR, error), nodes - last.at.nodes
    low, middle, high = (_outlasting(left, error, since, share) for share in QUANTILES)
    hoped = left * last.hoped_left / last.left
    return min(low, _outlasting(max(hoped, 1), error, since, QUANTILES[0])), middle, high


def _outlasting(median: float, error: float, since: int, share: float) -> float:
    """A quantile of what is left of a log-normal count, given that it has not yet run out."""
    total = NormalDist(math.log(max(median, since / math.exp(2 * error))), error)
    passed = total.cdf(math.log(since)) if since > 0 else 0.0
    return max(math.exp(total.inv_cdf(passed + share * (1 - passed))) - since, 1)


def _consensus(soundings: Sequence[Sounding]) -> tuple[float, float]:
    """The nodes that were left at the last sounding, and the error of that count."""
    last, misses, shifts, weights = soundings[-1], [], [], []
    for sounding in (each for each in soundings if each.at.cutoff == last.at.cutoff):
        expected = last.left + max(last.at.nodes - sounding.at.nodes, 0)
        misses.append(miss := math.log(sounding.left / expected))
        # An older one says less, as only a part of what it saw is left.
        part = last.left / expected
        shifts.append(miss / part)
        weights.append((part / sounding.error) ** 2)
    shift = fmean(shifts, weights)
    scatter = fmean([(miss - shift) ** 2 for miss in misses], weights)
    return last.left * math.exp(shift), math.sqrt(1 / sum(weights) + scatter)
