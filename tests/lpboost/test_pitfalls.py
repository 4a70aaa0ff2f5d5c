"""Small inputs on which other rule learners have gone wrong."""

import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer

from pebblpy.apps.lpboost import LPBoostClassifier, PathPoint, Settings, fit, job

from .support import dataset, mixed_table

X = np.arange(1, 101)


def fitted(columns, y, sample_weight=None, **settings):
    return LPBoostClassifier(**settings).fit(pd.DataFrame(columns), y, sample_weight)


def texts(classifier):
    return list(classifier.rules_["rule"])


def test_four_rows_with_text_labels():
    x, y = [[1], [2], [8], [9]], ["cat", "cat", "dog", "dog"]
    classifier = LPBoostClassifier().fit(x, y)
    assert (list(classifier.predict(x)), classifier.score(x, y)) == (y, 1)


def test_three_classes():
    x, y = [[1], [2], [5], [6], [9], [10]], list("aabbcc")
    classifier = LPBoostClassifier().fit(x, y)
    assert classifier.predict_proba(x).shape == (6, 3)
    assert list(classifier.predict(x)) == y
    assert "For c:" in str(classifier)


@pytest.mark.parametrize("y", [[0, 1, 1, 1], [0, 0, 1, 1], [0, 1, 0, 0]])
def test_the_rule_says_how_a_gap_is_treated(y):
    table = pd.DataFrame({"smoker": [0, np.nan, 1, 1]})
    classifier = fitted(table, y)
    assert list(classifier.predict(table)) == y
    assert all("missing" in text for text in texts(classifier))


def test_all_types_of_a_yes_or_no_column_give_equivalent_models():
    words = pd.Series(["yes", "no", "yes", "no"])
    tables = [words.astype(kind).to_frame("a") for kind in ("category", object, "string")]
    tables.append((words == "yes").to_frame("a"))
    first, *others = (fitted(table, [1, 0, 1, 0]).predict_proba(table) for table in tables)
    assert first[0, 1] > 0.5 > first[1, 1]
    assert all((first == other).all() for other in others)


def test_a_rule_names_the_category():
    assert texts(fitted({"sex": list("FMFM")}, [1, 0, 1, 0])) in (['sex is "F"'], ['sex is "M"'])


@pytest.mark.parametrize("name", ["width (cm)", "has_url=True", "2nd", "lambda"])
def test_any_column_name_prints_unchanged(name):
    assert texts(fitted({name: [1, 2, 8, 9]}, [0, 0, 1, 1]))[0].startswith(f"{name} ")


def test_numbered_binary_columns():
    table = pd.DataFrame(np.arange(10)[:, None] * 7 >> np.arange(5) & 1)
    y = table[3] | table[4]
    classifier = fitted(table, y)
    assert (classifier.score(table, y), classifier.model_.columns) == (1, ["3", "4"])


def test_one_threshold_gives_one_rule():
    assert texts(fitted({"x": X}, X > 30)) in (["x > 30"], ["x <= 30"])


@pytest.mark.parametrize("refit", [True, False])
def test_the_degree_limit_holds(refit):
    a, b, c, d = np.array(list(itertools.product([0, 1], repeat=4)) * 5).T
    classifier = fitted({"a": a, "b": b, "c": c, "d": d}, a & b & c, max_degree=2, refit=refit)
    assert classifier.rules_["conditions"].max() <= 2


def test_a_constant_model_says_which_setting_to_lower():
    with pytest.warns(UserWarning, match="constant.*lower --nu"):
        fitted({"flag": X <= 3}, X <= 3, nu=0.5, refit=False)


def test_a_rare_class_is_found_by_default():
    result = fit(dataset(X <= 3, flag=X <= 3, other=X % 7))
    assert (result.train.share, result.warnings) == (1, ())


