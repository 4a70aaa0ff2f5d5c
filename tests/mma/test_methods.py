import csv
import itertools
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pebblpy
from pebblpy.apps.mma import (
    DominanceMMA,
    Instance,
    Monomial,
    PublishedMMA,
    random_instance,
    read_instance,
    workspace,
)
from tests.mma.oracle import (
    METHODS,
    all_covers,
    awkward_instance,
    check_against_brute_force,
    check_solutions,
    cover_of,
    near,
    unaided,
)
from tests.support import run, shared

instances = st.integers(0, 2**32).map(awkward_instance)
degrees = st.sampled_from([None, None, None, 1, 2, 2, 3, 3, 4, 0])
counts = st.sampled_from([2, 5, 25, 100, 5000])
orders = st.sampled_from(["best", "depth", "breadth"])


def examples(count):
    return settings(max_examples=count, derandomize=True, deadline=None)


@examples(150)
@given(instances, degrees, counts)
def test_both_methods_agree_with_brute_force(instance, max_degree, best):
    check_against_brute_force(instance, max_degree, best, aided=True)


@examples(25)
@given(instances, degrees, counts, st.booleans(), st.sampled_from([2, 3]))
def test_threads_give_the_serial_list(instance, max_degree, best, aided, workers):
    found = check_against_brute_force(instance, max_degree, best, aided, workers=workers)
    assert found == pebblpy.solve(DominanceMMA(instance, max_degree), best=best).solutions


@pytest.mark.parametrize("ranks", [1, 2, 3, 5, 8, 16])
def test_ranks_give_the_serial_list(ranks):
    finished = run(sys.executable, "-m", "tests.mma.on_ranks", ranks=ranks)
    assert finished.stdout.strip() == f"agreed on {ranks} ranks", finished.stderr


@examples(200)
@given(instances, degrees, counts, st.sampled_from(METHODS), orders)
def test_the_search_needs_no_heuristic(instance, max_degree, best, method, order):
    problem = unaided(method(instance, max_degree))
    values = sorted(all_covers(instance, max_degree).values(), reverse=True)
    assert pebblpy.solve(problem, order=order).value == near(values[0], instance)
    found = pebblpy.solve(problem, order=order, best=best).solutions
    assert [value for value, _ in found] == near(values[:best], instance)


@pytest.mark.parametrize("tables", [1, 2, 3])
def test_a_full_arena_changes_no_answer(monkeypatch, tables):
    problem = unaided(DominanceMMA(random_instance(150, 6, 8, seed=tables)))
    expected = pebblpy.solve(problem, best=10).solutions
    monkeypatch.setattr(workspace, "ARENA_TABLES", tables)
    assert pebblpy.solve(problem, best=10).solutions == expected


@pytest.mark.parametrize("max_degree", [None, 2, 3, 4])
@pytest.mark.parametrize("shape", [(60, 3, 9), (70, 12, 2), (25, 3, 20)])
def test_methods_agree_beyond_brute_force(shape, max_degree):
    instance = random_instance(*shape, seed=5)
    first, second = (pebblpy.solve(method(instance, max_degree), best=40) for method in METHODS)
    assert first.solutions == second.solutions
    problem = unaided(DominanceMMA(instance, max_degree))
    assert pebblpy.solve(problem).value == near(first.value, instance)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("rule", [{"within_abs": 0.05}, {"within_rel": 0.3}, {"cutoff": 0.15}])
def test_tolerances_and_cutoffs_select_covers(method, rule):
    instance = random_instance(40, 4, 3, seed=2)
    values = all_covers(instance)
    optimum = max(values.values())
    least = rule.get(
        "cutoff", optimum * (1 - rule.get("within_rel", 0)) - rule.get("within_abs", 0)
    )
    found = pebblpy.solve(method(instance), **rule).solutions
    assert len(found) > 1
    assert {cover_of(instance, monomial) for _, monomial in found} == {
        cover for cover, value in values.items() if value >= least
    }


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("missing", "max_degree"), [(0, None), (1, None), (1, 2), (2, 2)])
def test_the_empty_cover_needs_a_consistent_monomial(method, missing, max_degree):
    cube = np.array(list(itertools.product([0, 1], repeat=3)))[missing:]
    instance = Instance(cube, cube.sum(axis=1) % 2, np.ones(len(cube)))
    found = pebblpy.solve(method(instance, max_degree), best=100).solutions
    assert {cover_of(instance, each) for _, each in found} == set(all_covers(instance, max_degree))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("max_degree", [None, 4])
def test_copies_of_features_do_not_multiply_the_enumeration(method, max_degree):
    plain = random_instance(40, 6, 2, seed=3)
    copied = Instance(np.tile(plain.features, 12), plain.labels, plain.weights)
    result = pebblpy.solve(method(copied, max_degree), best=200, node_limit=40_000)
    assert result.status == "optimal"
    assert result.solutions == pebblpy.solve(method(plain, max_degree), best=200).solutions


@pytest.mark.parametrize("method", METHODS)
def test_no_rows_leave_the_empty_monomial(method):
    instance = Instance(np.zeros((0, 3), bool), np.zeros(0, bool), np.zeros(0))
    assert pebblpy.solve(method(instance), best=5).solutions == ((0.0, Monomial()),)


