"""No solution beats a reported bound, and `optimal` rests on no large tolerance of ours."""

import math
import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pebblpy
from pebblpy.compiled import CompiledProblem, cutoff, kernel, offer, promising, push
from pebblpy.testing import check_problem

from .compiled_problems import Subset
from .problems import DividedTree, Endless, Leaves, RandomTree, values

SENSES = ["minimize", "maximize"]
PUSH, ASK, READ_CUTOFF, FRACTIONAL_CHILD, FRACTIONAL_SOLUTION = range(5)


class Bisection(pebblpy.Problem):
    """The least |x - 1/3|."""

    tolerance = 0.1

    def root(self):
        return 0.0, 1.0

    def bound(self, node):
        return max(node[0] - 1 / 3, 1 / 3 - node[1], 0)

    def solutions(self, node):
        yield abs(sum(node) / 2 - 1 / 3), sum(node) / 2

    def branch(self, node):
        return [(node[0], sum(node) / 2), (sum(node) / 2, node[1])]


@kernel(allocates=False)
def _leaves_step(data, node, search):
    """Offers leaf i, and goes on to the others if the best of them is worth it."""
    leaves, best_after, style, halves = data
    place = node[0]
    if style == FRACTIONAL_SOLUTION:
        offer(search, leaves[place], halves)
    offer(search, leaves[place], node)
    if place + 1 == len(leaves) or (style == ASK and not promising(search, best_after[place])):
        return
    if style == READ_CUTOFF and best_after[place] >= cutoff(search):
        return
    node[0] += 1
    push(search, best_after[place], node)
    if style == FRACTIONAL_CHILD:
        push(search, best_after[place], halves)


class CompiledLeaves(CompiledProblem):
    step = staticmethod(_leaves_step)
    solution_words = 1

    def __init__(self, *leaves, style=PUSH, first=(0,)):
        self.leaves, self.style, self.first = leaves, style, first

    def root(self):
        return self.first

    def workspace(self):
        leaves = np.array(self.leaves, float)
        best_after = np.minimum.accumulate(leaves[:0:-1])[::-1].copy()
        return leaves, best_after, self.style, np.array([0.5])

    def decode(self, value, words):
        return self.leaves[words[0]], int(words[0])


def test_a_users_tolerance_earns_optimal_with_the_true_bound():
    moments = []
    result = pebblpy.solve(Bisection(), progress=moments.append)
    assert (result.status, result.bound, result.gap) == ("optimal", 0, 1)
    assert moments[-1].bound == 0


@pytest.mark.parametrize(("style", "bound"), [(PUSH, 9.5), (ASK, 9.5), (READ_CUTOFF, 9)])
def test_what_a_compiled_step_discards_counts_in_the_bound(style, bound):
    problem = CompiledLeaves(10.0, 12.0, 9.5, style=style)
    problem.tolerance = 1
    result = pebblpy.solve(problem)
    assert (result.status, result.value, result.bound) == ("optimal", 10, bound)


@pytest.mark.parametrize("style", [PUSH, ASK, READ_CUTOFF])
def test_an_ordinary_compiled_solve_has_no_gap(style):
    result = pebblpy.solve(CompiledLeaves(0.7, 0.3, 0.3, 0.4, style=style))
    assert (result.status, result.value, result.bound) == ("optimal", 0.3, 0.3)


def test_a_solution_that_ties_with_the_cutoff_counts_in_the_bound():
    problem = Leaves(4.95, 7)
    problem.tolerance = 0.1
    result = pebblpy.solve(problem, cutoff=5)
    assert (result.status, result.bound) == ("infeasible", 4.95)


def random_problem(draw):
    seed, sense = draw.randrange(10**6), draw.choice(SENSES)
    kind = draw.choice([RandomTree, RandomTree, DividedTree, Subset])
    if kind is Subset:
        problem = Subset(draw.randint(1, 9), draw.randint(0, 4), seed)
    else:
        problem = kind(draw.choice([8, 200]), seed, sense=sense, padding=draw.choice([0, 3000]))
    problem.tolerance = draw.choice([None, 0, 0.3, 1, 4])
    return problem