@pytest.mark.filterwarnings("ignore:the model is constant")
def test_balancing_raises_the_recall_of_the_minority():
    y = np.arange(2000) % 20 == 0
    table = pd.DataFrame({"x": np.random.default_rng(0).normal(1.2 * y)})
    plain, balanced = (
        fitted(table[:1000], y[:1000], class_weight=weights).predict(table[1000:])[y[1000:]].mean()
        for weights in (None, "balanced")
    )
    assert balanced > plain + 0.3


def test_weight_two_is_a_repeated_row_and_weight_zero_a_removed_one():
    frame, y = mixed_table(150)
    weights = np.arange(150) % 3
    rows = np.arange(150).repeat(weights)[::-1]
    assert fitted(frame, y, weights).model_ == fitted(frame.iloc[rows], y[rows]).model_


@pytest.mark.parametrize("classes", [2, 3])
def test_the_listed_rules_and_the_intercept_add_up_to_the_score(classes):
    frame, y = mixed_table(150, classes)
    classifier = fitted(frame, y)
    for explanation, label in zip(
        classifier.explain(frame), classifier.predict(frame), strict=True
    ):
        assert explanation.prediction == str(label)
        for name, score in explanation.scores.items():
            points = sum(rule.weight for rule in explanation.rules if rule.label == name)
            assert points + explanation.intercepts[name] == pytest.approx(score)


def test_a_large_random_table_stops_at_its_limit_with_a_model_and_the_reason(monkeypatch):
    table = np.random.default_rng(0).random((50_000, 4))
    lines = []

    def run_out_of_time(state):
        lines.append(str(state))
        if isinstance(state, PathPoint):
            monkeypatch.setattr(job.pebblpy, "clock", lambda: np.inf)

    data = dataset(table[:, 0] + table[:, 1] / 4 > 0.6, **dict(zip("abcd", table.T, strict=True)))
    result = fit(data, Settings(time_limit=1000), progress=run_out_of_time)
    assert (result.status, len(result.path)) == ("time_limit", 1)
    assert result.train.share > 0.9
    assert "validation" in lines[-1]


@pytest.mark.filterwarnings("ignore:the model is constant")
def test_thresholds_chosen_by_the_labels_do_not_make_noise_look_like_rules():
    rules = 0
    for random in map(np.random.default_rng, range(5)):
        rules += len(fitted(random.normal(size=(200, 30)), random.random(200) < 0.5).rules_)
    assert rules <= 3


def test_single_precision_is_compared_as_it_prints():
    tenths = np.arange(200) % 10
    classifier = fitted({"x": (tenths / 10).astype(np.float32)}, tenths >= 3)
    assert classifier.score(pd.DataFrame({"x": tenths / 10}), tenths >= 3) == 1


def test_a_boolean_column_may_come_back_as_zeros_and_ones():
    classifier = fitted({"flag": X % 2 == 0}, X % 2)
    assert classifier.score(pd.DataFrame({"flag": 1 - X % 2}), X % 2) == 1


@pytest.mark.parametrize("dtype", ["boolean", "Int64"])
def test_nullable_labels_keep_their_type(dtype):
    classes = fitted({"x": X}, pd.Series(X > 30).astype(dtype)).model_.classes
    assert classes == (["False", "True"] if dtype == "boolean" else ["0", "1"])


def test_numbers_do_not_become_categories_in_silence():
    with pytest.warns(UserWarning, match="numbers among text"):
        fitted({"odd": ["?", *(X[1:] // 2)], "x": X}, X > 30)


def test_a_cap_that_leaves_the_plain_lp_no_margin_still_gives_rules():
    frame, y = load_breast_cancer(return_X_y=True, as_frame=True)
    with pytest.warns(UserWarning, match="raise --max-rules"):
        classifier = fitted(frame.iloc[:, 20:], y, refit=False, nu=0.05, max_degree=2, max_rules=3)
    assert 0 < len(classifier.rules_) <= 3
    assert classifier.score(frame.iloc[:, 20:], y) > 0.8
