"""Exact search against brute force. Small thresholds make small inputs reach every bound."""

import contextlib
import csv
import itertools
import json
import pickle
import re
import unittest
from fractions import Fraction
from unittest import mock

import dimod
import dimod.testing
import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

import pebblpy
from pebblpy.apps.anneal.problems.files import read_formulation
from pebblpy.apps.anneal.problems.independent_set import IndependentSet
from pebblpy.apps.anneal.problems.unconstrained import MaxCut, Qubo
from pebblpy.apps.qubo.exact import ExactSampler, exact_problem, set_search, spin_search
from pebblpy.apps.qubo.exact.flows import Roof, cycle_bound
from pebblpy.apps.qubo.exact.semidefinite import Relaxation
from pebblpy.apps.qubo.exact.spins import signs
from pebblpy.apps.qubo.exact.visit import BEYOND, Node, Visit
from tests import support

COEFFICIENTS = {
    "ones": lambda rng, count: np.ones(count),
    "signs": lambda rng, count: rng.choice([-1.0, 1.0], count),
    "small": lambda rng, count: rng.integers(-2, 6, count) * 1.0,
    "real": lambda rng, count: rng.normal(size=count),
    "tiny": lambda rng, count: rng.normal(size=count) * 1e-200,
    "huge": lambda rng, count: rng.normal(size=count) * 1e200,
    "wide": lambda rng, count: rng.integers(-3, 4, count) * 10.0 ** rng.choice([0, 13], count),
}
SPIN_THRESHOLDS = [
    {"listing.SPINS_PER_BLOCK": 3, "listing.MOST_BLOCKS": 2},
    {"listing.MOST_SPINS": 2},
    {"listing.MOST_SPINS": 2, "spin_search.LARGEST_UNSCOUTED": 0},
    {"listing.MOST_SPINS": 2, "spin_search.MOST_ROUNDS": 1, "spin_search.FRUITLESS_PROBES": 0},
    {"listing.MOST_SPINS": 2, "spin_search.LARGEST_RELAXED": 0},
]
SET_THRESHOLDS = [
    {},
    {"set_search.LONG_SEARCH": 10, "set_search.DENSE_DEGREE": 0, "set_search.LARGEST_DEGREE": 0},
    {"set_search.LARGEST_IN_BITS": 0},
]


@contextlib.contextmanager
def patched(thresholds):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in thresholds.items():
            patch.setattr(f"pebblpy.apps.qubo.exact.{name}", value)
        yield


def random_graph(rng, most):
    """One or two random parts."""
    size, density = rng.integers(1, most + 1), rng.choice([0.15, 0.3, 0.5, 0.9])
    part = rng.integers(rng.choice([1, 1, 2]), size=size)
    edges = (rng.random((size, size)) < density) & (part == part[:, None])
    return nx.from_numpy_array(np.triu(edges, 1))


def random_case(kind, coefficients, seed, most):
    """A formulation, and the values of all its solutions, best first."""
    rng, draw = np.random.default_rng(seed), COEFFICIENTS[coefficients]
    graph = random_graph(rng, most)
    size, (tails, heads) = len(graph), np.array(graph.edges, int).reshape(-1, 2).T
    linear, quadratic = draw(rng, size), draw(rng, len(tails))
    bits = np.arange(2**size)[:, None] >> np.arange(size) & 1
    if kind == "mis":
        feasible = ~(bits[:, tails] & bits[:, heads]).any(axis=1)
        return IndependentSet(graph, linear), -np.sort(-bits[feasible] @ linear)
    if kind == "maxcut":
        nx.set_edge_attributes(graph, dict(zip(graph.edges, quadratic, strict=True)), "weight")
        return MaxCut(graph), -np.sort(-(bits[::2, tails] ^ bits[::2, heads]) @ quadratic)
    bqm = dimod.BQM.from_numpy_vectors(linear, (tails, heads, quadratic), linear[0], kind)
    states = bits if kind == "BINARY" else 2 * bits - 1
    return Qubo(bqm), np.sort(bqm.energies((states, range(size))))