@settings(max_examples=120)
@given(st.integers(0, 10**9))
def test_no_solution_beats_a_reported_bound(tmp_path_factory, seed):
    draw = random.Random(seed)
    problem = random_problem(draw)
    sign = 1 if problem.sense == "minimize" else -1
    least = min((sign * value for value, _ in problem.every_solution()), default=math.inf)
    options = dict(draw.choice([{}, {}, {"gap": 0.3}, {"best": 3}, {"cutoff": -4 * sign}]))
    options["order"] = draw.choice(["best", "depth", "breadth", "dive"])
    stops = [None]
    if draw.random() < 0.3:
        options["checkpoint"], stops = tmp_path_factory.mktemp("saved"), [draw.randrange(30), None]
    for options["node_limit"] in stops:
        if draw.random() < 0.3:
            result = pebblpy.solve(problem, workers=draw.randint(1, 3), **options)
        else:
            machine = pebblpy.Machine(draw.randint(1, 12), 0.02, latency=0.01, jitter=2)
            result = pebblpy.simulate(problem, machine, cluster_size=draw.randint(1, 4), **options)
        assert all(sign * moment.bound <= least for moment in result.statistics.history)
        assert sign * result.bound <= least
        if result.status == "optimal":
            assert sign * (result.value - result.bound) <= (problem.tolerance or 0)


@pytest.mark.parametrize("seed", range(6))
def test_progress_covers_the_nodes_that_are_between_clusters(seed):
    class Needle(Endless):
        """Only one path has the bound of the optimum, which no search reaches."""

        def bound(self, node):
            return 0 if node[1] == 0 else 1

        def branch(self, node):
            return [(node[0] + 1, 0), (0, 1), (0, 1)] if node[1] == 0 else []

        def solutions(self, node):
            return []

    machine = pebblpy.Machine(6, 0.005, latency=0.005, jitter=2)
    options = {"cluster_size": 1, "order": "breadth", "seed": seed, "time_limit": 2}
    history = pebblpy.simulate(Needle(), machine, **options).statistics.history
    assert max(moment.bound for moment in history) == 0


@pytest.mark.parametrize("kind", [Leaves, CompiledLeaves])
@pytest.mark.parametrize("base", [3e13, -3e13, 2.0**53 - 8])
def test_whole_floats_are_exact(kind, base):
    problem = kind(base + 3, base + 2, base, base + 1)
    result = pebblpy.solve(problem)
    assert (result.status, result.value, result.bound) == ("optimal", base, base)
    for criterion in {"best": 2}, {"within_abs": 1}, {"cutoff": base + 2}:
        assert values(pebblpy.solve(problem, **criterion)) == [base, base + 1]


def test_integers_that_doubles_cannot_tell_apart_are_not_called_optimal():
    result = pebblpy.solve(CompiledLeaves(2**60 + 5, 2**60 + 3))
    assert result.status == "gap"
    assert result.bound <= 2**60 + 3


@pytest.mark.parametrize(
    ("leaves", "criterion"),
    [
        ((100, 43, 42), {"within_rel": 0.57}),
        ((100.0, 43.0, 42.9), {"within_rel": 0.57}),
        ((0.8, 0.7, 0.69), {"within_abs": 0.1}),
        ((1, 0.7, 0.69), {"within_abs": 0.3}),
        ((Fraction(1), Fraction(7, 10), Fraction(69, 100)), {"within_abs": 0.3}),
        ((10**30, 43 * 10**28, 43 * 10**28 - 1), {"within_rel": 0.57}),
    ],
)
def test_a_solution_on_the_edge_of_a_list_is_in_it(leaves, criterion):
    for tolerance, (sense, sign) in product([None, 0], zip(SENSES, [-1, 1], strict=True)):
        problem = Leaves(*(sign * leaf for leaf in leaves), sense=sense)
        problem.tolerance = tolerance
        assert values(pebblpy.solve(problem, **criterion)) == list(problem.leaves[:2])


def test_a_bound_on_the_edge_of_the_gap_ends_the_search():
    result = pebblpy.solve(Leaves(100, 43), gap=0.57)
    assert (result.status, result.value, result.bound) == ("gap", 100, 43)


@pytest.mark.parametrize(("error", "status"), [(1e-12, "optimal"), (0.25, "gap")])
def test_a_problems_own_rounding_widens_the_bound(error, status):
    class Rounded(Leaves):
        def most_rounding_error(self, value):
            return error

    result = pebblpy.solve(Rounded(1.0, 2.0))
    assert (result.status, result.bound) == (status, 1 - error)


@pytest.mark.parametrize("run", [pebblpy.solve, check_problem])
@pytest.mark.parametrize(
    "fault",
    [
        {"first": [0.25, 0.75]},
        {"first": np.zeros(1)},
        {"first": [2**70]},
        {"first": [[0], [1]]},
        {"style": FRACTIONAL_CHILD},
        {"style": FRACTIONAL_SOLUTION},
    ],
)
def test_words_that_are_not_integers_are_refused(run, fault):
    with pytest.raises(pebblpy.ProblemError, match="64-bit integers"):
        run(CompiledLeaves(2.0, 1.0, **fault))
