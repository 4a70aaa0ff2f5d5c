"""Brute force for a few spins, which no range of coefficients can slow down.

A *block* is the states that share the values of all but the first spins.
"""

from functools import cache

import numpy as np

from pebblpy.compiled import kernel

from ...anneal.core.model import Spins
from .spins import Integers, SpinGraph, signs
from .visit import Visit

MOST_SPINS = 24
SPINS_PER_BLOCK = 12
MOST_BLOCKS = 8
"""An enumeration that wants states from more blocks goes on branching."""
MOST_BLURRED = 16
"""More states that rounding cannot tell apart take longer to score than to round anew."""


def list_states(visit: Visit) -> None:
    graph: SpinGraph = visit.graph
    if graph.size > MOST_SPINS:
        return
    low = min(graph.size, SPINS_PER_BLOCK)
    lows = _states(graph.size, 0, low)[: 2 ** (low - 1)]  # the others are mirror images
    highs = _states(graph.size, low, graph.size)
    fields = (graph.couplings @ highs.T)[:low].T.copy()
    least = graph.costs(highs) - graph.constant
    _add_least_of_block(graph.costs(lows), fields, np.empty(len(lows), np.int64), least)

    visit.raise_bound(int(least.min()))
    for count, block in enumerate(np.argsort(least, kind="stable")):
        if least[block] >= visit.cutoff:
            break
        states = lows + highs[block]
        if count == MOST_BLOCKS or (visit.error and _are_blurred(visit, states)):
            return
        visit.offer(states)
    visit.close()


def _are_blurred(visit: Visit, states: Spins) -> bool:
    """Whether many wanted states tie but for rounding. One of them is then offered."""
    costs = visit.graph.costs(states)
    blurred = np.flatnonzero(costs < min(visit.cutoff, costs.min() + 2 * visit.error))
    if many := len(blurred) > MOST_BLURRED:
        visit.offer(states[blurred[:1]])
    return many


@cache
def _states(size: int, first: int, end: int) -> Spins:
    """All values of a range of spins, in the order of binary numbers. The other spins are 0."""
    states = np.zeros((2 ** (end - first), size), np.int8)
    states[:, first:end] = signs(np.arange(len(states))[:, None] >> np.arange(end - first))
    return states


@kernel(allocates=False)
def _add_least_of_block(own: Integers, fields: Integers, pulls: Integers, least: Integers) -> None:
    """`own` is the first spins' costs among themselves, and `fields` each block's pull on them."""
    for block in range(len(fields)):
        pulls[0] = 0
        for field in fields[block]:
            pulls[0] += field
        for spin in range(fields.shape[1] - 1):
            flipped, change = pulls[1 << spin :], 2 * fields[block, spin]
            for state in range(1 << spin):
                flipped[state] = pulls[state] - change
        lowest = own[0] + pulls[0]
        for state in range(len(own)):
            lowest = min(lowest, own[state] + pulls[state])
        least[block] += lowest
