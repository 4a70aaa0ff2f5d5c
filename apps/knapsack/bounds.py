"""Bounds on what flips among the first items can make of a solution, in whole units of value."""

import math

from pebblpy.compiled import Words, kernel

from .core import NO_ITEM, Core
from .nodes import COUNT, ROOM, VALUE, flip
from .scaling import FLOAT_ERROR

HOPELESS = -(2**62)
PLAIN, FEWER, MORE = range(3)

Load = tuple[int, int, int]
"""A solution's unused capacity, value and number of items."""


@kernel(allocates=False, forceinline=True)
def load_of(node: Words) -> Load:
    return node[ROOM], node[VALUE], node[COUNT]


@kernel(allocates=False, forceinline=True)
def flipped(core: Core, load: Load, item: int) -> Load:
    room, value, count = load
    return (
        room - core.flip_weights[item],
        value + core.flip_values[item],
        count + core.flip_counts[item],
    )


@kernel(allocates=False, forceinline=True)
def priced_bound(core: Core, load: Load, free: int, first: int) -> int:
    """The Lagrangian bound, given a flip from `first` on unless that is NO_ITEM.

    With a flip required, this is Dembo and Hammer's test, for all those items at once.
    """
    if load[0] + core.base_weights[free] < 0:
        return HOPELESS
    by_count = max(_gain(core, FEWER, load, free, first), _gain(core, MORE, load, free, first))
    gain = min(_gain(core, PLAIN, load, free, first), by_count, -HOPELESS)
    return load[1] + math.floor(gain) if gain > HOPELESS else HOPELESS


@kernel(allocates=False, forceinline=True)
def _gain(core: Core, relaxation: int, load: Load, free: int, first: int) -> float:
    room, _, count = load
    for_room = core.prices[relaxation, 0] * room
    for_count = core.prices[relaxation, 1] * (core.prices[relaxation, 2] - count)
    gain = for_room + for_count + FLOAT_ERROR * (abs(for_room) + abs(for_count))
    toll = 0.0 if first == NO_ITEM else core.tolls[first, relaxation] * (1 - FLOAT_ERROR)
    return float(gain + core.hopes[free, relaxation] - toll)


@kernel(allocates=False, forceinline=True)
def tabled(core: Core, free: int) -> int:
    """How many of the free items the tables cover."""
    return min(free, len(core.table_starts) - 2)


@kernel(allocates=False)
def tabled_bound(core: Core, load: Load, free: int) -> int:
    """The best value that flips of the first `free` items reach. The tables must cover them."""
    budget = load[0] + core.base_weights[free]
    if budget < 0:
        return HOPELESS
    return int(load[1] - core.base_values[free] + _best_within(core, free, budget))


@kernel(allocates=False)
def complete(core: Core, node: Words, free: int) -> None:
    """Make the flips that reach `tabled_bound`."""
    budget = node[ROOM] + core.base_weights[free]
    for item in range(free - 1, -1, -1):
        take = _best_within(core, item + 1, budget) > _best_within(core, item, budget)
        if take:
            budget -= abs(core.flip_weights[item])
        if take == (core.flip_counts[item] > 0):
            flip(core, node, item)


@kernel(allocates=False, forceinline=True)
def _best_within(core: Core, items: int, budget: int) -> int:
    low = core.table_starts[items]
    span = core.table_starts[items + 1] - low
    while span > 1:
        half = span >> 1
        low += half * (core.table_weights[low + half] <= budget)
        span -= half
    return int(core.table_values[low])