def cases(*kinds, most):
    choices = st.sampled_from(kinds), st.sampled_from(list(COEFFICIENTS)), st.integers(0, 10**6)
    return st.tuples(*choices, st.just(most))


SPIN_CASES = st.tuples(cases("BINARY", "SPIN", "maxcut", most=13), st.sampled_from(SPIN_THRESHOLDS))
SET_CASES = st.tuples(cases("mis", most=15), st.sampled_from(SET_THRESHOLDS))


def solve_case(case, thresholds, **options):
    formulation, values = random_case(*case)
    problem = exact_problem(formulation, None)
    # With no incumbent at the start, a rule that loses the optimum is sure to show.
    if "node_limit" not in options:
        problem.initial_solutions = tuple
    with patched(thresholds):
        result = pebblpy.solve(problem, **options)
    for value, solution in result.solutions:
        assert formulation.check(solution)
        assert abs(value - formulation.score(solution)) <= problem.tolerance / 3
    assert len({str(solution) for _, solution in result.solutions}) == len(result.solutions)
    assert problem.tolerance <= 1e-12 * np.abs(values).max() * len(values)
    assert problem.tolerance == 0 or case[1] in ("real", "tiny", "huge")
    return result, values, problem.tolerance


def values_of(result):
    return [value for value, _ in result.solutions]


@settings(max_examples=150)
@example((("mis", "ones", 442273438, 17), SET_THRESHOLDS[1]))  # the LP has optima with conflicts
@given(SPIN_CASES | SET_CASES)
def test_the_optimum_is_that_of_brute_force(drawn):
    result, values, tolerance = solve_case(*drawn)
    assert result.status == "optimal"
    assert abs(result.value - values[0]) <= tolerance


@settings(max_examples=50)
@given(SPIN_CASES | SET_CASES, st.integers(1, 6))
def test_the_k_best_are_those_of_brute_force(drawn, count):
    result, values, tolerance = solve_case(*drawn, best=count)
    assert values_of(result) == pytest.approx(values[:count], abs=tolerance, rel=0)


@settings(max_examples=25)
@given(SPIN_CASES | SET_CASES)
def test_presolve_loses_no_solution_near_the_optimum(drawn):
    values = random_case(*drawn[0])[1]
    distances = np.abs(values - values[0])
    distance = distances[:4].max()
    result, _, tolerance = solve_case(*drawn, within_abs=distance)
    wanted = values[distances <= distance + tolerance]
    assert values_of(result) == pytest.approx(wanted, abs=tolerance, rel=0)


@settings(max_examples=60)
@given(SPIN_CASES | SET_CASES, st.integers(1, 40))
def test_a_stop_at_any_moment_leaves_a_valid_bound(drawn, looks):
    """Time runs out after so many looks at the clock, within presolve or within a bound."""
    clock = itertools.chain(itertools.repeat(1.0, looks), itertools.repeat(0.0))
    seconds_left = property(lambda _: next(clock))
    with mock.patch("pebblpy.parallel.rank._RankContext.seconds_left", seconds_left):
        result, values, tolerance = solve_case(*drawn, node_limit=3)
    sign = -1 if drawn[0][0] in ("maxcut", "mis") else 1
    assert sign * (result.bound - values[0]) <= tolerance / 3  # for the sums of brute force


@settings(max_examples=40)
@given(cases("BINARY", "SPIN", "maxcut", most=12), st.integers(1, 30))
def test_the_relaxation_rules_out_no_state_below_the_cutoff(case, wanted):
    """The searches above find the optimum so early that they would survive a wrong bound."""
    graph = exact_problem(random_case(*case)[0], None)._graph
    assume(graph.couplings.nnz)
    states = signs(np.arange(2 ** (graph.size - 1))[:, None] >> np.arange(graph.size))
    costs = graph.costs(states)
    cutoff = int(np.sort(costs)[:wanted][-1]) + 1
    relaxation = Relaxation(graph, None)
    for _ in range(8):
        relaxation.tighten()
        assert relaxation.bound <= costs.min()
    first, second = relaxation.forced_pairs(cutoff)
    kept = states[costs < cutoff]
    assert (kept[:, first >> 1] * signs(first) == kept[:, second >> 1] * signs(second)).all()
    assert max(cycle_bound(graph), Roof.of(graph, 0).bound) <= costs.min()


