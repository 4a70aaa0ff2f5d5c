from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pebblpy
from pebblpy.apps.knapsack import CLASSES, Instance, Knapsack, random_instance
from tests.knapsack.oracle import as_reported, best_by_dynamic_programming, every_packing


class Unaided(Knapsack):
    """Without start solutions, which would hide a search that loses the optimum."""

    def initial_solutions(self):
        return ()


@st.composite
def numbers(draw):
    """A capacity, weights and values: tied, correlated, long, fractional, zero and negative."""
    size, largest = draw(st.integers(0, 9)), draw(st.sampled_from([3, 12, 100]))

    def column(low, high):
        return draw(st.lists(st.integers(low, high), min_size=size, max_size=size))

    weights = column(0, largest)
    slope, offset = draw(st.sampled_from([(0, 0), (1, 0), (1, 5), (1, -5)]))
    noise = column(-1, draw(st.sampled_from([-1, 1, largest])))
    values = [slope * w + offset + 1 + extra for w, extra in zip(weights, noise, strict=True)]
    weight_scale, value_scale = (draw(st.sampled_from([1, 10**far])) for far in (24, 12))
    weights = [w * weight_scale + last for w, last in zip(weights, column(0, 1), strict=True)]
    values = [v * value_scale + (value_scale > 1) * (i % 3) for i, v in enumerate(values)]
    chosen = sum(w * taken for w, taken in zip(weights, column(0, 1), strict=True))
    capacity = max(chosen + draw(st.integers(-1, 2)), 0)
    unit = draw(st.sampled_from([1, 2, Fraction(1, 10)]))
    worth = unit if value_scale == 1 else 1
    return capacity * unit, [w * unit for w in weights], [v * worth for v in values]


def simulate(problem, **options):
    machine = pebblpy.Machine(ranks=5, node_seconds=0.01)
    return pebblpy.simulate(problem, machine, cluster_size=2, **options)


def on_threads(problem, **options):
    return pebblpy.solve(problem, workers=2, **options)


solvers = st.sampled_from([pebblpy.solve] * 4 + [on_threads, simulate])
variants = st.sampled_from([Unaided, Knapsack])
table_sizes = st.sampled_from([0, 0, 12, 10_000])


@settings(max_examples=250)
@given(numbers(), variants, table_sizes, solvers)
def test_the_optimum_is_that_of_brute_force(numbers, variant, table_states, solve):
    packings = every_packing(*numbers)
    result = solve(variant(Instance(*numbers), table_states))
    assert result.status == "optimal"
    assert packings[result.solution] == max(packings.values())
    assert result.value == as_reported(packings[result.solution])


@settings(max_examples=200)
@given(numbers(), variants, table_sizes, solvers, st.data())
def test_an_enumeration_loses_no_solution(numbers, variant, table_states, solve, data):
    packings = every_packing(*numbers)
    ranked = sorted(packings.values(), reverse=True)
    top, last = ranked[0], data.draw(st.sampled_from(ranked))
    options, wanted = data.draw(
        st.sampled_from(
            [
                ({"best": 7}, ranked[:7]),
                ({"within_abs": as_reported(top - last)}, [v for v in ranked if v >= last]),
                ({"within_rel": 0.25}, [v for v in ranked if 4 * v >= 3 * top]),
                ({"cutoff": as_reported(last)}, [v for v in ranked if v > last]),
            ]
        )
    )
    found = solve(variant(Instance(*numbers), table_states), **options).solutions
    assert [packings[packing] for _, packing in found] == wanted
    assert [value for value, _ in found] == list(map(as_reported, wanted))
    assert len(set(found)) == len(found)


@pytest.mark.parametrize("kind", CLASSES)
def test_the_standard_classes_agree_with_dynamic_programming(kind):
    for seed, fill in enumerate([0.05, 0.3, 0.5, 0.8]):
        small, large = (random_instance(kind, items, 500, fill, seed) for items in (30, 300))
        for problem in (Unaided(small, 0), Unaided(small, 300), Knapsack(large)):
            result, instance = pebblpy.solve(problem), problem.instance
            assert result.value == best_by_dynamic_programming(instance)
            assert instance.weight_of(result.solution) <= instance.capacity


@pytest.mark.parametrize("kind", CLASSES)
def test_ten_thousand_items_take_few_nodes(kind):
    problem = Knapsack(random_instance(kind, 10_000, largest=10_000))
    assert pebblpy.solve(problem, node_limit=100_000).status == "optimal"


