"""When a sampler looks for monomials, and for how long."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from pebblpy import Pause, clock, context

from ..anneal.finders.finder import Encoding, Finder, Found, Heuristic, Steps
from .covers import Covers

LATE = "late"
"""The heuristic that is "sa" after a delay, since a search that ends soon only loses by it."""
SHORTEST_DELAY, LONGEST_DELAY = 0.5, 10.0
"""Between these, the delay is a quarter of the time limit."""
LATE_RANKS = 4
"""More would find the same monomials."""
SWEEPS = 16
"""Of each run of the sampler. Many short runs find more than a few long ones."""
PATIENCE = 150
"""The sampler stops after so many runs in a row with no gain."""


class Annealer:
    def __init__(self, covers: Covers, heuristic: Heuristic) -> None:
        self._covers = covers
        self._is_late = heuristic == LATE
        self._finder = None if self._is_late else Finder.of(heuristic)

    def warm_up(self) -> None:
        if self._finder:
            self._finder.warm_up(polynomial=True)

    def before_search(self) -> Iterator[Found]:
        if self._finder:
            yield from self._finder.before_search(self._encodings, SWEEPS)

    def beside_search(self, seed: int) -> Steps:
        finder = self._finder
        if self._is_late and context().rank < LATE_RANKS:
            yield Pause(min(max(context().seconds_left / 4, SHORTEST_DELAY), LONGEST_DELAY))
            finder = _late_finder()
        if finder:
            yield from finder.beside_search(self._encodings, seed, SWEEPS, SWEEPS, PATIENCE)

    def _encodings(self, rng: np.random.Generator) -> Iterator[Encoding]:
        from .neighbourhoods import Neighbourhoods

        polynomial = not self._finder or self._finder.takes_polynomials
        return iter(Neighbourhoods(self._covers, polynomial, rng))


@cache
def _late_finder() -> Finder:
    clock.pause()  # as imports do not count towards a time limit
    try:
        return Finder("sa")
    finally:
        clock.resume()
