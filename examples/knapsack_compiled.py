"""The knapsack of knapsack.py, with the same bound and branching, as a numba kernel."""

import numpy as np
from knapsack import Knapsack

from pebblpy.compiled import CompiledProblem, kernel, offer, promising, push

ITEM, ROOM, VALUE, TAKEN = range(4)  # a node's words; from TAKEN on, one bit for each item


@kernel(allocates=False)
def bound(items, item, room, value):
    for later in range(item, len(items)):
        weight, worth = items[later, 0], items[later, 1]
        if weight > room:
            return value + worth * room // weight
        room, value = room - weight, value + worth
    return value


@kernel(allocates=False)
def expand(data, node, search):
    (items,) = data
    item, room, value = node[ITEM], node[ROOM], node[VALUE]
    at_most = bound(items, item, room, value)
    offer(search, value, node[TAKEN:])
    if item == len(items) or not promising(search, at_most):
        return
    node[ITEM] += 1
    push(search, at_most, node)
    if items[item, 0] <= room:
        node[ROOM] -= items[item, 0]
        node[VALUE] += items[item, 1]
        node[TAKEN + item // 64] |= 1 << item % 64
        push(search, at_most, node)  # the last child is searched first


class CompiledKnapsack(CompiledProblem):
    sense = "maximize"
    step = staticmethod(expand)

    def __init__(self, size: int = 30, seed: int = 0):
        plain = Knapsack(size, seed)
        self.items, self.capacity = np.array(plain.items), plain.capacity
        self.solution_words = size // 64 + 1

    def root(self):
        return np.array([0, self.capacity, 0] + [0] * self.solution_words)

    def workspace(self):
        return (self.items,)

    def decode(self, value, words):
        taken = [item for item in range(len(self.items)) if words[item // 64] >> item % 64 & 1]
        return int(value), tuple(taken)