@pytest.mark.parametrize("seed", range(8))
def test_independent_sets_agree_with_networkx_past_brute_force(seed):
    parts = [nx.gnp_random_graph(22, 0.15 + seed / 30, seed), nx.random_regular_graph(3, 20, seed)]
    graph = nx.disjoint_union_all(parts)
    weights = np.random.default_rng(seed).integers(1, 2 + seed % 2 * 9, len(graph))
    opposite = nx.complement(graph)
    nx.set_node_attributes(opposite, dict(enumerate(weights.tolist())), "weight")
    with mock.patch.multiple(set_search, LONG_SEARCH=100, SHORT_SEARCH=100, DENSE_DEGREE=4):
        result = pebblpy.solve(exact_problem(IndependentSet(graph, weights), None))
    assert result.value == nx.max_weight_clique(opposite)[1]


def test_the_roof_leaves_no_doubt_in_a_bipartite_graph():
    with mock.patch.object(set_search, "LARGEST_IN_BITS", 0):
        result = pebblpy.solve(exact_problem(IndependentSet(nx.hypercube_graph(7)), None))
    assert (result.value, result.nodes) == (64, 1)


def test_separate_parts_of_a_cut_add_up():
    graph = nx.disjoint_union_all([nx.petersen_graph(), nx.complete_graph(27), nx.heawood_graph()])
    assert pebblpy.solve(exact_problem(MaxCut(graph), None)).value == 12 + 13 * 14 + 21


def test_a_list_on_a_large_sparse_graph_begins_with_what_presolve_proves():
    tree = nx.random_labeled_tree(1100, seed=1)
    result = pebblpy.solve(exact_problem(MaxCut(tree), None), best=3, node_limit=1)
    assert result.value == result.bound == 1099


@patched({"listing.MOST_SPINS": 2})
def test_a_node_whose_time_ran_out_in_its_last_round_can_be_resumed():
    graph = exact_problem(MaxCut(nx.complete_graph(20)), None)._graph
    start = Relaxation(graph, None).start._replace(rounds=spin_search.MOST_ROUNDS)
    visit = Visit(Node.root(20)._replace(start=start), graph, BEYOND, enumerating=True)
    assert len(spin_search.expand(visit)) == 2


def test_a_long_sum_of_decimals_does_not_carry_the_bound_past_the_optimum():
    size, spins = 3000, np.arange(3000)
    chain = spins[1:], spins[:-1], np.full(size - 1, -0.62)
    bqm = dimod.BQM.from_numpy_vectors(np.full(size, -0.62), chain, 0, "BINARY")
    problem = exact_problem(Qubo(bqm), None)
    assert pebblpy.solve(problem).bound <= Fraction(-0.62) * (2 * size - 1)


def test_a_model_of_python_numbers():
    bqm = dimod.BQM({"a": Fraction(1, 4), "b": -2}, {"ab": -1}, 0, "BINARY", dtype=object)
    assert ExactSampler().sample(bqm).first.energy == -2.75


def test_loops_and_empty_graphs():
    looped = nx.Graph([(1, 1), (1, 2), (2, 3), (3, 3)])
    assert pebblpy.solve(exact_problem(IndependentSet(looped))).solutions == ((1, [2]),)
    assert pebblpy.solve(exact_problem(MaxCut(looped))).solutions == ((2, [1, 3]),)
    for kind in (IndependentSet, MaxCut):
        assert pebblpy.solve(exact_problem(kind(nx.Graph())), best=2).solutions == ((0, []),)


def test_countless_ties_do_not_keep_k_best_from_ending():
    unused = dimod.BQM(dict.fromkeys(range(60), 0), {}, 0, "BINARY")
    for formulation in (Qubo(unused), IndependentSet(nx.Graph([(i, -i) for i in range(1, 60)]))):
        result = pebblpy.solve(exact_problem(formulation, None), best=3, node_limit=500)
        assert (result.status, len(set(values_of(result)))) == ("optimal", 1)


