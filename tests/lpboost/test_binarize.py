from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from pebblpy.apps.lpboost import Binarizer, Condition, Dataset
from pebblpy.apps.lpboost.examples import Examples
from pebblpy.apps.lpboost.features import Features
from pebblpy.apps.lpboost.thresholds import choose_thresholds, short_threshold

from .support import mixed_table

finite = st.floats(allow_nan=False, allow_infinity=False)
X = np.arange(1, 101)


def names(y, **columns):
    return list(Binarizer().fit(pd.DataFrame(columns), y).get_feature_names_out())


@pytest.mark.parametrize(
    ("low", "high", "threshold"),
    [
        (2, 8, 5),
        (31, 32, 31),
        (0, 1, 0),
        (0.1412, 0.1589, 0.15),
        (-7.3, -6.9, -7),
        (880, 1100, 1e3),
        (-1, 0, -1),
    ],
)
def test_thresholds_are_short(low, high, threshold):
    assert short_threshold(low, high) == threshold


@given(finite, finite)
def test_the_printed_threshold_separates_its_neighbours(first, second):
    low, high = sorted([first, second])
    assume(low < high)
    printed = str(Condition("x", ">", short_threshold(low, high)))
    assert low <= float(printed.removeprefix("x > ")) < high


@pytest.mark.parametrize("seed", range(5))
def test_within_the_budget_rows_of_different_classes_that_differ_get_different_bits(seed):
    random = np.random.default_rng(seed)
    table, positive = random.integers(0, 40, (120, 2)), random.random(120) < 0.4

    def confused(rows):
        return (rows[positive, None] == rows[None, ~positive]).all(axis=2)

    assert (confused(Binarizer(40).fit_transform(table, positive)) == confused(table)).all()


@pytest.mark.parametrize("budget", [3, 20])
def test_columns_get_the_same_thresholds_together_as_alone(budget):
    random = np.random.default_rng(0)
    columns, labels = random.normal(size=(6, 200)).round(2), random.integers(3, size=200)
    columns[1, ::3], columns[2], columns[4] = np.nan, np.nan, columns[4].round()
    together = choose_thresholds(columns, labels, np.ones(200), budget)
    for column, thresholds in zip(columns, together, strict=True):
        (alone,) = choose_thresholds(column[np.newaxis], labels, np.ones(200), budget)
        assert list(alone) == list(thresholds)
    assert len(together[0]) == budget


def test_a_tight_budget_goes_to_the_threshold_that_matters():
    labels = (X > 30) ^ (X % 17 == 0)
    assert list(Binarizer(1).fit(X[:, None], labels).get_feature_names_out()) == ["x0 > 30"]


def test_constant_empty_and_identifying_columns_give_no_features():
    useless = {"same": 7, "word": "w", "empty": np.nan, "name": X.astype(str), "user_id": X}
    assert names(X > 30, x=X, **useless) == ["x > 30"]


def test_a_gap_is_a_condition_and_can_go_with_either_side():
    assert names([0, 0, 1, 1], x=[0, np.nan, 1, 1]) == [
        "x > 0 (not missing)",
        "x <= 0 (not missing)",
        "x is missing",
    ]


def test_an_unseen_level_is_none_of_the_known_ones():
    frame = pd.DataFrame({"job": list("abc") * 4})
    binarizer = Binarizer().fit(frame, frame["job"] == "a")
    assert not binarizer.transform(pd.DataFrame({"job": ["new", None]})).any()


def test_many_levels_are_grouped_only_if_they_matter():
    random = np.random.default_rng(0)
    town = random.integers(0, 400, 8000)
    assert any("one of" in name for name in names(town < 50, town=town.astype(str)))
    assert not any(
        "one of" in name for name in names(random.random(8000) < 0.5, town=town.astype(str))
    )


def test_any_conjunction_reads_as_conditions_that_cover_the_same_rows():
    data = Dataset.of(*mixed_table())
    features = Features.learn(data)
    rows = replace(
        Examples.merging(data, features),
        codes=features.codes(data.columns, len(data)),
        labels=data.labels,
    )
    random = np.random.default_rng(0)
    for literals in random.integers(2 * len(features.ranges), size=(400, 3)).tolist():
        if (cover := rows.covers([tuple(literals)])[0]).any():
            holds = [each.holds(data.columns) for each in features.conditions(literals)]
            assert (np.all(holds, axis=0) == cover).all()
