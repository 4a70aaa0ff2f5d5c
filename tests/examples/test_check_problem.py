"""`check_problem` catches each fault and names the node, and passes problems that have none."""

import math
import re

import networkx as nx
import pytest
import tsp
from knapsack import Knapsack
from knapsack_compiled import CompiledKnapsack
from mip import MixedInteger

import pebblpy
from pebblpy import ProblemError
from pebblpy.apps import knapsack, mma
from pebblpy.apps.anneal.problems.independent_set import IndependentSet
from pebblpy.apps.anneal.problems.unconstrained import MaxCut, sherrington_kirkpatrick
from pebblpy.apps.qubo.exact import exact_problem
from pebblpy.compiled import kernel, push
from pebblpy.testing import check_problem
from tests.support import ROOT, run

from . import faulty

SAMPLES = ROOT / "tests/samples/manual"
NAMES_A_NODE = r"\n  at root(/\d+)*, the node [(\[]\d+, "


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        (faulty.GreedyBound(7), r"the bound \d+ is invalid: the solution"),
        (faulty.HastyPruning(7), "a plain solve ends with the value .* and misses"),
        (faulty.NanBound(7), r"bound\(\) returned nan. It must return a number, and -inf"),
        (faulty.ReturnsOnePair(7), r"solutions\(\) gave 0. Yield \(value, solution\) pairs"),
        (faulty.EditsItsNode(7), r"bound\(\) changed the node in place"),
        (faulty.ReusesAChild(7), r"branch\(\) changed a child in place"),
        (faulty.PacksTooLittle(7), "does not survive packing: .* list of solutions changes"),
        (faulty.UnpacksAList(7), "does not survive packing: .* raises TypeError"),
        (faulty.HoldsAnObject(7), "a value of type object cannot be sent"),
        (faulty.Unseeded(7), "differ between ranks|survive packing"),
        (faulty.Counts(7), "differ between ranks: .* expanded again"),
        (faulty.Remembers(7), "differ between ranks: .* in another process"),
        (faulty.AsksTheRank(7), "differ between ranks: .* on another rank"),
        (faulty.LoopsOverStrings(7), "differ between ranks: .* in another process"),
        (faulty.IgnoresTheStride(7), "differ between ranks: its bound .* share its pieces"),
        (faulty.IdentityByAddress(7), "identity of a solution is unstable"),
        (faulty.IdentityByHash(7), "identity of a solution is unstable"),
        (faulty.Ones(faulty.LOW_BOUND), "the bound 3.5 is invalid: the solution 15"),
        (faulty.Ones(faulty.UNDECLARED_HINT), "does not survive packing"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_fault_is_caught_at_a_node(problem, cause):
    with pytest.raises(ProblemError, match=f"({cause}).*{NAMES_A_NODE}"):
        check_problem(problem, time_limit=math.inf)


def test_the_path_leads_to_the_node_whose_bound_is_invalid():
    with pytest.raises(ProblemError) as raised:
        check_problem(problem := faulty.GreedyBound(7))
    path, shown = re.search(r"\n  at root(.*), the node (.*)", str(raised.value)).groups()
    node = problem.root()
    for number in path.split("/")[1:]:
        node = [*problem.branch(node)][int(number)]
    assert repr(node) == shown
    assert problem.bound(node) < Knapsack(7).bound(node)


@pytest.mark.parametrize("problem", [faulty.GreedyBound(60), faulty.OffByOne(30)])
def test_an_invalid_bound_is_found_in_a_tree_too_large_to_walk(problem):
    with pytest.raises(ProblemError, match="is invalid"):
        check_problem(problem, time_limit=math.inf, node_limit=400)


def test_a_breach_that_a_part_of_the_tree_cannot_settle_is_only_a_warning():
    with pytest.warns(UserWarning, match="unless a solution may lie outside its node"):
        check_problem(faulty.RestartsAtLeaves(30), time_limit=math.inf, node_limit=99, processes=0)


@pytest.mark.parametrize("check", [check_problem, pebblpy.solve])
def test_a_nan_from_a_step_names_the_node(check):
    with pytest.raises(ValueError, match=r"(?s)NaN.*the node \[1, 1\]"):
        check(faulty.Ones(faulty.NAN_BOUND))


def in_python(number):
    return number


@kernel(allocates=False)
def calls_python(data, node, search):
    push(search, in_python(1.0), node)


@pytest.mark.parametrize("check", [check_problem, pebblpy.solve])
def test_a_typing_error_gives_the_line_and_the_remedy(check):
    problem = faulty.Ones(faulty.NONE)
    problem.step = calls_python
    with pytest.raises(ProblemError, match=r"line \d+: push\(search, in_python.*\n.*@kernel"):
        check(problem)


def small_knapsack(items, **settings):
    weights = range(31, 31 + 4 * items, 4)
    instance = knapsack.Instance(30 * items, weights, [w * w % 97 + w for w in weights])
    return knapsack.Knapsack(instance, **settings)


SOUND = {
    "divided": lambda: faulty.Divided(6),
    "loosening bound": lambda: faulty.LooseningBound(6),
    "pruning by the cutoff": lambda: faulty.PrunesByTheCutoff(6),
    "dominance": lambda: faulty.SkipsDominatedPackings(6),
    "local search": lambda: faulty.LooksOutsideItsNode(7),
    "restarts": lambda: faulty.RestartsAtLeaves(6),
    "exchange": lambda: faulty.Learns(6),
    "compiled": lambda: faulty.Ones(faulty.NONE),
    "compiled example": lambda: CompiledKnapsack(6),
    "tsp": lambda: tsp.Salesman(tsp.load(SAMPLES / "cities.tsp").distances[:5, :5]),
    "mip": lambda: MixedInteger(SAMPLES / "model.lp"),
    "mma": lambda: mma.DominanceMMA(mma.random_instance(16, 3, 3, seed=1)),
    "mma of degree 2": lambda: mma.DominanceMMA(mma.random_instance(16, 3, 3, seed=2), 2),
    "published mma": lambda: mma.PublishedMMA(mma.random_instance(16, 3, 3, seed=1)),
    "knapsack": lambda: small_knapsack(7),
    "knapsack without tables": lambda: small_knapsack(7, table_states=0),
    "qubo": lambda: exact_problem(sherrington_kirkpatrick(5, seed=1)),
    "maxcut": lambda: exact_problem(MaxCut(nx.wheel_graph(6))),
    "mis": lambda: exact_problem(IndependentSet(nx.cycle_graph(7))),
}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_problem_passes_in_full(name):
    coverage = check_problem(SOUND[name](), time_limit=math.inf, processes=0)
    assert coverage.whole_tree
    assert coverage.solutions > 1


def test_another_process_agrees_with_a_problem_that_counts_and_prints():
    coverage = check_problem(faulty.KeepsStatistics(5), time_limit=math.inf, processes=1)
    assert coverage.replayed_nodes == coverage.nodes
    assert str(coverage).startswith(f"No fault in the whole tree: {coverage.solutions} solutions")


def test_it_says_when_no_other_process_could_take_part():
    coverage = check_problem(SOUND["mip"](), node_limit=5)
    assert coverage.replayed_nodes == 0
    assert "Another process could not take part: cannot pickle" in str(coverage)


@pytest.mark.parametrize("problem", [faulty.Endless(), faulty.LooksOutsideItsNode(90)])
@pytest.mark.parametrize(("limit", "nodes"), [({"node_limit": 150}, 300), ({"time_limit": 0}, 2)])
def test_a_large_tree_is_checked_in_part(problem, limit, nodes):
    coverage = check_problem(problem, **{"time_limit": math.inf, **limit}, processes=0)
    assert (coverage.nodes, coverage.whole_tree) == (nodes, False)


def test_a_long_bound_sees_the_time_limit_and_may_give_less_for_it():
    assert check_problem(faulty.UsesAllItsTime(), time_limit=0.1, processes=1).nodes == 2


SCRIPT = """
import dataclasses, pebblpy.testing

@dataclasses.dataclass
class Node:
    left: frozenset

class Names(pebblpy.Problem):
    root = lambda self: Node(frozenset("abcde"))
    bound = lambda self, node: 0
    solutions = lambda self, node: [(1, node)]
    branch = lambda self, node: [Node(node.left - {name}) for name in ORDER(node.left)]

for ORDER in sorted, list:
    print(pebblpy.testing.check_problem(Names(), time_limit="1h", node_limit=9, processes=1))
"""


def test_classes_from_a_script_reach_the_other_process():
    finished = run("python", "-c", SCRIPT, env={"PYTHONHASHSEED": "0"})
    assert "at 18 nodes, 18 of them in another process too" in finished.stdout
    assert "Sort a set of strings" in finished.stderr
