"""A simulation gives each rank a problem of its own, as MPI does."""

import json

import pytest

import pebblpy
from tests.support import pebblpy as command

PROGRAM = """
import threading
import pebblpy
from memory import SEEN

class Remembering(pebblpy.DivisibleProblem):
    '''It skips the nodes that it has seen. In ramp-up every rank sees the same ones.'''

    by_class, by_module = set(), SEEN

    def __init__(self, where="by_instance"):
        self.where, self.by_instance, self.handle = where, set(), threading.Lock()

    def root(self):
        return ()

    def pieces(self, node):
        return 4

    def examine(self, node, pieces):
        return 0

    def conclude(self, node, finding):
        return node

    def bound(self, node):
        seen = getattr(self, self.where)
        bound = float("inf") if node in seen else 0
        seen.add(node)
        return bound

    def solutions(self, node):
        return [(1 + sum(node), node)] * (len(node) == 5)

    def branch(self, node):
        return [(*node, bit) for bit in (1, 0)] * (len(node) < 5)
"""


@pytest.fixture(autouse=True)
def files(project):
    project.write(program=PROGRAM, memory="SEEN = set()")


@pytest.mark.parametrize("where", ["by_instance", "by_class"])
def test_ranks_do_not_see_what_the_others_remember(project, where):
    problem = project.load("program").Remembering(where)
    result = pebblpy.simulate(problem, pebblpy.Machine(4, node_seconds=0.01))
    assert (result.status, result.value) == ("optimal", 1)


@pytest.mark.parametrize("where", ["by_instance", "by_module"])
def test_the_timing_run_leaves_no_trace(project, where):
    kind = f"{project.folder}/program.py:Remembering"
    result = json.loads(command("simulate", kind, where, "--ranks", 3, "--json").stdout)
    assert (result["status"], result["value"]) == ("optimal", 1)
