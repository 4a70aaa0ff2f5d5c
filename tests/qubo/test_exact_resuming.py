"""Solutions and checkpoints that come from outside an exact search."""

import shutil
from pathlib import Path

import dimod
import networkx as nx
import numpy as np
import pytest

import pebblpy
from pebblpy import InputError
from pebblpy.apps.anneal import IndependentSet, MaxCut, Qubo
from pebblpy.apps.qubo.exact import exact_problem

SAMPLES = Path(__file__).parents[1] / "samples" / "exact-checkpoint-1"
PATH = nx.path_graph("abc")
BQM = dimod.BQM({"a": 1, "b": -2}, {"ab": 0.5}, 3, "BINARY")


def sampled(name):
    """The formulations of the samples, each of which stopped after two nodes of ``best=30``."""
    graph = nx.circulant_graph(28, [1, 3, 7, 12])
    weights = {(u, v): (u * u + 5 * v) % 19 - 9 for u, v in graph.edges}
    nx.set_edge_attributes(graph, weights, "weight")
    if name == "maxcut":
        return MaxCut(graph)
    if name == "mis":
        return IndependentSet(graph, [(v * v % 13 + 1) / 10 for v in graph])
    if name == "mis-huge":
        return IndependentSet(graph, [v * v % 13 + 1 if v else -1e18 for v in graph])
    biases = {edge: weight / 10 for edge, weight in weights.items()}
    return Qubo(dimod.BQM({v: v % 3 / 10 for v in graph}, biases, 0.7, "SPIN"))


@pytest.mark.parametrize("name", ["qubo", "maxcut", "mis"])
def test_a_checkpoint_of_format_1_resumes(name, tmp_path):
    problem = exact_problem(sampled(name), None)
    folder = shutil.copytree(SAMPLES / name, tmp_path / "copy")
    resumed = pebblpy.solve(problem, best=30, checkpoint=folder)
    assert resumed.status == "optimal"
    assert 0 < resumed.resumed_nodes < resumed.nodes
    fresh = pebblpy.solve(problem, best=30)
    assert [v for v, _ in resumed.solutions] == pytest.approx([v for v, _ in fresh.solutions])


def test_a_checkpoint_of_format_1_whose_rounding_hid_the_weights_is_refused(tmp_path):
    folder = shutil.copytree(SAMPLES / "mis-huge", tmp_path / "copy")
    with pytest.raises(InputError, match="instance"):
        pebblpy.solve(exact_problem(sampled("mis-huge"), None), best=30, checkpoint=folder)


def looped(node):
    graph = nx.empty_graph("abc")
    graph.add_edge(node, node)
    return graph


def changed(**changes):
    given = {"linear": BQM.linear, "quadratic": BQM.quadratic, "offset": 3, "vartype": "BINARY"}
    return Qubo(dimod.BQM(*(given | changes).values()))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (IndependentSet(PATH), IndependentSet(nx.path_graph("acb"))),
        (MaxCut(PATH), MaxCut(nx.path_graph("acb"))),
        (IndependentSet(looped("a")), IndependentSet(looped("b"))),
        (IndependentSet(PATH, [1e18, 1, 2]), IndependentSet(PATH, [1e18, 2, 1])),
        (IndependentSet(PATH, [2**70, 1, 2]), IndependentSet(PATH, [2**70 + 1, 1, 2])),
        (Qubo(BQM), changed(linear={"b": 1, "a": -2})),
        (Qubo(BQM), changed(offset=3.5)),
        (Qubo(BQM), Qubo(BQM.change_vartype("SPIN", inplace=False))),
    ],
)
def test_a_checkpoint_of_another_instance_is_refused(first, second, tmp_path):
    result = pebblpy.solve(exact_problem(first), checkpoint=tmp_path)
    assert pebblpy.solve(exact_problem(first), checkpoint=tmp_path).solutions == result.solutions
    with pytest.raises(InputError, match="instance"):
        pebblpy.solve(exact_problem(second), checkpoint=tmp_path)


@pytest.mark.parametrize(
    ("formulation", "given"),
    [
        (IndependentSet(PATH), [["c", "a"], {"a", "c"}, ("b",)]),
        (MaxCut(PATH), [["b"], {"c", "a"}, np.array(["c", "b"]), []]),
        (Qubo(BQM), [{"b": True, "a": 0.0}, dimod.ExactSolver().sample(BQM).samples()[1]]),
    ],
)
def test_a_start_is_normalised_and_scored_again(formulation, given):
    start = [(-99 * formulation.sign, solution) for solution in given]
    started = pebblpy.solve(exact_problem(formulation), best=8, start=start)
    assert repr(started.solutions) == repr(
        pebblpy.solve(exact_problem(formulation), best=8).solutions
    )


@pytest.mark.parametrize(
    ("formulation", "given", "cause"),
    [
        (IndependentSet(PATH), ["a", "b"], "an edge joins 'a' and 'b'"),
        (IndependentSet(looped("a")), ["a"], "an edge joins 'a' and 'a'"),
        (MaxCut(PATH), ["a", "z"], "'z', which is not a node"),
        (MaxCut(nx.path_graph(3)), [0, 1, 0], "node 0 twice"),
        (MaxCut(PATH), {"a": 1, "b": 0, "c": 1}, "a list or a set of nodes"),
        (Qubo(BQM), {"a": 1}, "no value for the variable 'b'"),
        (Qubo(BQM), {"a": 1, "b": -1}, "must be 0 or 1"),
        (Qubo(BQM), {"a": 1, "b": 1, "c": 1}, "'c', which is not a variable"),
        (Qubo(BQM), [0, 1], "maps each variable"),
    ],
)
def test_a_start_that_is_no_solution_is_refused(formulation, given, cause):
    with pytest.raises(InputError, match=cause):
        pebblpy.solve(exact_problem(formulation), start=[(1, given)])
