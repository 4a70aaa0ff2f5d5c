"""The LP optimum and its bound, against one LP over every monomial."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

from pebblpy.apps.lpboost import Dataset, Settings, fit, master, read_table
from pebblpy.apps.lpboost.boosting import Boosting, Budget
from pebblpy.apps.lpboost.examples import Examples
from pebblpy.apps.lpboost.features import Features
from tests.support import shared


def random_problem(seed, rows=60, width=5):
    random = np.random.default_rng(seed)
    features = random.random((rows, width)) < random.uniform(0.2, 0.8, width)
    truth = features[:, 0] & ~features[:, 1] | features[:, 2] & features[:, 3]
    return features, truth ^ (random.random(rows) < 0.05)


def as_dataset(features, positive):
    return Dataset.of(pd.DataFrame(features), positive)


def full_lp(features, positive, nu, max_degree=None):
    rows, width = features.shape
    covers = [
        np.all([features[:, f] == bit for f, bit in enumerate(pattern) if bit is not None], axis=0)
        * np.ones(rows)
        for pattern in itertools.product([None, True, False], repeat=width)
        if width - pattern.count(None) <= (max_degree or width)
    ]
    votes = np.array(covers).T * np.where(positive, 1, -1)[:, None]
    votes = np.hstack([votes, -votes])
    rules = votes.shape[1]
    return -linprog(
        c=np.r_[np.zeros(rules), np.full(rows, 1 / (nu * rows)), -1],
        A_ub=np.hstack([-votes, -np.eye(rows), np.ones((rows, 1))]),
        b_ub=np.zeros(rows),
        A_eq=[np.r_[np.ones(rules), np.zeros(rows + 1)]],
        b_eq=[1],
        bounds=[(0, None)] * (rules + rows) + [(None, None)],
    ).fun


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("nu", [0.001, 0.2, 0.5, 1.0])
@pytest.mark.parametrize("max_degree", [None, 1, 2])
def test_plain_fit_proves_the_optimum_of_the_full_lp(seed, nu, max_degree):
    features, positive = random_problem(seed)
    result = fit(as_dataset(features, positive), Settings.plain(nu, max_degree=max_degree))
    optimum = full_lp(features, positive, nu, max_degree)
    assert result.status == "optimal"
    assert result.lp.objective == pytest.approx(optimum, abs=1e-9)
    assert result.lp.bound == pytest.approx(optimum, abs=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_a_tiny_working_set_gives_the_same_optimum(seed, monkeypatch):
    monkeypatch.setattr(master, "WORKING_EXAMPLES", 3)
    features, positive = random_problem(seed, rows=150, width=6)
    result = fit(as_dataset(features, positive), Settings.plain(0.3))
    assert result.lp.objective == pytest.approx(full_lp(features, positive, 0.3), abs=1e-9)


def test_the_model_reaches_the_reported_objective():
    features, positive = random_problem(7)
    data = as_dataset(features, positive)
    result = fit(data, Settings.plain(0.25))
    scores = result.model.scores(data.frame)
    margins = (scores[:, 1] - scores[:, 0]) * np.where(positive, 1, -1)
    assert np.sort(margins)[:15].mean() == pytest.approx(result.lp.objective, abs=1e-9)


@pytest.mark.parametrize("budget", [Budget(rounds=1), Budget(nodes=1), Budget(deadline=0)])
def test_objective_and_bound_enclose_the_optimum_at_any_stop(budget):
    features, positive = random_problem(1, rows=150, width=6)
    data = as_dataset(features, positive)
    boosting = Boosting(Examples.merging(data, Features.learn(data)), 1, 0.3, None, budget)
    while search := boosting.next_search():
        boosting.finish_search(search.run())
    optimum = full_lp(features, positive, 0.3)
    assert boosting.stop in ("work_limit", "time_limit")
    assert boosting.state.objective - 1e-12 <= optimum <= boosting.state.bound + 1e-12


def test_a_cap_on_rules_holds_without_a_refit_and_ends_the_claim_of_optimality():
    result = fit(as_dataset(*random_problem(1, rows=150)), Settings.plain(0.2, max_rules=4))
    assert result.status == "rule_limit"
    assert 0 < len(result.model.rules) <= 4
    assert result.lp.objective < result.lp.bound


@pytest.mark.parametrize(
    ("name", "optimum"),
    [("hungheart72var.bin.txt", 0.0795030364), ("spambase.data.ss75.bin.txt", 0.1400387001)],
)
def test_published_objectives(name, optimum):
    data = Dataset.of(*read_table(shared(f"data/mma/{name}")).split())
    result = fit(data, Settings.plain(0.333333333333))
    assert result.status == "optimal"
    assert result.lp.objective == pytest.approx(optimum, abs=1e-10)
    assert result.lp.bound == pytest.approx(optimum, abs=1e-9)
