"""Weights and repeated rows never let validation see its own training rows."""

import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

from pebblpy.apps.lpboost import Binarizer, Dataset, Settings, fit
from pebblpy.apps.lpboost.observations import observe

from .support import mixed_table

QUICK = Settings(node_limit=0)
PATTERNS = pd.DataFrame(itertools.product("abcd", "xyz"), columns=["u", "v"])
ROUND, UNEVEN = np.full(12, 2000), 2001 + 37 * np.arange(12)
RATES = {
    "mixed": np.array([0.1, 0.8, 0.3, 0.6, 0.9, 0.2, 0.5, 0.7, 0.4, 0.2, 0.8, 0.1]),
    "mostly pure": np.array([0, 1, 1, 0, 0, 1, 0.3, 0, 1, 0.7, 1, 0]),
}


def normal_table(rows, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 8))).add_prefix("x")
    return frame, (frame["x0"] + random.normal(size=rows) > 0).to_numpy()


def bit_table(rows, bits, seed=0):
    random = np.random.default_rng(seed)
    return pd.DataFrame(random.integers(2, size=(rows, bits))), random.random(rows) < 0.5


FRAME, Y = normal_table(400)
SURVEY = np.random.default_rng(0).integers(500, 3000, 401)


def fitted(frame, y, weights=None, rows=slice(None), settings=QUICK):
    return fit(Dataset.of(frame.iloc[rows], y[rows], weights), settings)


def chances(result, frame):
    return result.model.probabilities(result.model.scores(frame))[:, 1]


def assert_honest(result):
    frame, y = normal_table(5000, seed=1)
    assert log_loss(y, chances(result, frame)) < 0.6
    assert result.validation.accuracy < 0.8


@pytest.fixture(scope="module")
def unweighted():
    return fitted(FRAME, Y)


@pytest.mark.parametrize("factor", [2, 1e11, 1e200, 1e-200])
def test_equal_weights_of_any_size_give_the_unweighted_model(factor, unweighted):
    result = fitted(FRAME, Y, np.full(400, factor))
    assert (result.model, result.validation) == (unweighted.model, unweighted.validation)
    assert_honest(result)


def test_a_table_twice_over_gives_the_model_of_the_table(unweighted):
    result = fitted(FRAME, Y, rows=np.tile(np.arange(400), 2))
    assert (result.model, result.validation) == (unweighted.model, unweighted.validation)
    assert result.train.rows == 800


def test_survey_weights_are_the_same_whole_and_divided_by_their_mean():
    whole, divided = (fitted(FRAME, Y, SURVEY[:400] / by) for by in (1, SURVEY.mean()))
    assert whole.model == divided.model
    assert_honest(whole)


def test_a_sampled_class_may_be_weighted_or_copied():
    kept = np.flatnonzero(~Y | (np.arange(400) % 5 == 0))
    weighted = fitted(FRAME, Y, np.where(Y[kept], 5, 1), kept)
    assert weighted.model == fitted(FRAME, Y, rows=kept.repeat(np.where(Y[kept], 5, 1))).model
    nearly = fitted(FRAME, Y, np.where(Y[kept], 5.0001, 1), kept)
    assert weighted.validation.log_loss == pytest.approx(nearly.validation.log_loss, abs=0.02)


def test_one_conflicting_pair_does_not_make_weights_counts():
    assert_honest(fitted(FRAME.iloc[np.r_[:400, 0]], np.append(Y, ~Y[0]), SURVEY))


def test_copies_that_differ_in_an_identifier_are_copies(unweighted):
    frame = pd.concat([FRAME, FRAME]).assign(loan=np.arange(800), code=[*map(hex, range(400))] * 2)
    result = fitted(frame, np.tile(Y, 2))
    assert result.model.rules == unweighted.model.rules
    assert "'loan', 'code'" in result.warnings[0]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("table", [mixed_table(60, 3), bit_table(150, 4), bit_table(150, 9)])
def test_rescaling_and_repeating_leave_the_observations_as_they_were(table, seed):
    (frame, y), random = table, np.random.default_rng(seed)
    weights = random.choice([np.ones(len(y)), random.random(len(y))])
    rows = np.tile(np.arange(len(y)), random.integers(1, 10))
    rescaled = weights[rows] * 10 ** random.uniform(-200, 200)
    once = observe(Dataset.of(frame, y, weights)).data
    again = observe(Dataset.of(frame.iloc[rows], y[rows], rescaled)).data
    for name in ("labels", "copies", "weights", "groups"):
        assert np.array_equal(getattr(once, name), getattr(again, name))


@pytest.mark.parametrize("copying", ["bootstrap", "partly", "weights"])
@pytest.mark.parametrize("columns", ["normal", "bits", "town"])
def test_noise_never_validates_or_holds_out_above_chance(columns, copying):
    random = np.random.default_rng(0)
    frame, y = bit_table(600, 10)
    if columns != "bits":
        frame = normal_table(600)[0]
    if columns == "town":
        frame["town"] = random.integers(150, size=600).astype(str)
    rows = {
        "bootstrap": random.integers(600, size=1800),
        "partly": np.r_[:600, :300, :300],
        "weights": np.arange(600),
    }[copying]
    weights = random.integers(1, 6, 600) if copying == "weights" else None
    result = fitted(frame, y, weights, rows, Settings(node_limit=0, holdout=0.3))
    assert result.validation.accuracy < 0.59
    assert result.validation.log_loss > 0.67
    assert result.holdout.share < 0.6
    assert result.train.rows + result.holdout.rows == len(rows)


def category_table(rows, shape):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(shape, size=(rows, len(shape)))).astype(str)
    return frame, random.random(rows) < 0.5


