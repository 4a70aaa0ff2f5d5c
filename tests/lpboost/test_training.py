"""What `fit` gives, says and refuses."""

import signal
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pebblpy import InputError
from pebblpy.apps.lpboost import Dataset, PathPoint, Settings, fit, histograms, seeding
from pebblpy.apps.lpboost.conditions import describe
from pebblpy.apps.lpboost.examples import Examples
from pebblpy.apps.lpboost.features import Features
from pebblpy.apps.lpboost.job import Job
from pebblpy.apps.lpboost.journal import Journal
from pebblpy.apps.lpboost.team import Team
from pebblpy.apps.lpboost.thresholds import digits, short_threshold

from .support import dataset, mixed_table

X = np.arange(1, 101)
MIXED = Dataset.of(*mixed_table())


@pytest.fixture(scope="module")
def result():
    return fit(MIXED)


def test_an_interval_prints_as_a_range():
    (rule,) = fit(dataset((X > 30) & (X <= 55), age=X)).model.rules
    assert (rule.text, rule.label, rule.coverage, rule.precision) == (
        "30 < age <= 55",
        "True",
        0.25,
        1,
    )


def test_a_planted_rule_under_noise_is_not_buried_in_near_copies():
    random = np.random.default_rng(0)
    age, other, job = (
        random.integers(18, 80, 2000),
        random.random(2000),
        random.choice([*"abcs"], 2000),
    )
    labels = ((age > 30) & (age <= 55) & (job != "s")) ^ (random.random(2000) < 0.05)
    first, *others = fit(dataset(labels, age=age, other=other, job=job)).model.rules
    assert first.text == '30 < age <= 55 and job is not "s"'
    assert len(others) <= 2


def test_a_sample_of_a_large_table_finds_as_good_rules(monkeypatch, result):
    monkeypatch.setattr(histograms, "SAMPLE_SIZE", 150)
    assert fit(MIXED).validation.accuracy > result.validation.accuracy - 0.05


@pytest.mark.parametrize("classes", [2, 3])
def test_the_caps_hold_for_each_class(classes):
    table = fit(Dataset.of(*mixed_table(classes=classes)), Settings(None, 3, 2)).model.to_frame()
    assert (len(table) if classes == 2 else table["class"].value_counts().max()) == 3
    assert table["conditions"].max() <= 2


@pytest.mark.parametrize("settings", [Settings(), Settings.plain(0.6, max_degree=3)], ids=repr)
def test_no_condition_is_redundant_or_longer_than_it_need_be(settings):
    for rule in fit(MIXED, settings).model.rules:
        holds = np.array([condition.holds(MIXED.columns) for condition in rule.conditions])
        for index, condition in enumerate(rule.conditions):
            others = np.delete(holds, index, axis=0).all(axis=0)
            assert others.sum() > holds.all(axis=0).sum()
            if isinstance(threshold := condition.value, float):
                values = MIXED.columns[condition.column][others]
                if (values > threshold).any() and (values <= threshold).any():
                    gap = values[values <= threshold].max(), values[values > threshold].min()
                    assert digits(threshold) <= digits(short_threshold(*map(float, gap)))


def test_the_chosen_point_of_the_path_validates_about_as_well_as_any(result):
    (chosen,) = [point for point in result.path if point.chosen]
    assert result.validation == chosen.validation
    assert chosen.validation.log_loss <= 1.05 * min(
        point.validation.log_loss for point in result.path
    )
    assert len({state.nu for state in result.history}) > 1


def test_exactness_is_claimed_only_after_exact_searches(result):
    assert result.status == "complete"
    assert result.proof.startswith("Exact search")
    assert "not proved optimal" in result.proof
    heuristic = fit(MIXED, Settings(node_limit=0))
    assert (heuristic.nodes, heuristic.searches) == (0, 0)
    assert "heuristic" in heuristic.proof


@pytest.mark.parametrize("classes", [2, 3])
def test_workers_do_not_change_the_model(classes):
    data = Dataset.of(*mixed_table(150, classes))
    assert fit(data, workers=2).model == fit(data).model