def test_what_it_cannot_solve_is_refused():
    with pytest.raises(pebblpy.InputError, match="only quadratic"):
        exact_problem(Qubo(dimod.BinaryPolynomial({"abc": 1}, "SPIN")))
    with pytest.raises(pebblpy.InputError, match="expected a Qubo"):
        exact_problem(nx.path_graph(3))
    with pytest.raises(pebblpy.InputError, match="NaN"):
        ExactSampler().sample_ising({"a": np.nan}, {})


@pytest.mark.parametrize("kind", [MaxCut, IndependentSet])
@patched({"listing.MOST_SPINS": 12})
def test_threads_the_simulator_and_a_resume_list_the_same_values(kind, tmp_path):
    problem = exact_problem(kind(nx.gnp_random_graph(26, 0.3, 1)), None)
    serial = pebblpy.solve(problem, within_abs=0)
    stopped = pebblpy.solve(problem, within_abs=0, node_limit=1, checkpoint=tmp_path)
    assert stopped.status == "node_limit"
    for result in (
        pebblpy.solve(pickle.loads(pickle.dumps(problem)), within_abs=0, checkpoint=tmp_path),
        pebblpy.solve(problem, within_abs=0, workers=2),
        pebblpy.simulate(problem, pebblpy.Machine(4, node_seconds=1e-3), within_abs=0),
    ):
        assert (result.status, result.solutions) == ("optimal", serial.solutions)


def test_threads_leave_blas_as_it_was():
    problem = exact_problem(MaxCut(nx.gnp_random_graph(26, 0.5, 1)), None)
    with threadpool_limits(2, "blas"):
        pebblpy.solve(problem, best=30, workers=2)
        assert {
            each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"
        } == {2}


def test_a_launched_search_with_an_annealer(tmp_path):
    graph = nx.gnp_random_graph(30, 0.5, 2)
    lines = [f"30 {len(graph.edges)}", *(f"{u + 1} {v + 1} 1" for u, v in graph.edges)]
    (path := tmp_path / "graph.txt").write_text("\n".join(lines))
    options = "--best", 20, "--heuristic", "sa", "--json"
    done = support.pebblpy("solve", "maxcut", path, *options, ranks=2)
    assert done.returncode == 0, done.stderr
    serial = pebblpy.solve(exact_problem(MaxCut(graph), None), best=20)
    assert [each["value"] for each in json.loads(done.stdout)["solutions"]] == values_of(serial)


def test_public_instances_are_proved():
    folder = support.shared("data/qubo")
    for row in csv.DictReader((folder / "best_known.csv").read_text().splitlines()):
        if re.search(r"bqp(50|100)-|gka\d[abc]|g05_60|cora|citeseer|pubmed|G48", row["file"]):
            formulation = read_formulation(row["problem"], folder / row["file"])
            result = pebblpy.solve(exact_problem(formulation, None), node_limit=20)
            assert (result.status, result.value) == ("optimal", float(row["value"])), row["file"]


@dimod.testing.load_sampler_bqm_tests(ExactSampler)
class TestConformance(unittest.TestCase):
    def test_api(self):
        dimod.testing.assert_sampler_api(ExactSampler())


def test_the_sampler_gives_the_lowest_states_and_says_what_is_proved():
    bqm = dimod.generators.gnp_random_bqm(list("abcdefghijklmn"), 0.6, "SPIN", random_state=1)
    lowest = np.sort(dimod.ExactSolver().sample(bqm).record.energy)[:5]
    found = ExactSampler().sample(bqm, num_reads=5)
    dimod.testing.assert_sampleset_energies(found, bqm)
    assert found.record.energy == pytest.approx(lowest)
    assert found.info["proved"]

    hurried = ExactSampler().sample(bqm, time_limit=0)
    assert not hurried.info["proved"]
    assert hurried.info["bound"] <= lowest[0] <= hurried.first.energy
