"""What makes a problem another one, for a checkpoint and for the other ranks."""

import pickle
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import pebblpy
from pebblpy.apps import knapsack
from pebblpy.fingerprint.problem import Fingerprint
from tests.engine.problems import Endless
from tests.support import run

HELPERS = """
import functools

BUDGET = 11
SHIFT = 12

def shifted(x):
    return x + SHIFT

@functools.cache
def remembered(x):
    return x + 13

class Rate:
    FACTOR = 14
    def of(self, x):
        return x * self.FACTOR + 15

def adding(amount):
    def decorate(function):
        @functools.wraps(function)
        def wrapper(*arguments):
            return function(*arguments) + amount
        return wrapper
    return decorate
"""

PROGRAM = """
import pebblpy
import helpers
from helpers import Rate, adding, remembered, shifted

class Limits:
    MOST = 21

class Base(pebblpy.Problem):
    def cost(self, node):
        return 22

class Counting(Base):
    order = "depth"
    releases_gil = False
    tolerance = 0.5
    PENALTY = 23

    def __init__(self):
        self.calls, self.rate, self.weigh = 0, Rate(), lambda x: 24 * x

    def root(self):
        return 0

    def bound(self, node):
        '''Never prunes.'''
        self.calls += 1
        return -10**9

    @adding(25)
    def cost(self, node, extra=26):
        from late import LATE
        parts = helpers.BUDGET, shifted(node), remembered(node), self.rate.of(node), LATE
        return sum(parts) + super().cost(node) + Limits.MOST + self.PENALTY + extra + 27

    def solutions(self, node):
        yield self.cost(node) + self.weigh(node), node

    def branch(self, node):
        return [node + 1] * (node < 9)
"""

DECLARING = "    def fingerprint(self):\n        return 'the data'\n\n    def root(self):"


@pytest.fixture
def resume(project):
    """Each call goes on for three nodes, as a new run of the program would."""
    project.write(helpers=HELPERS, program=PROGRAM, late="LATE = 31")

    def resume(problem=None, **options):
        problem = problem or project.load("program").Counting()
        return pebblpy.solve(problem, checkpoint=project.folder / "saved", node_limit=3, **options)

    return resume


@pytest.mark.parametrize("number", [11, 12, 13, 14, 15, 21, 22, 23, 24, 25, 26, 27, 31])
def test_a_number_changed_anywhere_is_refused_unless_forced(project, resume, number):
    resume()
    project.edit(str(number), "99")
    with pytest.raises(pebblpy.InputError, match=r"another instance.*--force-resume"):
        resume()
    assert resume(force_resume=True).resumed_nodes == 3
    assert resume().resumed_nodes == 6


@pytest.mark.parametrize("number", [11, 12, 13, 21, 22, 23, 25, 26, 27, 31])
def test_a_declared_fingerprint_does_not_hide_code_or_constants(project, resume, number):
    project.edit("    def root(self):", DECLARING)
    resume()
    project.edit(str(number), "99")
    with pytest.raises(pebblpy.InputError, match="another instance"):
        resume()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"depth"', '"best"'),
        ("releases_gil = False", "releases_gil = True"),
        ("tolerance = 0.5", "tolerance = 0.75"),
        ("'''Never prunes.'''", "# a comment\n"),
        ("def shifted(x):", "# a comment\nUNUSED = 1\ndef shifted(x):\n    'A docstring.'"),
    ],
)
def test_what_cannot_change_the_answer_resumes(project, resume, old, new):
    resume()
    project.edit(old, new)
    assert resume().resumed_nodes == 3


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("tolerance = 0.5", "tolerance = 0.1", "larger tolerance"),
        ("tolerance = 0.5", "tolerance = 0.5; node_format = 2", "another node format"),
        ("'the data'", "'other data'", "its data differs"),
    ],
)
def test_some_changes_cannot_be_forced(project, resume, old, new, message):
    project.edit("    def root(self):", DECLARING)
    resume()
    project.edit(old, new)
    with pytest.raises(pebblpy.InputError, match=message):
        resume(force_resume=True)


def test_the_refusal_of_a_counter_says_how_to_resume(project, resume):
    resume(problem := project.load("program").Counting())
    with pytest.raises(pebblpy.InputError, match=r"calls differs.*force_resume.*fingerprint\(\)"):
        resume(problem)
    assert resume(problem, force_resume=True).resumed_nodes == 3


@pytest.mark.parametrize("reading", ["int(open(FILE).readline())", "int(FILE.read_text())"])
def test_a_file_that_is_read_during_the_search_counts(project, resume, reading):
    (data := project.folder / "data.txt").write_text("1")
    project.edit("BUDGET = 11", f"import pathlib\nBUDGET, FILE = 11, pathlib.Path({str(data)!r})")
    project.edit("x + 13", f"x + {reading}")
    resume()
    assert resume().resumed_nodes == 3
    data.write_text("2")
    with pytest.raises(pebblpy.InputError, match=r"its file .*data.txt differs"):
        resume()


