"""The search as a user sees it, serially and on threads."""

import math
import os
import signal
import time
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pebblpy
from pebblpy.result import relative_gap
from pebblpy.search.repository import Repository
from tests.support import run

from .compiled_problems import Subset
from .problems import Endless, Knapsack, Leaves, RandomTree, expected_values, values
from .scenarios import CRITERIA

ORDERS = ["best", "depth", "breadth", "dive"]
seeds = st.integers(0, 10**6)
problems = st.one_of(
    st.builds(Knapsack, st.integers(0, 9), seeds),
    st.builds(
        RandomTree, st.integers(1, 80), seeds, sense=st.sampled_from(["minimize", "maximize"])
    ),
    st.builds(Subset, st.integers(1, 9), st.integers(0, 4), seeds),
)


@settings(max_examples=200)
@given(problems, st.sampled_from(ORDERS), st.sampled_from(CRITERIA), st.integers(1, 3))
def test_every_order_and_criterion_agrees_with_brute_force(problem, order, criteria, workers):
    result = pebblpy.solve(problem, order=order, workers=workers, **criteria)
    assert values(result) == expected_values(problem, **criteria)
    assert set(result.solutions) <= set(problem.every_solution())
    assert len(set(result.solutions)) == len(result.solutions)
    assert result.status == ("optimal" if result.solutions else "infeasible")
    if criteria:
        assert result.solutions == pebblpy.solve(problem, **criteria).solutions


@given(problems, st.sampled_from(ORDERS), st.floats(0.01, 1), st.integers(1, 2))
def test_a_gap_leaves_a_true_bound_and_status(problem, order, gap, workers):
    result = pebblpy.solve(problem, order=order, gap=gap, workers=workers)
    sign = 1 if problem.sense == "minimize" else -1
    for optimum in expected_values(problem):
        assert sign * result.bound <= sign * optimum <= sign * result.value
        assert result.gap <= gap
        assert result.status == "gap" or result.value == optimum == result.bound


@pytest.mark.parametrize("value", [0.3, -0.7, 1001, 12345.678])
def test_rounding_never_reports_more_than_the_gap(value):
    repository = Repository(pebblpy.BaseProblem(), pebblpy.Options(gap=0.05))
    repository.offer(value, None)
    assert 0.05 - 1e-15 < relative_gap(value, repository.cutoff) <= 0.05


@given(problems, st.sampled_from(ORDERS), st.integers(0, 30))
def test_a_node_limit_is_exact_and_leaves_a_true_bound(problem, order, limit):
    needed = pebblpy.solve(problem, order=order).nodes
    result = pebblpy.solve(problem, order=order, node_limit=limit)
    assert result.nodes == min(limit, needed)
    assert (result.status == "node_limit") == (limit < needed)
    sign = 1 if problem.sense == "minimize" else -1
    assert all(sign * result.bound <= sign * optimum for optimum in expected_values(problem))


@pytest.mark.parametrize(
    ("order", "first_visits"),
    [
        ("depth", [(0, 0), (1, 0), (2, 0), (3, 0)]),
        ("breadth", [(0, 0), (1, 0), (1, 1), (2, 0)]),
        ("best", [(0, 0), (1, 0), (1, 1), (2, 2)]),
    ],
)
def test_orders_visit_nodes_as_their_names_say(order, first_visits):
    visits = []

    class Watched(Endless):
        def prepare(self, node):
            visits.append(node)
            return node

    pebblpy.solve(Watched(), order=order, node_limit=4)
    assert visits == first_visits


def test_a_dive_turns_best_first_at_the_first_solution():
    visits = []

    class Deep(Endless):
        def solutions(self, node):
            visits.append(node[0])
            return [(5, node)] if node[0] == 3 else []

    pebblpy.solve(Deep(), order="dive", node_limit=5)
    assert visits == [0, 1, 2, 3, 1]


def test_the_compiled_loop_grows_its_buffers_without_losing_or_repeating_nodes():
    problem = Subset(60, 2, seed=1)
    result = pebblpy.solve(problem, cutoff=-100)
    assert values(result) == expected_values(problem, cutoff=-100)
    assert result.nodes == len(result.solutions) == 1 + 60 + 60 * 59 // 2


def test_a_start_solution_prunes_and_can_be_the_answer():
    problem = Knapsack(14, seed=3)
    cold = pebblpy.solve(problem)
    warm = pebblpy.solve(problem, start=[(cold.value, "mine")])
    assert warm.solutions == ((cold.value, "mine"),)
    assert warm.nodes <= cold.nodes


def test_a_solution_is_kept_as_it_was_when_yielded():
    class Editing(Leaves):
        def initial_solutions(self):
            tour = [1, 2]
            yield 0, tour
            tour.reverse()

    assert pebblpy.solve(Editing(5)).solutions == ((0, [1, 2]),)


def test_a_plain_solve_prunes_ties_and_an_enumeration_orders_them_by_content():
    problem = Leaves(0.1 + 0.2, 0.3, 0.3, 0.1 + 0.2)
    assert pebblpy.solve(problem).nodes == 2
    assert [s.solution for s in pebblpy.solve(problem, best=3).solutions] == [0, 1, 2]


def test_large_integers_are_compared_exactly():
    big = 10**30
    problem = Leaves(big + 2, big, big + 1, big + 3, sense="maximize")
    assert pebblpy.solve(problem).value == big + 3
    assert values(pebblpy.solve(problem, within_abs=1)) == [big + 3, big + 2]
    assert values(pebblpy.solve(problem, best=3)) == [big + 3, big + 2, big + 1]


