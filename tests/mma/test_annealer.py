import itertools
import sys

import dimod
import numpy as np
import pytest

import pebblpy
from pebblpy import InputError, Pause
from pebblpy.apps.cli import kinds
from pebblpy.apps.lpboost import LPBoostClassifier
from pebblpy.apps.mma import DominanceMMA, Monomial, annealer, local_search, random_instance
from pebblpy.apps.mma.covers import Covers
from pebblpy.apps.mma.neighbourhoods import Neighbourhoods
from tests.mma.oracle import all_covers, awkward_instance, check_solutions, near
from tests.support import run


def solutions_in(steps):
    return [step for step in steps if step and not isinstance(step, pebblpy.Pause)]


def test_a_model_is_the_signed_value_plus_a_cost_for_each_literal():
    instance = random_instance(40, 3, 2, seed=1)
    covers = Covers(instance, None)
    states = np.array(list(itertools.product((1, -1), repeat=6)), np.int8)
    monomials = [Monomial(np.array(covers.columns.literals)[state < 0]) for state in states]
    signed = np.where(instance.labels, 1, -1) * instance.weights / instance.weights.sum()
    values = np.array([signed @ monomial.covers(instance.features) for monomial in monomials])
    encodings = Neighbourhoods(covers, True, np.random.default_rng(0))
    for sign, (model, _) in zip((1, -1), encodings, strict=False):
        costs = model.energies(states) + sign * values
        assert costs[1] > costs[0]
        assert costs == pytest.approx(costs[0] + (costs[1] - costs[0]) * (states < 0).sum(axis=1))


@pytest.mark.parametrize("seed", range(24))
def test_what_the_sampler_finds_is_valid_and_changes_no_list(seed):
    instance, max_degree = awkward_instance(seed), [None, 1, 2, 0][seed % 4]
    problem = DominanceMMA(instance, max_degree, "sa")
    for found in solutions_in(itertools.islice(problem.heuristic(seed), 12)):
        check_solutions(instance, max_degree, [found])
    expected = sorted(all_covers(instance, max_degree).values(), reverse=True)[:5]
    listed = pebblpy.solve(problem, best=5).solutions
    assert [value for value, _ in listed] == near(expected, instance)


def test_the_default_waits_and_then_beats_the_local_search():
    instance = random_instance(1000, 40, 8, seed=1)
    steps = DominanceMMA(instance).heuristic(0)
    assert next(steps) == Pause(annealer.LONGEST_DELAY)
    found = solutions_in(itertools.islice(steps, 120))
    assert max(found)[0] > local_search(instance, 1)[0][0]


def test_a_small_solve_imports_no_dimod():
    script = (
        "import sys, pebblpy; from pebblpy.apps.mma import *;"
        "pebblpy.solve(DominanceMMA(random_instance(50, 4, 4, 0))); print('dimod' in sys.modules)"
    )
    assert run(sys.executable, "-c", script).stdout == "False\n"


def test_all_the_searches_of_a_fit_stop_at_one_cap(caplog):
    class Capped(dimod.RandomSampler):
        paid, calls = True, 0

        def sample(self, bqm, **_):
            self.calls += 1
            raise InputError("the cap is reached")

    instance, sampler = random_instance(40, 3, 3, seed=0), Capped()
    plain = {"nu": 0.5, "refit": False, "max_rules": None, "max_degree": None}
    fits = [LPBoostClassifier(**plain, heuristic=each, n_jobs=2) for each in (None, "sa", sampler)]
    bounds = [fit.fit(instance.features, instance.labels).result_.lp.bound for fit in fits]
    assert bounds == pytest.approx(bounds[:1] * 3)
    assert sampler.calls == len(caplog.records) == 1


def test_the_command_line_names_a_heuristic(tmp_path):
    path = tmp_path / "instance.txt"
    path.write_text("011\n100\n110\n")
    for name, runs in (("none", False), ("late", True), ("SA", True)):
        problem = kinds.load("mma", [str(path)], heuristic=name).problem
        assert bool(solutions_in(itertools.islice(problem.heuristic(0), 20))) == runs
    with pytest.raises(InputError, match="takes no --heuristic"):
        kinds.load("knapsack", [str(path)], heuristic="sa")
