"""Each formulation's ground state against brute force, and what `solve` promises."""

from itertools import combinations, product

import dimod
import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pebblpy import InputError
from pebblpy.apps.anneal.problems.files import read_formulation
from pebblpy.apps.anneal.problems.formulation import NoSolutionError
from pebblpy.apps.anneal.problems.independent_set import IndependentSet
from pebblpy.apps.anneal.problems.unconstrained import MaxCut, Qubo, sherrington_kirkpatrick
from pebblpy.apps.anneal.problems.xorsat import Xorsat, planted_3r3x
from tests.support import shared

LABELS = ["a", 7, (1, 2), "b", 0, 2.5]


@st.composite
def multigraphs(draw):
    nodes = LABELS[: draw(st.integers(1, len(LABELS)))]
    graph = nx.MultiGraph()
    graph.add_nodes_from((node, {"worth": draw(st.integers(-1, 5))}) for node in nodes)
    ends = st.sampled_from(nodes)
    graph.add_weighted_edges_from(draw(st.lists(st.tuples(ends, ends, st.integers(-3, 5)))))
    return graph


def subsets(nodes):
    return [set(chosen) for size in range(len(nodes) + 1) for chosen in combinations(nodes, size)]


def every_state(model):
    return dimod.ExactSolver().sample(model)


class Fixed:
    """A sampler that always returns these states, and keeps the keywords that it got."""

    def __init__(self, states, parameters=()):
        self.states, self.parameters = states, dict.fromkeys(parameters)

    def sample(self, bqm, **keywords):
        self.keywords = keywords
        return dimod.SampleSet.from_samples_bqm((self.states, list(bqm.variables)), bqm)


@settings(max_examples=40)
@given(multigraphs())
def test_the_ground_state_is_a_largest_cut(graph):
    problem = MaxCut(graph)
    best = max(nx.cut_size(graph, side, weight="weight") for side in subsets(graph))
    ground = every_state(problem.model()).first
    assert ground.energy == -best
    assert nx.cut_size(graph, problem.decode(ground.sample), weight="weight") == best
    assert problem.solve(dimod.ExactSolver()).value == best


@settings(max_examples=40)
@given(multigraphs())
def test_every_state_is_repaired_to_an_independent_set_and_the_ground_state_is_heaviest(graph):
    problem = IndependentSet(graph, "worth")
    independent = [each for each in subsets(graph) if not graph.subgraph(each).edges]
    best = max(sum(graph.nodes[node]["worth"] for node in each) for each in independent)
    states = every_state(problem.model())
    assert states.first.energy == -best
    for sample, energy in states.data(["sample", "energy"]):
        solution = problem.decode(sample)
        polished = problem.polish(solution)
        assert set(solution) in independent and set(polished) in independent
        assert -energy <= problem.score(solution) <= problem.score(polished)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.lists(st.integers(1, 5), max_size=5), st.booleans()), max_size=3))
def test_the_polynomial_and_the_gadget_count_violated_clauses(equations):
    problem = Xorsat(5, [bits for bits, _ in equations], [odd for _, odd in equations])
    polynomial, states = problem.model(), every_state(problem.gadget())
    spins = dimod.keep_variables(states, [1, 2, 3, 4, 5]).record.sample
    for bits in product((0, 1), repeat=5):
        violated = sum(sum(bits[i - 1] for i in clause) % 2 != odd for clause, odd in equations)
        sample = {i + 1: 2 * bit - 1 for i, bit in enumerate(bits)}
        assert problem.score(problem.decode(sample)) == violated == polynomial.energy(sample)
        assert states.record.energy[(spins == list(sample.values())).all(1)].min() == violated


@pytest.mark.parametrize("size", [4, 5, 7, 10])
def test_a_planted_instance_is_regular_and_has_one_solution(size):
    problem = planted_3r3x(size, seed=size)
    assert np.bincount(np.ravel(problem.clauses)).tolist() == [0] + [3] * size
    states = (dict(enumerate(bits, start=1)) for bits in product((0, 1), repeat=size))
    assert [state for state in states if problem.score(state) == 0] == [problem.planted]
    assert problem.gadget().num_variables == 2 * size


