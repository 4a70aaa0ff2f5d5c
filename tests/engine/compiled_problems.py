"""A compiled problem that uses hints, many children and many solutions in one step."""

import itertools

import numpy as np

from pebblpy.compiled import CompiledProblem, kernel, offer, push

NEXT, TAKEN, SIZE, HINT = range(4)


@kernel(allocates=False)
def _step(data, node, search):
    gains, most, totals = data
    size, taken = node[SIZE], node[TAKEN]
    # A hint says that totals[size - 1] still holds the parent's total.
    total = 0.0
    for item in range(len(gains)):
        if taken >> item & 1 and (node[HINT] == 0 or item == node[NEXT] - 1):
            total += gains[item]
    totals[size] = total = total + (totals[size - 1] if node[HINT] else 0.0)
    offer(search, total, node[TAKEN:])
    if size == most:
        return
    node[SIZE], node[HINT] = size + 1, 1
    for item in range(node[NEXT], len(gains)):
        node[NEXT], node[TAKEN] = item + 1, taken | 1 << item
        for _ in range(3):  # duplicates, which also overflow the first buffers
            offer(search, total + gains[item], node[TAKEN:])
        hope = 0.0
        for later in range(item + 1, len(gains)):
            hope += max(gains[later], 0.0)
        push(search, total + gains[item] + hope, node)


class Subset(CompiledProblem):
    """The best subset of at most `most` numbers."""

    sense = "maximize"
    step = staticmethod(_step)
    solution_words = 1
    hint_words = 1
    nodes_per_dive = 3

    def __init__(self, size, most, seed):
        self.gains = np.random.default_rng(seed).integers(-8, 9, size) / 4
        self.most = most

    def root(self):
        return np.zeros(4, np.int64)

    def workspace(self):
        return self.gains, self.most, np.zeros(self.most + 1)

    def decode(self, value, words):
        return value, tuple(item for item in range(len(self.gains)) if words[0] >> item & 1)

    def every_solution(self):
        for size in range(self.most + 1):
            for taken in itertools.combinations(range(len(self.gains)), size):
                yield float(self.gains[list(taken)].sum()), taken