def test_a_lock_in_another_module_is_no_obstacle(project, resume):
    project.edit("BUDGET = 11", "import threading\nBUDGET, LOCK = 11, threading.Lock()")
    project.edit("return x + SHIFT", "with LOCK:\n        return x + SHIFT")
    resume()
    assert resume().resumed_nodes == 3


def test_a_saved_solution_is_checked_again(tmp_path):
    class Checking(Endless):
        error = 0

        def checked_solution(self, value, solution):
            return value + self.error, solution

    pebblpy.solve(Checking(), checkpoint=tmp_path, node_limit=3)
    Checking.error = 1
    with pytest.raises(pebblpy.InputError, match=r"a solution in it .* was saved as"):
        pebblpy.solve(Checking(), checkpoint=tmp_path, force_resume=True)


class Holding(Endless):
    def __init__(self, held):
        self.held = held

    def root(self):
        return 0, 0 * bool(self.held is None)


class Link:
    def __init__(self, value, other=None):
        self.value, self.other = value, other or self


def cyclic_list(value):
    items = [value]
    items.append(items)
    return items


@pytest.mark.parametrize(
    "make",
    [
        int,
        str,
        lambda n: 10**40 + n,
        lambda n: {"a": 0, "b": 0} if n == 1 else {"b": 0, "a": 0},
        lambda n: np.arange(6).reshape(2, 3).T[:, n - 1],
        lambda n: np.array([n, "a"], object),
        lambda n: pd.DataFrame({"x": [1.5, n], "name": ["a", "b"]}),
        lambda n: nx.path_graph([0, n, 3]),
        lambda n: Link(0, Link(n)),
        lambda n: {"a": n}.get,
        cyclic_list,
    ],
)
def test_ranks_agree_on_a_copy_and_on_nothing_else(make):
    first, second = (Holding(make(n)) for n in (1, 2))
    digests = Fingerprint(first).for_ranks(0)
    assert Fingerprint(pickle.loads(pickle.dumps(first))).for_ranks(1) == digests
    assert Fingerprint(second).for_ranks(1)["held"] != digests["held"]


def test_a_graph_is_the_same_after_it_has_been_looked_at():
    digests = Fingerprint(problem := Holding(graph := nx.path_graph(4))).for_checkpoint()
    assert graph.degree[1] == len(graph.adj[1]) == len(graph.edges) - 1
    assert Fingerprint(problem).for_checkpoint() == digests


def test_ranks_may_differ_in_counters_generators_and_their_own_numbers(project, resume):
    project.edit("return -10**9", "return -10**9 - self.rng.random() * self.rank")
    problems = [project.load("program").Counting() for _ in range(2)]
    for rank, problem in enumerate(problems):
        problem.calls, problem.rank, problem.rng = 5 * rank, rank, np.random.default_rng(rank)
    assert Fingerprint(problems[0]).for_ranks(0) == Fingerprint(problems[1]).for_ranks(1)


NOISY = """
import argparse, logging, time
import pebblpy

args = argparse.Namespace(capacity=41, time_limit=42)
log, START, VERBOSE = logging.getLogger("43"), time.time(), 44

def tell(text, times=[45]):
    if not VERBOSE:
        return
    elapsed = time.time() - START
    log.debug("%s %s", elapsed, text)

class Noisy(pebblpy.Problem):
    def __init__(self):
        self.verbose, self.calls, self.label, self.limit = 46, 47, "48", 49

    def root(self):
        return 0

    def bound(self, node):
        self.calls += 1
        if self.verbose and self.calls % 100 == 0:
            print(self.label, self.calls)
        tell(node)
        USE
        return args.capacity

    solutions = branch = lambda self, node: ()

    def report(self):
        return self.limit + 50
"""


def fingerprints(project, number, use="pass"):
    """Of the program, and of a later run in which the number is another."""
    project.write(noisy=NOISY.replace("USE", use))
    first = Fingerprint(project.load("noisy").Noisy())
    project.edit(str(number), "99")
    return first, Fingerprint(project.load("noisy").Noisy())


@pytest.mark.parametrize("number", [42, 43, 44, 46, 47, 48, 50])
def test_what_a_search_only_prints_or_never_reaches_may_differ(project, number):
    first, second = fingerprints(project, number)
    assert first.for_ranks(0) == second.for_ranks(1)
    assert first.for_checkpoint() == second.for_checkpoint()