def test_unsigned_numpy_values_do_not_wrap_around():
    assert pebblpy.solve(Leaves(*np.uint8([0, 7, 3]), sense="maximize")).value == 7


def test_an_unbounded_solution_ends_the_search():
    result = pebblpy.solve(Leaves(1, -math.inf, 2))
    assert (result.status, result.value, result.gap) == ("optimal", -math.inf, 0)


def test_an_infeasible_problem_has_no_value():
    result = pebblpy.solve(RandomTree(20, seed=0, feasible=0, sense="maximize"))
    assert (result.status, result.value, result.bound) == ("infeasible", None, -math.inf)


def test_identity_merges_solutions_that_differ_in_form():
    class Parity(Leaves):
        def identity(self, solution):
            return solution % 2

    assert values(pebblpy.solve(Parity(4, 3, 2, 1), best=9)) == [1, 2]


@pytest.mark.parametrize("workers", [1, 3])
def test_a_time_limit_stops_an_endless_search_and_progress_is_reported(workers):
    moments, lists = [], []
    result = pebblpy.solve(
        Endless(),
        time_limit="300ms",
        workers=workers,
        progress=moments.append,
        on_solutions=lists.append,
    )
    assert result.status == "time_limit"
    assert result.bound < 0 <= result.value
    assert moments[-1] == result.statistics.history[-1]
    assert moments[-1].nodes == result.nodes == sum(r.nodes for r in result.statistics.ranks)
    assert lists[-1] == result.solutions


def test_a_long_bound_can_see_the_deadline():
    class Patient(Endless):
        def bound(self, node):
            while pebblpy.context().seconds_left:
                time.sleep(0.01)
            return -1

    result = pebblpy.solve(Patient(), time_limit=0.2)
    assert (result.status, result.nodes) == ("time_limit", 1)


@pytest.mark.parametrize("number", [signal.SIGUSR1, signal.SIGTERM, signal.SIGINT, signal.SIGHUP])
def test_a_signal_gives_the_result_so_far_and_the_handler_is_put_back(number, request):
    class Signalling(Endless):
        def bound(self, node):
            if node == (3, 0):
                os.kill(os.getpid(), number)
            return super().bound(node)

    request.addfinalizer(partial(signal.signal, number, signal.signal(number, signal.SIG_DFL)))
    result = pebblpy.solve(Signalling())
    assert (result.status, result.value is None) == ("interrupted", False)
    assert signal.getsignal(number) == signal.SIG_DFL
    assert pebblpy.solve(Leaves(1, 2)).status == "optimal"


def test_a_hang_up_stays_ignored_under_nohup(request):
    ignored = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    request.addfinalizer(partial(signal.signal, signal.SIGHUP, ignored))

    class HungUp(Leaves):
        def root(self):
            os.kill(os.getpid(), signal.SIGHUP)

    assert pebblpy.solve(HungUp(1, 2)).status == "optimal"


def test_an_exception_on_any_thread_reaches_the_caller():
    class Failing(Endless):
        def bound(self, node):
            return 1 / (pebblpy.context().rank - 2) * 0 - 1

    with pytest.raises(ZeroDivisionError):
        pebblpy.solve(Failing(), workers=3)


@pytest.mark.parametrize("leaves", [(math.nan,), (1.0, math.nan)])
def test_nan_is_an_error_and_not_a_pruned_node(leaves):
    with pytest.raises(pebblpy.ProblemError, match=r"(?i)nan"):
        pebblpy.solve(Leaves(*leaves), best=2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"best": 0}, "best must be a whole number, 1 or more"),
        ({"best": 2.5}, "best must be a whole number"),
        ({"gap": math.nan}, "gap must be a number"),
        ({"gap": 0.1, "best": 2}, "cannot be combined"),
        ({"within_rel": 5}, "within_rel must be a number from 0 to 1"),
        ({"time_limit": "soon"}, "time_limit: 'soon' is not a duration"),
        ({"time_limit": -1}, "not a duration"),
        ({"memory_limit": "4 apples"}, "not a size"),
        ({"order": "random"}, "order must be one of"),
        ({"workers": 0}, "workers must be a whole number from 1"),
        ({"workers": None}, "workers must be a whole number from 1"),
        ({"workers": 2}, "mpiexec -n 2"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(pebblpy.InputError, match=message):
        pebblpy.solve(Leaves(1), **options)


def test_options_may_be_numpys_unsigned_integers():
    options = dict.fromkeys(["best", "seed", "cluster_size"], np.uint32(2))
    result = pebblpy.simulate(Leaves(1, 2, 3), pebblpy.Machine(np.uint32(5), 0.01), **options)
    assert (result.status, len(result.solutions)) == ("optimal", 2)


def test_a_serial_plain_solve_starts_neither_mpi_nor_numba():
    program = (
        "import sys, pebblpy; from tests.engine.problems import Knapsack;"
        "pebblpy.solve(Knapsack(5, 1), comm=pebblpy.world());"
        "print({'mpi4py', 'numba'} & sys.modules.keys())"
    )
    assert run("python", "-c", program).stdout == "set()\n"


@pytest.mark.parametrize("workers", [1, 2])
def test_any_ties_ends_a_list_among_endless_ties(workers):
    class Plateau(Endless):
        any_ties = True

        def bound(self, node):
            return 0

        def solutions(self, node):
            yield 0, node

    result = pebblpy.solve(Plateau(), best=3, workers=workers)
    assert (result.status, values(result)) == ("optimal", [0, 0, 0])
