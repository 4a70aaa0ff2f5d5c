"""From noisy counts of the nodes left to a time, and a range that holds it four times in five."""

import math
from bisect import bisect
from collections import deque
from operator import attrgetter
from typing import NamedTuple

from ..result import Forecast

DEVIATIONS = 1.28
"""A normal variable is within so many of its mean four times in five."""
SPEED_ERROR = 0.2
"""The error, in natural logarithms, of taking the nodes to come to be as fast as the last ones."""
SOUNDINGS_KEPT = 4
MARK_RESOLUTION = 0.1
LUCK_ERROR = 9.0
"""One waiting time is within this factor of another like it, four times in five."""


class Mark(NamedTuple):
    """A moment of this run. `seconds` leaves out the time of the probes."""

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
        self.probed: deque[Sounding] = deque(maxlen=SOUNDINGS_KEPT)
        self.replayed: deque[Sounding] = deque(maxlen=SOUNDINGS_KEPT)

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
        if not self._marks:
            return None
        by_replay = self.replayed and not self.probes_are_fresh(now)
        soundings = self.replayed if by_replay else self.probed
        low, left, high = _nodes_left(soundings, now.nodes) if soundings else [math.inf] * 3
        if whole_values and (by_luck := self._nodes_to_close_gap(now)) < left:
            low, left, high = by_luck / LUCK_ERROR, by_luck, min(by_luck * LUCK_ERROR, high)
        if left == math.inf or not (speed := self.speed(now)):
            return None
        return Forecast(
            now.nodes / (now.nodes + left), left / speed, low / speed, high / speed, left
        )

    def _nodes_to_close_gap(self, now: Mark) -> float:
        """Some searches, such as subset sum's, end long before their tree does, when a solution
        meets the bound. Their gap is the least of many draws, and shrinks in step with the nodes.
        """
        gap = now.cutoff - now.bound
        closing = 0 < 10 * gap < self.improvement(now, share=0.01) < math.inf
        return now.nodes * math.ceil(gap) if closing else math.inf

    def _earlier(self, now: Mark, share: float) -> Mark:
        first = self._marks[0].seconds
        seconds = first + share * (now.seconds - first)
        return self._marks[bisect(self._marks, seconds, key=attrgetter("seconds")) - 1]


def _nodes_left(soundings: deque[Sounding], nodes: int) -> tuple[float, float, float]:
    """The low end, the middle and the high end, once so many nodes have been expanded."""
    last = soundings[-1]
    # An older sounding had more ahead of it, and says less about what is left at the last one.
    passed = [last.at.nodes - sounding.at.nodes for sounding in soundings]
    shares = [last.left / (last.left + since) for since in passed]
    misses = [math.log(s.left / (last.left + since)) for s, since in zip(soundings, passed)]
    weights = [
        (share / sounding.error) ** 2 * (sounding.at.cutoff == last.at.cutoff)
        for sounding, share in zip(soundings, shares, strict=True)
    ]
    shift = sum(w * miss / share for w, miss, share in zip(weights, misses, shares)) / sum(weights)
    left = last.left * math.exp(shift)
    scatter = math.sqrt(sum((miss - shift) ** 2 for miss in misses) / len(misses))
    factor = math.exp(DEVIATIONS * math.hypot(SPEED_ERROR, last.error, scatter))
    hoped = left * last.hoped_left / last.left
    since = nodes - last.at.nodes
    middle = max(left - since, since / 10, 1)
    return max(hoped / factor - since, 0), middle, max(left * factor - since, middle * factor)
