"""Sizes subtrees without expanding a node, for searches whose nodes are too slow to probe.

A node is taken to fare like those that the search has met with a similar gap to the cutoff: its
bound moves as far, and it has as many children. This is Le Bodic and Nemhauser's abstract model
of branching, with the gains that were seen.
"""

import math
from bisect import bisect
from collections.abc import Callable

from ..search.explorer import Expansion
from .probe import ENDLESS

FEWEST_EXPANSIONS = 8
STEPS = 48
NEIGHBOURS = 24


def size_by_gap(
    expansions: list[Expansion], cutoff: float, widest: float
) -> Callable[[float], float] | None:
    """The expected nodes under an open node, for gaps up to `widest`. None if there is no end."""
    seen = sorted(
        (cutoff - inherited, bound - inherited, children)
        for inherited, bound, children in expansions
        if -math.inf < inherited < cutoff
    )
    if len(seen) < FEWEST_EXPANSIONS or not 0 < widest < math.inf:
        return None
    step, sizes = widest / STEPS, [1.0]

    def size(gap: float) -> float:
        if gap <= 0:
            return 0.0
        below = min(int(gap / step), len(sizes) - 2)
        return sizes[below] + (sizes[below + 1] - sizes[below]) * (gap / step - below)

    for index in range(1, STEPS + 1):
        gap = index * step
        first = max(min(bisect(seen, (gap,)) - NEIGHBOURS // 2, len(seen) - NEIGHBOURS), 0)
        alike = seen[first : first + NEIGHBOURS]
        # A gain of less than a step leads back to this size, so it is solved for.
        sizes.append(0.0)
        known = sum(children * size(gap - gain) for _, gain, children in alike) / len(alike)
        own = sum(children * max(1 - gain / step, 0) for _, gain, children in alike) / len(alike)
        if own >= 1:
            return None
        sizes[-1] = min((1 + known) / (1 - own), ENDLESS)
    return size
