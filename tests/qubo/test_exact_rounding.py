"""Badly scaled coefficients, against brute force in exact arithmetic."""

import itertools
import math
from fractions import Fraction

import dimod
import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pebblpy
from pebblpy.apps.anneal import IndependentSet, MaxCut, Qubo
from pebblpy.apps.qubo.exact import ExactSampler, exact_problem

from .test_exact import SET_THRESHOLDS, SPIN_THRESHOLDS, patched, random_graph


def cents(rng, count):
    return rng.integers(-99, 100, count) / 100


def some(rng, count, sizes):
    return rng.choice([-1, 0, 0, 0, 1], count) * rng.choice(sizes, count)


COEFFICIENTS = {
    "cents": cents,
    "cents on penalties": lambda rng, n: cents(rng, n) + rng.integers(-2, 3, n) * 1e13,
    "a few huge": lambda rng, n: np.where(huge := some(rng, n, [1e18]), huge, cents(rng, n)),
    "whole and huge": lambda rng, n: rng.integers(-9, 10, n) + some(rng, n, [1e15, 1e18, 1e40]),
    "long integers": lambda rng, n: [
        2**70 * int(a) + int(b) for a, b in rng.integers(-2, 5, (n, 2))
    ],
    "every size": lambda rng, n: rng.normal(size=n) * 10.0 ** rng.integers(-300, 300, n),
    "tiny": lambda rng, n: cents(rng, n) * 10.0 ** rng.choice([-320, -300], n),
    "tiny beside 1": lambda rng, n: np.where(one := some(rng, n, [1]), one, cents(rng, n) * 1e-20),
}


def exact_energy(bqm, sample):
    linear = sum(Fraction(bias) * sample[v] for v, bias in bqm.linear.items())
    pairs = sum(Fraction(bias) * sample[u] * sample[v] for (u, v), bias in bqm.quadratic.items())
    return Fraction(bqm.offset) + linear + pairs


def random_case(kind, coefficients, seed):
    """A formulation, a solution's exact value, and all solutions."""
    rng = np.random.default_rng(seed)
    graph = random_graph(rng, 8)
    linear, quadratic = (
        np.array(COEFFICIENTS[coefficients](rng, count), object).tolist()
        for count in (len(graph), len(graph.edges))
    )
    subsets = [list(np.flatnonzero(x)) for x in itertools.product([0, 1], repeat=len(graph))]
    weights = dict(zip(graph.edges, quadratic, strict=True))
    if kind == "mis":
        sets = [each for each in subsets if not graph.subgraph(each).edges]
        return IndependentSet(graph, linear), lambda s: sum(Fraction(linear[v]) for v in s), sets
    if kind == "maxcut":
        nx.set_edge_attributes(graph, weights, "weight")

        def cut(side):
            return sum(Fraction(w) for (u, v), w in weights.items() if (u in side) != (v in side))

        return MaxCut(graph), cut, [each for each in subsets if 0 in each]
    dtype = object if coefficients == "long integers" else np.float64
    bqm = dimod.BQM(dict(enumerate(linear)), weights, 0, kind, dtype=dtype)
    samples = [{v: 1 if v in each else min(bqm.vartype.value) for v in graph} for each in subsets]
    # The second offset cancels the optimum.
    lowest = min(exact_energy(bqm, each) for each in samples)
    bqm.offset = [0, -float(lowest), 1e18][seed % 3]
    return Qubo(bqm), lambda sample: exact_energy(bqm, sample), samples


def cases(kinds, thresholds):
    choices = st.sampled_from(kinds), st.sampled_from(list(COEFFICIENTS)), st.integers(0, 10**6)
    return st.tuples(st.tuples(*choices), st.sampled_from(thresholds))


CASES = cases(["BINARY", "SPIN", "maxcut"], [{}, *SPIN_THRESHOLDS]) | cases(["mis"], SET_THRESHOLDS)


@settings(max_examples=80)
@given(CASES, st.sampled_from([None, None, 4]))
def test_optimal_is_the_exact_optimum_and_no_solution_beats_the_bound(drawn, best):
    formulation, value_of, solutions = random_case(*drawn[0])
    sign, problem = formulation.sign, exact_problem(formulation, None)
    costs = sorted(sign * value_of(each) for each in solutions)
    with patched(drawn[1]):
        result = pebblpy.solve(problem, best=best)
        stopped = pebblpy.solve(problem, best=best, node_limit=2)
    assert result.status == "optimal"
    assert sign * result.bound <= costs[0] >= sign * stopped.bound
    assert len(result.solutions) == len(costs[: best or 1])
    for (value, solution), cost in zip(result.solutions, costs, strict=False):
        assert value in (value_of(solution), float(value_of(solution)))
        excess = abs(sign * value_of(solution) - cost)
        assert excess <= abs(cost) * Fraction(2, 10**9)
        assert excess <= 2 * problem.tolerance + (math.ulp(value) if type(value) is float else 0)
        if drawn[0][1] == "long integers":
            assert not excess


