import pytest

import pebblpy
from pebblpy.apps.mma import DominanceMMA, Monomial, local_search, random_instance
from tests.mma.oracle import awkward_instance, check_solutions


@pytest.mark.parametrize("max_degree", [None, 0, 1, 2])
def test_solutions_are_distinct_valid_and_best_first(max_degree):
    for seed in range(40):
        instance = awkward_instance(seed)
        found = local_search(instance, 10, max_degree)
        assert 1 <= len(found) <= 10
        assert found == sorted(found, key=lambda solution: -solution[0])
        assert found == local_search(instance, 10, max_degree)
        check_solutions(instance, max_degree, found)


def test_it_fills_the_count_when_it_can():
    assert len(local_search(random_instance(200, 10, 6, seed=1), 25, max_degree=3)) == 25


def test_it_is_no_worse_than_its_starts():
    instance = random_instance(3000, 6, 8, seed=4)
    optimum = pebblpy.solve(DominanceMMA(instance))
    assert local_search(instance, 1, starts=[optimum.solution])[0][0] == optimum.value


def test_starts_cannot_break_the_rules():
    instance = random_instance(50, 6, 2, seed=1)
    starts = [Monomial((0, 1)), Monomial((0, 2, 4, 6)), Monomial()]
    check_solutions(instance, 2, local_search(instance, 50, max_degree=2, starts=starts))