def test_the_bound_stays_tight_for_the_largest_values():
    weights = [2**47 + item**2 for item in range(60)]
    instance = Instance(sum(weights[10:40]), weights, weights)
    result = pebblpy.solve(Knapsack(instance), node_limit=100_000)
    assert (result.status, result.value) == ("optimal", instance.capacity)


def test_decimals_fit_as_written():
    assert pebblpy.solve(Knapsack(Instance(0.3, [0.1, 0.2], [0.1, 0.2]))).solutions == (
        (0.3, (0, 1)),
    )
    assert pebblpy.solve(Knapsack(Instance(1, [1, 1e-25], [2, 1]))).solution == (0,)


@pytest.mark.parametrize("seed", range(10))
def test_floats_with_all_their_digits(seed):
    weights, values = np.random.default_rng(seed).random((2, 10)) ** 3 * 100
    instance = Instance(weights.sum() / 3, weights, values)
    packings = every_packing(instance.capacity, instance.weights, instance.values)
    found = pebblpy.solve(Knapsack(instance), best=5).solutions
    assert [packing for _, packing in found] == sorted(packings, key=packings.get)[::-1][:5]
    assert pebblpy.solve(Knapsack(instance)).solutions == found[:1]


def test_a_checkpoint_resumes_with_other_tables(tmp_path):
    instance = random_instance("weakly", 60)
    stopped = pebblpy.solve(Unaided(instance, 0), best=9, node_limit=40, checkpoint=tmp_path)
    resumed = pebblpy.solve(Unaided(instance), best=9, checkpoint=tmp_path)
    assert (stopped.status, resumed.resumed_nodes) == ("node_limit", 40)
    assert resumed.solutions == pebblpy.solve(Knapsack(instance), best=9).solutions


@settings(max_examples=60)
@given(numbers(), variants, table_sizes, st.sampled_from([None, 0, 1, 2]))
def test_the_bound_is_true_and_meets_the_optimum(numbers, variant, table_states, node_limit):
    optimum = as_reported(max(every_packing(*numbers).values()))
    result = pebblpy.solve(variant(Instance(*numbers), table_states), node_limit=node_limit)
    assert result.bound == optimum if result.status == "optimal" else result.bound >= optimum


@pytest.mark.parametrize(("loss", "status"), [(-1, "optimal"), (-9 * 10**15, "gap")])
def test_values_too_long_for_the_search_leave_a_true_bound(loss, status):
    values = [Fraction(f"0.{digits}") for digits in ("30000000000000004", "1", "20000000000000007")]
    result = pebblpy.solve(Unaided(Instance(2, [2, 1, 1, 1], [*values, loss])))
    assert result.status == status
    assert result.bound >= values[1] + values[2]


def test_a_huge_loss_hides_no_small_gain():
    result = pebblpy.solve(Unaided(Instance(2, [2, 1, 1, 1], [1.1, 0.6, 0.6, -8e14])))
    assert (result.status, result.value, result.bound) == ("optimal", 1.2, 1.2)


CAMPING = Instance(10, [6, 4.5, 4], [30, 14, 16.5])


@pytest.mark.parametrize("given", [(2, 0), [0, 2], {2, 0}, np.array([2, 0], np.uint8)])
def test_a_start_is_normalised_and_valued_again(given):
    listed = pebblpy.solve(Knapsack(CAMPING), best=3, start=[(99, given)]).solutions
    assert listed == ((46.5, (0, 2)), (30.5, (1, 2)), (30, (0,)))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ((0, 1), "weigh 0.5 more than the capacity"),
        ((1, 0, 1), "item 1 is taken twice"),
        ((3,), "no item 3"),
        ((-1,), "no item -1"),
        ([True, False], "no item True"),
        (["tent"], "no item 'tent'"),
        (None, "a collection of item numbers"),
    ],
)
def test_an_infeasible_start_is_refused(given, message):
    with pytest.raises(pebblpy.InputError, match=message):
        pebblpy.solve(Knapsack(CAMPING), start=[(1, given)])


def test_a_completion_that_is_just_too_heavy_does_not_hide_the_solution_that_it_extends():
    instance = Instance(10**24 + 1, [10**24, 10**24 + 1, 1], [1, 1, 1])
    assert pebblpy.solve(Unaided(instance, table_states=12)).solutions == ((2, (0, 2)),)