def assignment(penalty, seed):
    costs = np.random.default_rng(seed).integers(1, 100, (5, 5)) / 100
    bqm = dimod.BQM({cell: costs[cell] for cell in np.ndindex(5, 5)}, {}, 0, "BINARY")
    for line in range(5):
        for cells in ([(line, k) for k in range(5)], [(k, line) for k in range(5)]):
            bqm.add_linear_equality_constraint([(cell, 1) for cell in cells], penalty, -1)
    return bqm


@pytest.mark.parametrize("penalty", [1e12, 1e14])
@pytest.mark.parametrize("has_offset", [True, False])
def test_a_penalty_does_not_hide_the_costs_of_an_assignment(penalty, has_offset):
    bqm = assignment(penalty, seed=1)
    bqm.offset *= has_offset
    orders = itertools.permutations(range(5))
    samples = ({(i, j): int(order[i] == j) for i, j in bqm.variables} for order in orders)
    lowest = min(exact_energy(bqm, sample) for sample in samples)
    found = ExactSampler(None).sample(bqm)
    assert found.info["proved"]
    assert found.info["bound"] <= lowest
    assert exact_energy(bqm, {v: int(x) for v, x in found.first.sample.items()}) - lowest < 1e-9
    assert found.first.energy == pytest.approx(float(lowest), rel=1e-15, abs=1e-9)


@pytest.mark.parametrize("weight", [-1e18, 1e18])
@pytest.mark.parametrize("unit", [1, 0.01])
def test_one_huge_weight_does_not_hide_the_others(weight, unit):
    graph = nx.gnp_random_graph(60, 0.1, seed=3)
    weights = np.random.default_rng(0).integers(1, 10, 60) * float(unit)
    rest = [v for v in graph if v and not (weight > 0 and v in graph[0])]
    without = IndependentSet(
        nx.convert_node_labels_to_integers(graph), weights * np.isin(graph, rest)
    )
    expected = pebblpy.solve(exact_problem(without, None)).value
    weights[0] = weight
    result = pebblpy.solve(exact_problem(IndependentSet(graph, weights), None), node_limit=20)
    assert result.status == "optimal"
    assert (0 in result.solution) == (weight > 0)
    assert sum(weights[v] for v in result.solution if v) == pytest.approx(expected)


def test_a_huge_offset_changes_neither_the_list_nor_much_of_the_work():
    bqm = dimod.generators.gnp_random_bqm(30, 0.3, "SPIN", random_state=1)
    plain = pebblpy.solve(exact_problem(Qubo(bqm), None), within_abs=0.5)
    bqm.offset = 1e18
    limit = 2 * plain.nodes + 5
    shifted = pebblpy.solve(exact_problem(Qubo(bqm), None), within_abs=0.5, node_limit=limit)
    assert shifted.status == "optimal"
    assert [each.solution for each in shifted.solutions] == [s for _, s in plain.solutions]


def test_nodes_that_are_rounded_anew_travel_and_resume(tmp_path):
    problem = exact_problem(Qubo(assignment(1e15, seed=2)), None)
    serial = pebblpy.solve(problem)
    assert pebblpy.solve(problem, node_limit=3, checkpoint=tmp_path).status == "node_limit"
    resumed = pebblpy.solve(problem, checkpoint=tmp_path)
    simulated = pebblpy.simulate(problem, pebblpy.Machine(3, node_seconds=1e-3))
    assert {(each.status, each.value) for each in (resumed, simulated)} == {
        ("optimal", serial.value)
    }


def test_an_optimum_of_zero_is_proved_in_spite_of_countless_ties():
    bqm = dimod.generators.gnp_random_bqm(40, 0.2, "BINARY", random_state=1)
    bqm.add_linear_from((v, 0) for v in range(40, 100))
    bqm.offset = 0
    for best in (None, 3):
        result = pebblpy.solve(exact_problem(Qubo(bqm), None), best=best, node_limit=300)
        assert (result.status, result.value, result.bound) == ("optimal", 0, 0)


def test_decimals_that_differ_by_rounding_still_tie():
    path = IndependentSet(nx.path_graph(3), [0.1, 0.3, 0.2])
    assert len(pebblpy.solve(exact_problem(path), within_abs=0).solutions) == 2


def test_scores_do_not_cancel():
    weights = [1e18, 1.0, -1e18]
    star = nx.Graph([("hub", leaf, {"weight": weight}) for leaf, weight in enumerate(weights)])
    assert MaxCut(star).score(["hub"]) == 1
    assert IndependentSet(nx.empty_graph(3), weights).score([0, 1, 2]) == 1
    ones = dict.fromkeys(range(3), 1)
    assert Qubo(dimod.BQM(weights, {}, 0, "BINARY")).score(ones) == 1
    terms = dict(zip([(0,), (0, 1), (0, 1, 2)], weights, strict=True))
    assert Qubo(dimod.BinaryPolynomial(terms, "SPIN")).score(ones) == 1
