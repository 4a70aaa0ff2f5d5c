"""What a default fit gives on small tables whose right model is known."""

import itertools
import signal

import numpy as np
import pytest

from pebblpy import InputError
from pebblpy.apps.lpboost import Dataset, Settings, fit

X = np.arange(1, 101)
BITS = np.array(list(itertools.product([0, 1], repeat=4)) * 5).T


def dataset(labels, **columns):
    columns = {name: np.asarray(values, dtype=float) for name, values in columns.items()}
    return Dataset(columns, np.array([str(label) for label in labels], dtype=object), "class")


def texts(result):
    return [rule.text for rule in result.model.rules]


def noisy(rows=400):
    a, b, c, d, noise = np.random.default_rng(0).normal(size=(5, rows))
    return dataset(a * b + c + noise / 2 > 0, a=a, b=b, c=c, d=d)


def test_one_threshold_gives_one_rule():
    result = fit(dataset(X > 30, x=X))
    assert texts(result) in (["x > 30"], ["x <= 30"])
    assert (result.status, result.train.share) == ("converged", 1)


def test_an_interval_prints_as_a_range():
    assert texts(fit(dataset((X > 30) & (X <= 55), age=X))) == ["30 < age <= 55"]


def test_four_rows_are_enough():
    assert fit(dataset(["cat", "cat", "dog", "dog"], x=[1, 2, 8, 9])).train.share == 1


@pytest.mark.parametrize("max_degree", [1, 2])
def test_the_degree_limit_holds(max_degree):
    a, b, c, d = BITS
    result = fit(dataset(a & b & c, a=a, b=b, c=c, d=d), Settings(max_degree=max_degree))
    assert max(len(rule.conditions) for rule in result.model.rules) <= max_degree


def test_the_rule_limit_holds():
    assert len(fit(noisy(), Settings(max_rules=3)).model.rules) == 3


def test_no_condition_is_redundant():
    data = noisy(120)
    for rule in fit(data, Settings(0.5, plain=True)).model.rules:
        holds = np.array([condition.holds(data.columns) for condition in rule.conditions])
        for index in range(len(holds)):
            assert np.delete(holds, index, axis=0).all(axis=0).sum() > holds.all(axis=0).sum()


def test_a_rare_class_is_found():
    result = fit(dataset(X <= 3, flag=X <= 3, other=X % 7))
    assert (result.train.share, result.warnings) == (1, ())


def test_a_constant_model_says_which_setting_to_lower():
    result = fit(dataset(X <= 3, flag=X <= 3), Settings(0.5, plain=True))
    assert "constant" in result.warnings[0]
    assert "lower --nu" in result.warnings[0]


def test_constant_columns_give_the_majority_and_a_warning():
    result = fit(dataset(X <= 30, x=0 * X))
    assert result.train.share == 0.7
    assert "no column" in result.warnings[0]


def test_plain_fit_of_contradictory_rows_says_to_raise_nu():
    result = fit(dataset("aabbab", x=[1, 1, 2, 2, 2, 1]), Settings(0.1, plain=True))
    assert result.lp.bound == pytest.approx(0, abs=1e-9)
    assert "raise --nu" in result.warnings[0]


@pytest.mark.parametrize("data", [dataset("aa", x=[1, 2]), dataset("ab", x=[1, np.nan])])
def test_bad_arrays_are_refused(data):
    with pytest.raises(InputError):
        fit(data)


def test_an_expired_time_limit_is_reported():
    assert fit(noisy(), Settings(time_limit=0)).status == "time_limit"


def test_a_signal_gives_the_model_so_far():
    result = fit(noisy(), progress=lambda _: signal.raise_signal(signal.SIGTERM))
    assert (result.status, result.lp.rounds) == ("interrupted", 1)
    assert result.model.rules


def test_workers_do_not_change_the_model():
    assert fit(noisy(150), workers=2).model == fit(noisy(150)).model


def test_a_holdout_takes_its_share_of_each_class():
    train, held_out = dataset(X <= 20, x=X).split(0.25, seed=0)
    assert (len(held_out), (held_out.labels == "True").sum()) == (25, 5)
    assert sorted([*train.columns["x"], *held_out.columns["x"]]) == list(X)


@pytest.mark.parametrize(
    "settings",
    [{"nu": 0}, {"nu": np.nan}, {"holdout": 1}, {"max_rules": 0}, {"plain": True, "max_rules": 5}],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError):
        Settings(**settings)