@pytest.mark.parametrize(("rows", "features"), [(200, 700), (100_000, 40)])
def test_a_planted_rule_is_found_in_a_large_instance(rows, features):
    table = np.random.default_rng(1).random((rows, features)) < 0.5
    planted = Monomial((2, 2 * features - 1))
    labels = planted.covers(table)
    instance = Instance(table, labels, np.where(labels, 4.0, 1.0))
    problem = unaided(DominanceMMA(instance))
    assert pebblpy.solve(problem).solutions == ((4.0 * labels.sum(), planted),)


def test_a_node_limit_leaves_a_valid_bound():
    instance = random_instance(300, 8, 8, seed=1)
    stopped = pebblpy.solve(DominanceMMA(instance), node_limit=20)
    assert stopped.status == "node_limit"
    assert stopped.value <= pebblpy.solve(DominanceMMA(instance)).value <= stopped.bound
    check_solutions(instance, None, stopped.solutions)


def test_every_published_optimum():
    folder = shared("data/mma")
    for row in csv.DictReader((folder / "optima.csv").read_text().splitlines()):
        result = pebblpy.solve(DominanceMMA(read_instance(folder / row["file"])))
        assert result.value == pytest.approx(float(row["optimum"]), abs=1e-9), row["file"]


def test_the_published_method_proves_w23_within_its_node_budget():
    instance = read_instance(shared("data/mma/w23.hungheart72var.bin.txt"))
    result = pebblpy.solve(PublishedMMA(instance), node_limit=100_000)
    assert result.status == "optimal"
    assert result.value == near(pebblpy.solve(DominanceMMA(instance)).value, instance)


@pytest.mark.parametrize(
    ("shape", "optimum"), [((500, 10, 8), 0.097668042595), ((5000, 5, 8), 0.028341505318)]
)
def test_generated_optima(shape, optimum):
    result = pebblpy.solve(DominanceMMA(random_instance(*shape, seed=1)))
    assert result.value == pytest.approx(optimum, abs=1e-9)


@pytest.mark.parametrize("method", METHODS)
def test_the_fingerprint_follows_the_data_and_the_limit(method):
    def fingerprint(seed, max_degree):
        return repr(method(random_instance(5, 2, 2, seed), max_degree).fingerprint())

    assert fingerprint(1, None) == fingerprint(1, None)
    assert fingerprint(1, 1) != fingerprint(1, None) != fingerprint(2, None)


@pytest.mark.parametrize(
    ("method", "other_kernel"),
    [("DominanceMMA", "classes.best_split"), ("PublishedMMA", "expansion.expand")],
)
def test_a_method_does_not_load_the_other(method, other_kernel):
    program = (
        "import pebblpy, pebblpy.apps.mma as mma;"
        f"pebblpy.solve(mma.{method}(mma.random_instance(30, 4, 3, seed=1)), best=3);"
        f"print(mma.{other_kernel}.signatures)"
    )
    assert run(sys.executable, "-c", program).stdout == "[]\n"


@pytest.mark.parametrize("max_degree", [-1, 1.5])
def test_a_senseless_degree_limit_is_refused(max_degree):
    with pytest.raises(ValueError, match="max_degree"):
        DominanceMMA(random_instance(5, 2, 2, seed=1), max_degree)


def with_rows(instance, features, labels, weight):
    return Instance(
        np.vstack([instance.features, features]),
        np.append(instance.labels, labels),
        np.append(instance.weights, [weight] * len(labels)),
    )


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("weight", [1e11, 1e18, 1e200])
def test_a_huge_cancelling_pair_hides_no_optimum(method, weight):
    plain = random_instance(30, 4, 3, seed=4)
    paired = with_rows(plain, plain.features[[0, 0]], [0, 1], weight)
    result = pebblpy.solve(unaided(method(paired)))
    assert (result.status, result.gap) == ("optimal", 0)
    assert result.value == near(max(all_covers(plain).values()), plain)


@pytest.mark.parametrize("method", METHODS)
def test_weights_lost_to_rounding_leave_a_gap_and_a_true_bound(method):
    plain = random_instance(30, 2, 2, seed=4)
    parity = with_rows(plain, [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], 1e17)
    result = pebblpy.solve(method(parity, max_degree=1))
    assert result.status == "gap"
    assert result.bound >= max(all_covers(plain, 1).values())


@pytest.mark.parametrize("method", METHODS)
def test_an_optimum_of_zero_is_proved_with_equal_weights(method):
    square = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (250, 1))
    result = pebblpy.solve(method(Instance(square, square.sum(1) % 2, np.full(1000, 0.001)), 1))
    assert (result.status, result.value, result.bound) == ("optimal", 0, 0)


@pytest.mark.parametrize("form", [list, set, np.array, Monomial, lambda given: given[::-1] * 2])
def test_a_start_is_normalised_and_valued_again(form):
    problem = DominanceMMA(random_instance(30, 4, 3, seed=4), max_degree=2)
    listed = pebblpy.solve(problem, best=3).solutions
    start = [(99, form(monomial.literals)) for _, monomial in listed]
    assert pebblpy.solve(problem, best=3, start=start).solutions == listed


@pytest.mark.parametrize(
    ("literals", "message"),
    [((0, 4, 8), "max_degree is 2"), ((16,), "no literal 16"), ((4, 5), "its complement")],
)
def test_an_infeasible_start_is_refused(literals, message):
    problem = DominanceMMA(random_instance(30, 4, 3, seed=4), max_degree=2)
    with pytest.raises(pebblpy.InputError, match=message):
        pebblpy.solve(problem, start=[(1, Monomial(literals))])
