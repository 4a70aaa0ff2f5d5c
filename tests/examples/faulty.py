"""The tutorial's knapsack with one fault each, and with habits that only look like faults."""

import itertools
import math
import random

import numpy as np
from knapsack import Knapsack

import pebblpy
from pebblpy.compiled import CompiledProblem, kernel, offer, push


class GreedyBound(Knapsack):
    def bound(self, node):
        decided, room, value, _ = node
        for weight, worth in self.items[decided:]:
            if weight <= room:
                room, value = room - weight, value + worth
        return value


class OffByOne(Knapsack):
    def bound(self, node):
        return super().bound(node) - 1


class ReturnsOnePair(Knapsack):
    def solutions(self, node):
        return node[2], node[3]


class HastyPruning(Knapsack):
    def branch(self, node):
        if pebblpy.context().promising(self.bound(node) - 400):
            yield from super().branch(node)


class NanBound(Knapsack):
    def bound(self, node):
        return math.nan if node[0] == 2 else super().bound(node)


class Lists(Knapsack):
    def root(self):
        return list(super().root())

    def branch(self, node):
        return map(list, super().branch(node))


class EditsItsNode(Lists):
    def bound(self, node):
        node[1] -= 1
        return super().bound(node)


class ReusesAChild(Lists):
    def branch(self, node):
        child = []
        for child[:] in super().branch(node):
            yield child


class PacksTooLittle(Knapsack):
    def pack(self, node):
        return node[:3]

    def unpack(self, data):
        return (*data, ())


class UnpacksAList(Knapsack):
    def unpack(self, data):
        return (*data[:3], list(data[3]))

    def solutions(self, node):
        yield node[2], node[3] + ()


class HoldsAnObject(Knapsack):
    def branch(self, node):
        return [(*child[:3], (object(),)) for child in super().branch(node)]


class Reordered(Knapsack):
    def branch(self, node):
        return [*super().branch(node)][:: -1 if self.reverses(node) else 1]


class Unseeded(Reordered):
    def reverses(self, node):
        return random.random() < 0.5


class Counts(Reordered):
    calls = 0

    def reverses(self, node):
        self.calls += 1
        return self.calls % 2


class Remembers(Reordered):
    deepest = 0

    def reverses(self, node):
        self.deepest = max(self.deepest, node[0])
        return self.deepest > node[0]


class AsksTheRank(Reordered):
    def reverses(self, node):
        return pebblpy.context().rank % 2


class LoopsOverStrings(Reordered):
    def reverses(self, node):
        names = {f"{word} {node}" for word in ("take", "leave")}
        return min(names) == next(iter(names))


class IdentityByAddress(Knapsack):
    def identity(self, solution):
        return id(solution)


class IdentityByHash(Knapsack):
    def identity(self, solution):
        return hash(str(solution))


class Divided(Knapsack, pebblpy.DivisibleProblem):
    """Its bound is the value so far, and that of every later item which fits by itself."""

    def pieces(self, node):
        return len(self.items) - node[0]

    def examine(self, node, pieces):
        later = (self.items[node[0] + piece] for piece in pieces)
        return sum(worth for weight, worth in later if weight <= node[1])

    def merge(self, first, second):
        return first + second

    def conclude(self, node, finding):
        return node, finding or 0

    def bound(self, node):
        return node[0][2] + node[1]

    def solutions(self, node):
        return super().solutions(node[0])

    def branch(self, node):
        return super().branch(node[0])


class IgnoresTheStride(Divided):
    def examine(self, node, pieces):
        return super().examine(node, range(pieces.start, pieces.stop))


class LooseningBound(Knapsack):
    def bound(self, node):
        return super().bound(node) + 500 * (node[0] % 3)


class PrunesByTheCutoff(Knapsack):
    def bound(self, node):
        bound = super().bound(node)
        return bound if pebblpy.context().promising(bound) else -math.inf

    def branch(self, node):
        return [child for child in super().branch(node) if self.bound(child) > -math.inf]


class SkipsDominatedPackings(Knapsack):
    def branch(self, node):
        children = list(super().branch(node))
        last = node[0] == len(self.items) - 1
        return children[:1] if last and not pebblpy.context().enumerating else children


class LooksOutsideItsNode(Knapsack):
    def solutions(self, node):
        yield from super().solutions(node)
        yield sum(worth for _, worth in self.items[1:4]), (1, 2, 3)


class RestartsAtLeaves(Knapsack):
    """A leaf's parent gives its packing, and the leaf one that has nothing to do with it."""

    def solutions(self, node):
        if node[0] < len(self.items):
            for _, _, value, taken in self.branch(node):
                yield value, taken
        else:
            taken = random.Random(str(node)).sample(range(len(self.items)), len(self.items) // 3)
            if sum(self.items[item][0] for item in taken) <= self.capacity:
                yield sum(self.items[item][1] for item in taken), tuple(sorted(taken))

    def branch(self, node):
        return [*super().branch(node)][::-1]


class KeepsStatistics(Knapsack):
    calls = 0

    def bound(self, node):
        self.calls += 1
        print("bounding", node)
        return super().bound(node)


class Learns(Counts):
    def exchange(self, received):
        return self.calls


class UsesAllItsTime(Knapsack):
    def bound(self, node):
        rounds = 1
        while pebblpy.context().seconds_left:
            rounds += 1
        return super().bound(node) + 1 / rounds


class Endless(Knapsack):
    def branch(self, node):
        return itertools.repeat(node, 2)


NONE, LOW_BOUND, NAN_BOUND, UNDECLARED_HINT = range(4)


@kernel(allocates=False)
def _step(data, node, search):
    """Every word of four bits is a solution, worth its number of ones."""
    fault, ones = data
    length, bits = node[0], node[1]
    if fault != UNDECLARED_HINT or length == 0:
        ones[length] = (bits & 1) + (bits >> 1 & 1) + (bits >> 2 & 1) + (bits >> 3 & 1)
    else:
        ones[length] = ones[length - 1] + (bits & 1)
    if length == 4:
        offer(search, ones[4], node[1:])
        return
    for bit in range(2):
        node[0], node[1] = length + 1, 2 * bits + bit
        bound = 3.5 if fault == LOW_BOUND else 4.0
        push(search, np.nan if fault == NAN_BOUND and length == 1 else bound, node)


class Ones(CompiledProblem):
    sense = "maximize"
    step = staticmethod(_step)
    solution_words = 1

    def __init__(self, fault):
        self.fault = fault

    def root(self):
        return np.zeros(2, np.int64)

    def workspace(self):
        return self.fault, np.zeros(5)

    def decode(self, value, words):
        return value, int(words[0])