def test_xorsat_stops_once_solved():
    problem = planted_3r3x(12, seed=0)
    answer = problem.solve("sa", num_reads=10**6, num_sweeps=50, seed=0)
    assert (answer.status, answer.value, answer.solution) == ("target", 0, problem.planted)


def test_the_spin_glass_has_the_stated_couplings():
    couplings = np.triu(np.random.default_rng(3).normal(size=(9, 9)), 1) / 3
    spins = np.array([1, -1, -1, 1, 1, 1, -1, 1, -1])
    energy = sherrington_kirkpatrick(9, seed=3).score(dict(enumerate(spins)))
    assert energy == pytest.approx(-spins @ couplings @ spins)


def test_a_polynomial_is_solved_by_a_quadratic_sampler():
    model = dimod.BinaryPolynomial({"abc": -3, "a": 1, "cd": 2, "d": -1, "": 5}, "BINARY")
    answer = Qubo(model).solve(dimod.ExactSolver())
    assert (answer.value, answer.solution) == (3, {"a": 1, "b": 1, "c": 1, "d": 0})


@pytest.mark.parametrize(
    "problem", [MaxCut(nx.Graph()), IndependentSet(nx.Graph()), Qubo(dimod.BQM("SPIN"))]
)
def test_an_empty_problem_has_the_value_zero(problem):
    assert problem.solve("sa").value == 0


@pytest.mark.parametrize("target", [8, np.uint8(8)])
def test_the_target_and_the_progress_are_in_the_problems_own_sense(target):
    seen, problem = [], MaxCut(nx.cycle_graph(8))
    answer = problem.solve("sa", target=target, num_reads=10**6, progress=seen.append)
    assert (answer.status, answer.value, seen[-1]) == ("target", 8, 8)


def test_building_the_model_comes_off_the_time_limit():
    sampler = Fixed([[1, -1]], ["time_limit"])
    MaxCut(nx.path_graph(2)).solve(sampler, time_limit="1m", seed=1)
    assert list(sampler.keywords) == ["time_limit"] and 0 < sampler.keywords["time_limit"] < 60


def test_a_sampler_that_may_charge_for_time_gets_no_default_limit():
    sampler = Fixed([[1, -1]], ["time_limit"])
    MaxCut(nx.path_graph(2)).solve(sampler)
    assert sampler.keywords == {}


def test_a_higher_state_wins_if_it_polishes_better():
    star, sampler = IndependentSet(nx.star_graph(3)), Fixed([[1, 0, 0, 0], [0, 0, 0, 0]])
    assert star.solve(sampler, num_reads=2).solution == [1, 2, 3]
    assert star.solve(sampler, num_reads=2, polish=False).solution == [0]


def test_an_infeasible_sample_is_never_returned():
    class Unrepaired(IndependentSet):
        def decode(self, sample):
            return [node for node, bit in sample.items() if bit]

    with pytest.raises(NoSolutionError):
        Unrepaired(nx.path_graph(2)).solve(Fixed([[1, 1]]))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: MaxCut(nx.DiGraph([(0, 1)])), "undirected"),
        (lambda: MaxCut(nx.Graph([(0, 1, {"weight": "heavy"})])), "must be a number"),
        (lambda: MaxCut(nx.Graph([(0, 1, {"weight": np.nan})])), "finite"),
        (lambda: MaxCut([(0, 1)]), "networkx graph"),
        (lambda: IndependentSet(nx.path_graph(3), [1, 2]), "3 nodes, but 2 weights"),
        (lambda: MaxCut(nx.path_graph(2)).solve("sa", timelimit=1), "timelimit"),
        (lambda: planted_3r3x(3), "from 4"),
        (lambda: Xorsat(2, [[0, 1]], [1]), "from 1 to 2"),
    ],
)
def test_bad_input_is_refused(make, cause):
    with pytest.raises(InputError, match=cause):
        make()


@pytest.mark.parametrize(("name", "size"), [("cora", 1451), ("citeseer", 1867), ("pubmed", 15912)])
def test_auto_finds_the_citation_graphs_largest_independent_sets(name, size):
    problem = read_formulation("mis", shared(f"data/qubo/graphs/{name}.txt"))
    assert problem.solve(target=size, time_limit=60, seed=0).value == size
