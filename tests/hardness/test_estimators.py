import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

from pebblpy import InputError
from pebblpy.apps import hardness
from pebblpy.apps.hardness import HierarchicalModel, RuntimeForest, RuntimeRidge, Selector
from pebblpy.apps.hardness.models import smoothing
from pebblpy.apps.hardness.models.portfolio import elapsed


def uniform(rows, columns, seed=0):
    return np.random.default_rng(seed).random((rows, columns))


def rmse(predicted, actual):
    return np.sqrt(np.mean((predicted - actual) ** 2))


@pytest.mark.parametrize(
    "estimator", [RuntimeForest(3), RuntimeRidge(), HierarchicalModel()], ids=repr
)
def test_scikit_learns_own_checks_pass(estimator):
    results = check_estimator(estimator, on_skip=None, on_fail=None)
    assert [each["check_name"] for each in results if each["status"] == "failed"] == []


@pytest.mark.parametrize("estimator", [RuntimeForest(20), RuntimeRidge()], ids=repr)
def test_censored_runs_count_as_lower_bounds(estimator):
    table = uniform(300, 3)
    times = 3 * table[:, 0]
    bounds = np.where(table[:, 0] > 0.3, 1 + 2 * uniform(300, 1, seed=1)[:, 0], 9)
    censored, seen = times > bounds, np.minimum(times, bounds)
    naive = estimator.fit(table, seen, np.zeros(300, bool)).predict(table, capped=False)
    aware = estimator.fit(table, seen, censored).predict(table, capped=False)
    assert rmse(aware, times) < 0.7 * rmse(naive, times)
    with pytest.raises(InputError, match="every run timed out"):
        estimator.fit(table, seen, np.ones(300, bool))


def test_the_forest_knows_where_it_is_unsure():
    table, noise = uniform(600, 2), np.random.default_rng(1).normal(size=600)
    noisy = table[:, 1] > 0.5
    times = table[:, 0] + noise * np.where(noisy, 0.5, 0.05)
    mean, deviation = RuntimeForest(30).fit(table[:400], times[:400]).predict(table[400:], True)
    assert deviation[noisy[400:]].mean() > 2 * deviation[~noisy[400:]].mean()
    assert 0.7 < np.mean(abs(mean - times[400:]) < 1.14 * deviation) < 0.92


def test_a_table_of_several_kernel_blocks_is_fitted_as_well(monkeypatch):
    monkeypatch.setattr(smoothing, "BLOCK_ROWS", 70)
    table = uniform(300, 2)
    forest = RuntimeForest(10).fit(table[:200], table[:200, 0])
    assert rmse(forest.predict(table[200:]), table[200:, 0]) < 0.05


def test_the_ridge_finds_a_product_and_stays_tame_on_wild_features():
    table = uniform(400, 8)
    times = 4 * table[:, 2] * table[:, 5] + 0.2 * uniform(400, 1, seed=1)[:, 0]
    ridge = RuntimeRidge().fit(np.exp(30 * table), times)
    assert {(2,), (5,), (2, 5)} == {tuple(sorted(term)) for term in ridge.terms_[:3]}
    assert 3 < ridge.predict(np.full((1, 8), 1e300), capped=False)[0] < 5


@pytest.mark.parametrize("estimator", [RuntimeForest(20), RuntimeRidge()], ids=repr)
def test_categorical_and_conditional_parameters_are_features(estimator):
    size, knob, choice = uniform(400, 3).T
    mode = np.array(["plain", "fancy", "slow"])[(3 * choice).astype(int)]
    knob = np.where(mode == "fancy", knob, np.nan)
    times = size + np.select([mode == "fancy", mode == "slow"], [-2 * knob, 2])
    table = pd.DataFrame({"size": size, "mode": mode, "knob": knob})
    assert rmse(estimator.fit(table[:300], times[:300]).predict(table[300:]), times[300:]) < 0.15


def test_the_hierarchical_model_beats_a_flat_one_when_kinds_differ():
    table = uniform(600, 4)
    kinds = np.where(table[:, :3].sum(axis=1) > 1.5, "unsat", "sat").astype(object)
    times = np.where(kinds == "sat", table[:, 3], 4 - 2 * table[:, 3])
    kinds[:10], kinds[10] = None, "crashed"
    model = HierarchicalModel().fit(table[:400], times[:400], kinds[:400])
    flat = RuntimeRidge().fit(table[:400], times[:400])
    assert list(model.classes_) == ["sat", "unsat"]
    errors = [rmse(each.predict(table[400:]), times[400:]) for each in (model, flat)]
    assert errors[0] < errors[1]


def test_importance_credits_one_of_two_twins_and_no_noise():
    table = pd.DataFrame(uniform(300, 4), columns=["peak", "slope", "noise", "more noise"])
    table["twin"] = 10 ** table["peak"]
    costs = hardness.cost_of_omission(table, table["slope"] - 6 * abs(table["peak"] - 0.5))
    assert list(costs.index) == ["peak", "slope"]
    assert costs["peak"] == 100 > costs["slope"] > 0
    assert hardness.cost_of_omission(table, np.ones(300)).empty


def test_the_selector_picks_by_features_and_presolves_what_they_do_not_tell():
    size, luck = uniform(200, 2).T
    seconds = pd.DataFrame(
        {
            "small": np.where(size < 0.4, 20, 100),
            "large": np.where(size > 0.6, 20, 100),
            "lucky": np.where(luck < 0.2, 1, 100),
        }
    )
    selector = Selector(cutoff=100, n_estimators=20).fit(size[:, None], seconds)
    assert np.mean(selector.predict(size[size < 0.4, None]) == "small") > 0.7
    assert selector.presolvers_ == [("lucky", 1)]
    assert -selector.score(size[:, None], seconds) < 300


def test_the_selector_keeps_to_the_single_best_when_its_rival_is_a_gamble():
    noise, luck = uniform(100, 3), uniform(100, 1, seed=1)[:, 0]
    seconds = np.column_stack([np.full(100, 20), np.where(luck < 0.8, 10, 100)])
    selector = Selector(cutoff=100, n_estimators=10).fit(noise, seconds)
    assert not selector.predict(uniform(50, 3, seed=2)).any()


def test_the_selector_seldom_mistakes_repeated_luck_for_skill():
    """The rival is the faster on half of the instances, and the features do not tell which."""
    instances, strays = np.arange(60).repeat(3), 0
    for seed in range(20):
        table = uniform(60, 4, seed)[instances]
        seconds = np.column_stack([np.full(180, 20), np.where(table[:, 3] < 0.5, 5, 60)])
        selector = Selector(100, n_estimators=10).fit(table[:, :3], seconds, groups=instances)
        strays += selector.predict(uniform(50, 3, seed=20)).any()
    assert strays <= 3


def test_presolvers_and_features_are_paid_for():
    seconds = np.array([[1, 50], [9, 50], [9, np.inf]])
    assert list(elapsed(seconds, np.ones(3, int), [(0, 2.0)], 0.5)) == [1, 52.5, np.inf]
