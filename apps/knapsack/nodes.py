"""A node's words: a solution, which may be overweight, and the flips that remain open to it."""

import numpy as np

from pebblpy.compiled import Words, kernel

from .core import NO_ITEM, Core

ROOM, VALUE, COUNT = range(3)
FREE = 3
"""Only the items before this one may still be flipped."""
FIRST = 4
"""Some free item from this one on must be flipped. With NO_ITEM, none has to be."""
OWED = 5
"""An item that dominance says to flip, or NO_ITEM."""
TAKEN = 6
"""From here on, one bit for each item in the solution."""


def base_node(core: Core, capacity: int) -> Words:
    """The base solution, with every item free."""
    in_base = core.flip_counts < 0
    room, value = capacity - core.base_weights[-1], core.base_values[-1]
    bits = np.packbits(np.pad(in_base, (0, 64 - len(in_base) % 64)), bitorder="little")
    return np.append([room, value, in_base.sum(), len(in_base), NO_ITEM, NO_ITEM], bits.view("<i8"))


def taken_items(bits: Words) -> Words:
    return np.flatnonzero(np.unpackbits(bits.astype("<i8").view(np.uint8), bitorder="little"))


@kernel(allocates=False, forceinline=True)
def flip(core: Core, node: Words, item: int) -> None:
    """Flip an item that is as in the base solution."""
    node[ROOM] -= core.flip_weights[item]
    node[VALUE] += core.flip_values[item]
    node[COUNT] += core.flip_counts[item]
    node[TAKEN + (item >> 6)] ^= np.int64(1) << (item & 63)


@kernel(allocates=False)
def fits(core: Core, node: Words) -> bool:
    """Whether the solution is within the capacity, to the last digit of the weights."""
    if node[ROOM] < 0 or core.fine_bits == 0 or node[ROOM] >= node[COUNT]:
        return bool(node[ROOM] >= 0)
    fine_room = (node[ROOM] << core.fine_bits) + core.fine_capacity
    for item in range(len(core.fine_weights)):
        fine_room -= core.fine_weights[item] * (node[TAKEN + (item >> 6)] >> (item & 63) & 1)
    return bool(fine_room >= 0)