@pytest.mark.parametrize("copies", [1, 25])
def test_noise_in_recurring_patterns_does_not_validate(copies):
    result = fitted(*category_table(300, (30,)), rows=np.tile(np.arange(300), copies))
    assert result.validation.log_loss > 0.68


def test_a_class_oversampled_at_random_among_recurring_patterns_does_not_validate():
    frame, y = category_table(1000, (60, 2, 4))
    rare, common = np.flatnonzero(y)[:100], np.flatnonzero(~y)
    rows = np.r_[common, rare, np.random.default_rng(0).choice(rare, len(common) - 100)]
    assert fitted(frame, y, rows=rows).validation.log_loss > 0.68


def test_a_few_repeats_are_observations_whether_as_rows_or_as_weights():
    rows = np.r_[:400, 0]
    repeated = observe(Dataset.of(FRAME.iloc[rows], Y[rows])).data
    weighted = observe(Dataset.of(FRAME, Y, np.bincount(rows) / 7)).data
    assert repeated.copies.tolist() == weighted.copies.tolist() == [2] + [1] * 399


def test_a_large_table_keeps_copies_in_one_fold_too(monkeypatch):
    monkeypatch.setattr("pebblpy.apps.lpboost.folds.SHARED_FEATURES_FROM", 100)
    assert_honest(fitted(FRAME, Y, rows=np.random.default_rng(0).integers(400, size=2000)))


@pytest.mark.parametrize(
    ("rates", "sizes", "form"),
    [
        ("mixed", UNEVEN, "rows"),
        ("mixed", UNEVEN, "weights"),
        ("mixed", ROUND, "rows"),
        ("mixed", ROUND, "shares"),
        ("mostly pure", UNEVEN, "rows"),
        ("mostly pure", ROUND, "weights"),
    ],
)
def test_a_table_of_counts_gives_each_patterns_rate(rates, sizes, form):
    positives = np.rint(RATES[rates] * sizes).astype(int)
    frame, y = pd.concat([PATTERNS, PATTERNS]), np.repeat([False, True], 12)
    counts = np.r_[sizes - positives, positives]
    if form == "rows":
        result = fitted(frame, y, rows=np.arange(24).repeat(counts))
    else:
        result = fitted(frame, y, counts if form == "weights" else counts / counts.sum())
    assert chances(result, PATTERNS) == pytest.approx(RATES[rates], abs=0.04)


def test_a_holdout_takes_its_share_of_each_count():
    counts = np.rint(2000 * np.r_[1 - RATES["mixed"], RATES["mixed"]])
    frame, y = pd.concat([PATTERNS, PATTERNS]), np.repeat([False, True], 12)
    result = fitted(frame, y, counts, settings=Settings(node_limit=0, holdout=0.25))
    assert result.holdout.rows == 6000
    assert result.holdout.share == pytest.approx(result.train.share, abs=0.03)


@pytest.mark.parametrize("shape", [(30,), (3, 3, 3), (3, 4, 5)])
def test_categories_that_repeat_by_chance_are_learnt_one_by_one(shape):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(itertools.product(*map(range, shape))).astype(str)
    y = random.random(len(frame)) < 0.5
    result = fitted(frame, y, rows=random.integers(len(frame), size=10 * len(frame)))
    assert result.validation.accuracy > 0.95


@pytest.mark.parametrize("shape", [(80,), (3, 4, 5)])
def test_one_hot_codes_repeat_by_chance_as_their_categories_do(shape):
    random = np.random.default_rng(0)
    frame = pd.get_dummies(pd.DataFrame(itertools.product(*map(range, shape))).astype(str))
    rows, y = random.integers(len(frame), size=600), random.random(len(frame)) < 0.5
    assert observe(Dataset.of(frame.iloc[rows], y[rows])).data.copies.sum() == 600


@pytest.mark.parametrize("labels", [np.arange(200) % 3 == 0, np.full(200, Y[0])])
def test_a_common_pattern_among_unique_rows_is_divided(labels):
    frame = FRAME.iloc[np.r_[:400, [0] * 200]]
    assert observe(Dataset.of(frame, np.r_[Y, labels])).data.copies.sum() == 600


@pytest.mark.parametrize("scale", [1, 1 / 600])
def test_a_common_pattern_among_unique_rows_may_be_given_by_its_count(scale):
    counts = np.r_[201, np.ones(399)]
    assert observe(Dataset.of(FRAME, Y, scale * counts)).data.copies.tolist() == counts.tolist()


def test_a_common_value_among_unique_ones_may_decide_the_class():
    frame = pd.DataFrame({"email": [*map(hex, range(120)), *["none"] * 60]})
    assert fitted(frame, np.arange(180) >= 120).train.share == 1


@pytest.mark.parametrize("factor", [1e11, 1e200])
def test_the_plain_objective_does_not_depend_on_the_scale_of_the_weights(factor):
    settings, weights = Settings.plain(0.5, max_degree=1), SURVEY[:400]
    small, large = (fitted(FRAME, Y, weights * by, settings=settings).lp for by in (1, factor))
    assert large.objective == pytest.approx(small.objective, abs=1e-9)


@pytest.mark.parametrize("weight", [50, np.exp(np.random.default_rng(1).normal(size=600))])
def test_weights_do_not_make_categories_differ_significantly(weight):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"town": random.choice([*"abcdefghijklmnopqrst"], 600), "x": range(600)})
    binarizer = Binarizer().fit(frame, random.random(600) < 0.5, np.ones(600) * weight)
    assert not any("one of" in name for name in binarizer.get_feature_names_out())