@pytest.mark.parametrize(
    ("number", "use"),
    [
        (41, "pass"),
        (45, "pass"),
        (50, "self.report()"),
        (50, "getattr(self, node)()"),
        (49, "print(self.report())"),
        (49, "print(self.limit); node.add(self.limit)"),
        (49, "if node.solve(self.limit): print('solved')"),
        (49, "status = node.solve(self.limit); print(status)"),
        (49, "node.set(self.limit, self.time)"),
        (49, "if self.limit: print('none'); return 0"),
        (49, "if self.limit: return"),
        (49, "node, x = self.limit, 0; print(x); node.add()"),
        (49, "x = self.limit; print(x); node.add(x)"),
        (49, "node.add(self.limit, 1 if node else 1)"),
        (49, "yield len(self.limit)"),
        (49, "assert self.limit"),
        (49, "while self.limit: print(node.pop())"),
        (49, "for x in self.limit: node.add(x)"),
        (49, "print(node := self.limit); node.add()"),
    ],
)
def test_any_other_use_counts(project, number, use):
    first, second = fingerprints(project, number, use)
    assert first.for_ranks(0) != second.for_ranks(1)
    assert first.for_checkpoint() != second.for_checkpoint()


def test_what_a_search_stores_in_an_empty_container_does_not_count(project, resume):
    project.edit("BUDGET = 11", "BUDGET = 11; SEEN = {}")
    project.edit("self.calls += 1", "helpers.SEEN[node] = 1")
    problem = project.load("program").Counting()
    assert [resume(problem).resumed_nodes for _ in range(3)] == [0, 3, 6]
    sys.modules["helpers"].SEEN["by hand"] = 1
    with pytest.raises(pebblpy.InputError, match="SEEN differs"):
        resume(problem)
    assert resume().resumed_nodes == 9


def test_a_handle_that_cannot_be_compared_needs_the_users_word(resume):
    problem = Holding(held=(each for each in ()))
    with pytest.raises(pebblpy.InputError, match=r"cannot tell.*held.*--force-resume"):
        resume(problem)
    assert [resume(problem, force_resume=True).resumed_nodes for _ in range(2)] == [0, 3]


def test_an_environment_variable_that_a_method_reads_counts(project, resume, monkeypatch):
    project.edit("return -10**9", "import os; return -int(os.environ['FLOOR'])")
    monkeypatch.setenv("FLOOR", "1000")
    resume()
    monkeypatch.setenv("UNREAD", "1")
    assert resume().resumed_nodes == 3
    monkeypatch.setenv("FLOOR", "2000")
    with pytest.raises(pebblpy.InputError, match="environment variable FLOOR differs"):
        resume()


def test_a_cyclic_value_has_one_digest_whatever_else_the_problem_holds():
    first, second = Holding(Link(1)), Holding(Link(1))
    second.another = Link(2)
    assert Fingerprint(first).for_ranks(0) == Fingerprint(second).for_ranks(1)


def test_the_padding_of_a_record_array_does_not_count():
    record = np.dtype([("flag", "i1"), ("weight", "i8")], align=True)
    arrays = [np.full(16, byte, "u1").view(record) for byte in (0, 1)]
    for array in arrays:
        array["flag"], array["weight"] = 1, 2
    first, second = (Fingerprint(Holding(array)).for_checkpoint() for array in arrays)
    assert first == second


def test_a_subclass_of_a_built_in_problem_adds_its_own_data():
    class Bonus(knapsack.Knapsack):
        def decode(self, value, words):
            return value + self.bonus + sum(extras), words

    def digests(bonus):
        problem = Bonus(knapsack.Instance(3, [2, 3], [3, 4]))
        problem.bonus = bonus
        return Fingerprint(problem).for_checkpoint(), Fingerprint(problem).for_ranks(0)

    extras = [0]
    first, with_bonus = digests(0), digests(1)
    extras[0] = 1
    for other in with_bonus, digests(0):
        assert first[0] != other[0]
        assert first[1] != other[1]


UNORDERED = """
import dataclasses, enum, typing
import pebblpy
from pebblpy.fingerprint.problem import Fingerprint

@dataclasses.dataclass(frozen=True)
class Edge:
    ends: frozenset

class Node(typing.NamedTuple):
    depth: int = 0

class Side(enum.Enum):
    LEFT = "l"

class Unordered(pebblpy.Problem):
    edges = {Edge(frozenset(pair)) for pair in ("ab", "bc", "cd", "de")}
    root = lambda self: Node()
    bound = lambda self, node: node in {"x", "y", "z", Side.LEFT} or node in {"u", "v", "w"}
    solutions = branch = lambda self, node: [edge for edge in self.edges]

print(Fingerprint(Unordered()).for_checkpoint())
"""


def test_digests_depend_neither_on_the_process_nor_on_the_name_of_the_module(project):
    project.write(unordered=UNORDERED)
    commands = {"1": ["unordered.py"], "2": ["-c", "import unordered"]}
    first, second = (
        run(sys.executable, *words, cwd=project.folder, env={"PYTHONHASHSEED": seed})
        for seed, words in commands.items()
    )
    assert "edges" in first.stdout, first.stderr
    assert first.stdout == second.stdout
