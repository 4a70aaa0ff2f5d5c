"""A depth-first search on bitsets. A set has at most one vertex of each clique of a cover."""

from typing import NamedTuple

import numpy as np

from pebblpy.compiled import Words, kernel, lowest_bit

from .spins import Integers


class Stack(NamedTuple):
    """A row for each depth."""

    free: Words
    """The vertices that may yet join the set."""
    order: Integers
    """Those that are worth branching on, the last one first."""
    covers: Integers
    """For each of them, the most that a set can weigh once the later ones are gone."""
    left: Integers
    """How many of them are still to be tried. The one in the set is the next."""
    totals: Integers

    @classmethod
    def for_vertices(cls, count: int, everything: Words) -> "Stack":
        free = np.empty((count + 1, len(everything)), np.int64)
        free[0] = everything
        order, covers = np.empty((2, count + 1, count), np.int64)
        left, totals = np.zeros((2, count + 1), np.int64)
        return cls(free, order, covers, left, totals)


@kernel(allocates=False)
def search(
    rows: Words,
    weights: Integers,
    stack: Stack,
    enough: int,
    budget: int,
    best: Integers,
    work: Words,
) -> tuple[int, int, int]:
    """Look for sets that weigh more than `enough`, and list the heaviest in `best`.

    Returns the root's bound, the new `enough`, and the depth at which the budget ran out, or -1.
    """
    free, order, covers, left, totals = stack
    depth, root_bound = 0, _cover(rows, weights, stack, 0, enough, work)[0]
    while depth >= 0 and budget > 0:
        last = left[depth] - 1
        if last < 0 or covers[depth, last] <= enough:
            depth -= 1
            continue
        vertex, left[depth] = order[depth, last], last
        free[depth, vertex >> 6] ^= 1 << (vertex & 63)
        for word in range(rows.shape[1]):
            free[depth + 1, word] = free[depth, word] & ~rows[vertex, word]
        depth += 1
        totals[depth] = totals[depth - 1] + weights[vertex]
        if totals[depth] > enough:
            enough = totals[depth]
            for step in range(len(best)):
                best[step] = order[step, left[step]] if step < depth else -1
        budget -= 1 + _cover(rows, weights, stack, depth, enough, work)[1] * rows.shape[1]
    return root_bound, enough, depth


@kernel(allocates=False, forceinline=True)
def _cover(
    rows: Words, weights: Integers, stack: Stack, depth: int, enough: int, work: Words
) -> tuple[int, int]:
    """Cover the free vertices' weights with greedy cliques. Returns the bound, and the steps."""
    uncovered, joinable, clique, owed = work[0], work[1], work[2], work[3]
    words = rows.shape[1]
    for word in range(words):
        bits = uncovered[word] = stack.free[depth, word]
        while bits:
            vertex = np.uint64(64 * word + lowest_bit(bits))
            owed[vertex] = weights[vertex]
            bits &= bits - 1
    bound, listed, steps = stack.totals[depth], 0, 0
    for first in range(words):
        while uncovered[first]:
            size, share = 0, 2**62
            for word in range(first, words):
                joinable[np.uint64(word)] = uncovered[np.uint64(word)]
            for word in range(first, words):
                bits = joinable[np.uint64(word)]
                while bits:
                    vertex = np.uint64(64 * word + lowest_bit(bits))
                    clique[np.uint64(size)] = vertex
                    size, share = size + 1, min(share, owed[vertex])
                    bits &= rows[vertex, np.uint64(word)]
                    for later in range(word + 1, words):
                        joinable[np.uint64(later)] &= rows[vertex, np.uint64(later)]
            bound, steps = bound + share, steps + size
            for index in range(size):
                member = clique[index]
                owed[np.uint64(member)] -= share
                if owed[np.uint64(member)] == 0:
                    uncovered[np.uint64(member >> 6)] ^= 1 << (member & 63)
                    if bound > enough:
                        stack.order[depth, listed], stack.covers[depth, listed] = member, bound
                        listed += 1
    stack.left[depth] = listed
    return bound, steps
