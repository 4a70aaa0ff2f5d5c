"""A kernel is compiled again when, and only when, something that it depends on has changed."""

import sys

import pytest

import pebblpy
from pebblpy.compiled.staleness import Inputs
from tests.support import run

CONFIG = """
import numba
from numba.extending import overload
from pebblpy.compiled import kernel

BUDGET = 1000
SCALE = 2000

@kernel
def scaled(x):
    return x + SCALE

@numba.njit(cache=True)
def plain(x):
    return x + SCALE

def stub(x): ...

@overload(stub)
def _stub(x):
    return lambda x: x + 3000
"""

PROGRAM = """
import numpy as np
import config
from config import plain, scaled, stub
from pebblpy.compiled import kernel

values = np.array([4000, 1])
limit = 5000
PAIR = (6000, 0.5)

def make(held):
    @kernel
    def total(x, extra=7000):
        '''Adds things up.'''
        return {} + held + extra
    return total

total = make(8000)
"""


@pytest.mark.parametrize(
    ("expression", "number"),
    [
        ("config.BUDGET", "1000"),
        ("scaled(x)", "2000"),
        ("config.plain(x)", "2000"),
        ("stub(x)", "3000"),
        ("values[x]", "4000"),
        ("limit", "5000"),
        ("PAIR[0]", "6000"),
        ("x", "7000"),
        ("x", "8000"),
    ],
)
def test_changed_data_or_code_gives_the_new_result(project, expression, number):
    project.write(config=CONFIG, program=PROGRAM.format(expression))
    before = project.load("program").total(0)
    project.edit(number, f"{number} + 1")
    assert project.load("program").total(0) == before + 1


def test_a_jitclass_counts_by_its_code_and_not_by_its_address(project):
    program = """
        from numba.experimental import jitclass
        from pebblpy.compiled import kernel

        @jitclass
        class Item:
            weight: int
            def __init__(self):
                self.weight = 1000

        @kernel
        def weight():
            return Item().weight
    """
    project.write(program=program)
    first, second = (Inputs(project.load("program").weight) for _ in range(2))
    project.edit("1000", "1001")
    assert first.digest == second.digest != Inputs(project.load("program").weight).digest


def test_data_from_a_file_is_noticed_though_no_source_has_changed(project):
    data = project.folder / "values.txt"
    source = PROGRAM.replace("np.array([4000, 1])", f"np.loadtxt({str(data)!r})")
    project.write(config=CONFIG, program=source.format("values[x] + plain(x)"))
    project.edit("SCALE = 2000", f"SCALE = int(open({str(data)!r}).read()[0])")
    for first in (1, 2, 1):
        data.write_text(f"{first} 5")
        assert project.load("program").total(0) == 15000 + 2 * first


def test_comments_docstrings_and_unread_data_cost_no_compilation(project):
    project.write(config=CONFIG, program=PROGRAM.format("scaled(x) + limit"))
    before = project.load("program").total(0)
    project.edit("def make(held):", "# a comment\n\ndef make(held):  # and another")
    project.edit("'''Adds things up.'''", "# no docstring")
    project.edit("BUDGET = 1000", "# BUDGET is not read\nBUDGET = 1")
    total = project.load("program").total
    assert total(0) == before
    assert total.stats.cache_hits


CLOSURES = """
import sys
from pebblpy.compiled import kernel

def make(held):
    @kernel
    def inner(x):
        return x + held
    @kernel
    def outer(x):
        return 10 * inner(x)
    return inner, outer

for held in sys.argv[2:]:
    inner, outer = make(int(held))
    print((inner(0), outer(0))[-1] if sys.argv[1] == "both" else inner(0))
"""


def test_versions_that_other_runs_compiled_are_not_confused(project):
    project.write(closures=CLOSURES)
    command = sys.executable, project.folder / "closures.py"
    assert [run(*command, "inner", held).stdout for held in (1, 2)] == ["1\n", "2\n"]
    assert run(*command, "both", 1, 2).stdout == "10\n20\n"


BUILT_IN = """
import importlib, pkgutil, numba, pebblpy.apps
from pebblpy.compiled.staleness import Inputs

for found in pkgutil.walk_packages(pebblpy.apps.__path__, "pebblpy.apps."):
    if ".services." not in found.name:
        for name, value in vars(importlib.import_module(found.name)).items():
            if numba.extending.is_jitted(value) and value.__module__ == found.name:
                print(found.name, name, Inputs(value).digest)
"""


def test_no_built_in_kernel_depends_on_the_process():
    first, second = (run(sys.executable, "-c", BUILT_IN, env={"PYTHONHASHSEED": n}) for n in "12")
    assert first.returncode == 0 and "expand" in first.stdout, first.stderr
    assert first.stdout.splitlines() == second.stdout.splitlines()


PROBLEM = """
import numba
import numpy as np
from pebblpy.compiled import CompiledProblem, kernel, offer

costs = np.array([5, 7])

@{decorator}
def least():
    return costs.min()

@{decorator}
def step(data, node, search):
    offer(search, least(), node)

class Least(CompiledProblem):
    step, solution_words = staticmethod(step), 1
    def root(self):
        return [0]
    def workspace(self):
        return ()
    def decode(self, value, words):
        return value, None
"""


@pytest.mark.parametrize("decorator", ["kernel", "numba.njit(cache=True)"])
def test_data_that_changes_between_two_searches_of_one_program(project, decorator):
    project.write(program=PROBLEM.format(decorator=decorator))
    program = project.load("program")
    assert pebblpy.solve(program.Least()).value == 5
    program.costs[1] = 3
    assert pebblpy.solve(program.Least()).value == 3
    assert pebblpy.solve(project.load("program").Least()).value == 5
