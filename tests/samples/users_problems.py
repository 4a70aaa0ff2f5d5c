"""Users' problems of which checkpoints are kept here. Any edit makes them other problems."""

from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

import pebblpy
from pebblpy.compiled import CompiledProblem, kernel, offer, popcount, push

SIZE = 9
costs = np.array([7, -3, 5, -8, 2, -1, 4, -6, 9])


class Choice(NamedTuple):
    decided: int
    taken: tuple


def cost_of(taken):
    return int(sum(costs[item] for item in taken))


class Choosing(pebblpy.Problem):
    order = "depth"
    tolerance = 0.5

    def __init__(self):
        self.source, self.names = PurePosixPath("costs.txt"), {"b": 1, "a": {2.0, 3}}

    def root(self):
        return Choice(0, ())

    def bound(self, node):
        return cost_of(node.taken) + int(costs[node.decided :].clip(max=0).sum())

    def solutions(self, node):
        yield cost_of(node.taken), node.taken

    def branch(self, node):
        decided, taken = node
        children = Choice(decided + 1, taken), Choice(decided + 1, (*taken, decided))
        return children if decided < SIZE else ()


@kernel(allocates=False)
def choose(data, node, search):
    item = node[2]
    offer(search, node[1] + data[0] * popcount(node[0]), node)
    if item < SIZE:
        node[2] += 1
        push(search, node[1] - 18, node)
        node[0] |= 1 << item
        node[1] += costs[item]
        push(search, node[1] - 18, node)


class CompiledChoosing(CompiledProblem):
    step = staticmethod(choose)
    solution_words = 1

    def root(self):
        return np.zeros(3, np.int64)

    def workspace(self):
        return (1,)

    def decode(self, value, words):
        return int(value), int(words[0])
