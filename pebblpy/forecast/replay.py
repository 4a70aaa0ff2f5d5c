"""Sizes subtrees without expanding a node, for searches whose nodes are too slow to probe.

A node is taken to fare like those that the search has met at a similar depth and with a similar
gap to the cutoff: its bound moves as far, and it has as many children. This is Le Bodic and
Nemhauser's abstract model of branching, with the gains that were seen.
"""

import heapq
import math
from bisect import bisect
from collections import defaultdict
from statistics import fmean

from ..search.explorer import Expansion
from .probe import ENDLESS
from .sampling import Pick

FEWEST_PARENTS, MOST_STALLED, MOST_CHILDREN = 2, 0.25, 3
STEPS = 32
"""Gaps are rounded to so many steps."""
NEAREST_BY_DEPTH, NEAREST_BY_GAP = 24, 8
MOST_UNSEEN_LEVELS = 100
LEAST_GAIN = 0.5
"""Of the mean. A bound that stood still tends to make up for it, and would multiply for ever."""


def replayed_nodes(
    picks: list[Pick], expansions: list[Expansion], cutoff: float, despite_stalls: bool
) -> float:
    """The expected nodes under the picks. It is infinite if too little is known."""
    seen = [each for each in expansions if each.inherited_bound > -math.inf]
    if not (picks := [pick for pick in picks if pick.bound < cutoff]):
        return 0.0
    step = (cutoff - min(pick.bound for pick in picks)) / STEPS
    if not 0 < step < math.inf or not _model_fits(seen, cutoff, despite_stalls):
        return math.inf
    levels: dict[int, list[float]] = defaultdict(lambda: [0.0] * (STEPS + 2))
    for pick in picks:
        _add(levels[pick.depth], (cutoff - pick.bound) / step, pick.weight)
    total, deepest = 0.0, max(levels)
    narrowest = max(min(cutoff - each.inherited_bound for each in seen) / step, 1e-9)
    least_gain = LEAST_GAIN * fmean(e.bound - e.inherited_bound for e in seen if e.children > 1)
    while levels:
        depth = min(levels)
        if depth > deepest + MOST_UNSEEN_LEVELS or total > ENDLESS:
            return math.inf
        near = heapq.nsmallest(NEAREST_BY_DEPTH, seen, key=lambda each: abs(each.depth - depth))
        fates = sorted(
            ((cutoff - inherited) / step, max(bound - inherited, least_gain) / step, children)
            for inherited, _, bound, children in near
        )
        total += sum(counts := levels.pop(depth))
        for gap, count in enumerate(counts):
            alike = _nearest(fates, gap) if count > 1e-4 * total else []
            # Bounds tend to work harder near the cutoff, so below all the gaps that were seen,
            # the chance of children is taken to fall with the gap.
            branching = count * min(gap / narrowest, 1)
            for _, gain, children in alike:
                if children and gain < gap:
                    _add(levels[depth + 1], gap - gain, branching * children / len(alike))
    return total


def _model_fits(seen: list[Expansion], cutoff: float, despite_stalls: bool) -> bool:
    """It is far off where bounds often stand still, or a node has many, unequal children."""
    parents = [each for each in seen if each.children > 1]
    if len(parents) < FEWEST_PARENTS:
        return False
    stalled = (b - inherited < (cutoff - inherited) / STEPS / 2 for inherited, _, b, _ in parents)
    children = fmean(each.children for each in parents)
    return (despite_stalls or fmean(stalled) <= MOST_STALLED) and children <= MOST_CHILDREN


def _add(counts: list[float], gap: float, nodes: float) -> None:
    """Share the nodes between the two steps beside their gap."""
    below = int(gap)
    counts[below] += nodes * (below + 1 - gap)
    counts[below + 1] += nodes * (gap - below)


def _nearest(fates: list[tuple[float, float, int]], gap: int) -> list[tuple[float, float, int]]:
    first = min(bisect(fates, (gap,)) - NEAREST_BY_GAP // 2, len(fates) - NEAREST_BY_GAP)
    return fates[max(first, 0) :][:NEAREST_BY_GAP]