def test_noise_gives_next_to_no_rules():
    shuffled = replace(MIXED, labels=np.random.default_rng(0).permutation(MIXED.labels))
    model = fit(shuffled).model
    assert np.abs(model.probabilities(model.scores(MIXED.frame)) - 0.5).mean() < 0.1


def test_a_class_of_one_row_does_not_spoil_the_rest():
    assert fit(dataset(np.where(X == 50, 2, X > 30), x=X)).train.share >= 0.99


def test_infinite_values_are_numbers_like_any_other():
    assert fit(dataset("aabbcc", x=[-np.inf, -np.inf, 1, 2, np.inf, np.inf])).train.share == 1


def test_constant_columns_give_the_majority_and_a_warning():
    result = fit(dataset(X <= 30, x=0 * X))
    assert result.train.share == 0.7
    assert "no column" in result.warnings[0]


def test_a_risk_model_in_which_no_row_passes_a_half_is_not_called_constant():
    x = np.arange(1000)
    result = fit(dataset(np.where(x < 500, x % 50 == 0, x % 3 == 0), x=x))
    assert set(result.model.predict(pd.DataFrame({"x": x}))) == {False}
    assert result.model.rules
    assert not result.warnings


def test_the_seeds_of_a_wide_table_come_from_its_strongest_features(monkeypatch):
    monkeypatch.setattr(seeding, "MOST_FEATURES", 6)
    noise = dict(zip("abcdef", np.random.default_rng(0).random((6, 100)), strict=True))
    data = dataset((X > 30) & (X <= 55), **noise, x=X)
    features = Features.learn(data)
    work = Job(Examples.merging(data, features), Settings(), Team(), np.inf, Journal(), print)
    seeds = seeding.find_seeds(work, 1, 0).rules
    assert "30 < x <= 55" in [describe(features.conditions(rule)) for rule in seeds]


def test_a_fit_that_is_out_of_time_binarises_no_more_folds(monkeypatch):
    learnt, learn = [], Features.learn
    monkeypatch.setattr(Features, "learn", lambda *given: learnt.append(0) or learn(*given))
    assert fit(MIXED, Settings(time_limit=0)).status == "time_limit"
    assert len(learnt) <= 2


def test_an_identifier_is_left_out_and_named():
    result = fit(dataset(X <= 30, PatientID=X, x=X // 10))
    assert result.model.columns == ["x"]
    assert "'PatientID'" in result.warnings[0]


def test_plain_fit_of_contradictory_rows_says_to_raise_nu():
    result = fit(dataset("aabbab", x=[1, 1, 2, 2, 2, 1]), Settings.plain(0.1))
    assert result.lp.bound == pytest.approx(0, abs=1e-9)
    assert "raise --nu" in result.warnings[0]


def test_plain_fit_refuses_three_classes():
    with pytest.raises(InputError, match="two classes"):
        fit(dataset("abc", x=[1, 2, 3]), Settings.plain())


@pytest.mark.parametrize(("labels", "message"), [("aa", "one class"), (["a", None], "missing")])
def test_bad_labels_are_refused(labels, message):
    with pytest.raises(InputError, match=message):
        dataset(labels, x=[1, 2])


@pytest.mark.parametrize(
    "settings", [Settings(time_limit=0), Settings.plain(time_limit=0)], ids=repr
)
def test_an_expired_time_limit_is_reported(settings):
    result = fit(MIXED, settings)
    assert result.status == "time_limit"
    assert "more time" in result.warnings[0]


def test_a_signal_gives_the_model_so_far():
    def interrupt(state):
        if isinstance(state, PathPoint) and state.rules:
            signal.raise_signal(signal.SIGTERM)

    result = fit(MIXED, progress=interrupt)
    assert result.status == "interrupted"
    assert result.model.rules


def test_a_holdout_takes_its_share_of_each_class():
    train, held_out = dataset(X <= 20, x=X).split(0.25, seed=0)
    assert (len(held_out), held_out.labels.sum()) == (25, 5)
    assert sorted([*train.columns["x"], *held_out.columns["x"]]) == list(X)


@pytest.mark.parametrize(
    "settings", [{"nu": 0}, {"nu": np.nan}, {"holdout": 1}, {"max_rules": 0}, {"max_degree": 1.5}]
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError):
        Settings(**settings)
