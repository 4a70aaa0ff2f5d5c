"""A problem for the command line that a test can hold in mid-search."""

import itertools
import time
from pathlib import Path

import pebblpy

KIND = f"{__file__}:Subsets"
GAINS = [(7 * item * item + 3) % 23 - 8 for item in range(14)]
OPTIMUM = max(map(sum, itertools.combinations(GAINS, 5)))


class Subsets(pebblpy.Problem):
    """The best five of the gains, with no pruning. It crawls while the file `brake` exists."""

    sense = "maximize"

    def __init__(self, brake: str = "no brake"):
        self.brake = brake

    def root(self):
        return ()

    def bound(self, taken):
        if len(taken) > 3 and Path(self.brake).exists():
            Path(f"{self.brake}.felt").touch()
            time.sleep(0.1)
        return 100

    def solutions(self, taken):
        if len(taken) == 5:
            yield sum(GAINS[item] for item in taken), taken

    def branch(self, taken):
        first = taken[-1] + 1 if taken else 0
        return [(*taken, item) for item in range(first, len(GAINS)) if len(taken) < 5]
