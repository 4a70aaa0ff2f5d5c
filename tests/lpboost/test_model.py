"""What a model's rules mean, how they read, and their file."""

import numpy as np
import pandas as pd
import pytest

from pebblpy import InputError
from pebblpy.apps.lpboost import Condition, LPBoostClassifier, Model, Rule, load_model, save_model
from pebblpy.apps.lpboost.conditions import describe

MODEL = Model(
    "größe",
    {"small": 0.5, "large": 0.0},
    (
        Rule("large", 0.5, (Condition("a", ">", 0.1 + 0.2),), 0.5, 0.75),
        Rule("large", 1 / 3, (Condition("a", "<=", 2), Condition("b", "in", ("7",))), 0.25, 1),
    ),
    {"a": "number", "b": "category"},
)
FRAME = pd.DataFrame({"b": ["7", "8", "7"], "unused": None, "a": [0, 1, 2]})


def test_the_most_points_win_and_a_tie_goes_to_the_first_class():
    assert MODEL.scores(FRAME)[:, 1] == pytest.approx([1 / 3, 0.5, 0.5 + 1 / 3])
    assert list(MODEL.predict(FRAME)) == ["small", "small", "large"]


def test_a_category_is_the_same_when_a_missing_value_has_made_it_a_float():
    with pytest.warns(UserWarning, match="column 'b': 1 of 3 rows has a missing value"):
        covers = MODEL.covers(FRAME.assign(b=[7.0, np.nan, 7.0]))
    assert covers[:, 1].tolist() == [True, False, True]


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (FRAME[["unused"]], "no column is named 'a', 'b'"),
        (FRAME.assign(a="tall"), "column 'a' must hold numbers"),
    ],
)
def test_unusable_columns_are_named(frame, message):
    with pytest.raises(InputError, match=message):
        MODEL.predict(frame)


@pytest.mark.parametrize(
    ("conditions", "text", "holds"),
    [
        ([("n", ">", 1), ("n", "<=", 2.5)], "1 < n <= 2.5", [0, 1, 0, 0]),
        ([("n", "<=", 1, True)], "(n <= 1 or n is missing)", [1, 0, 0, 1]),
        ([("n", "in", (), True)], "n is missing", [0, 0, 0, 1]),
        ([("n", "not in", ())], "n is not missing", [1, 1, 1, 0]),
        ([("n", ">", 1), ("c", "not in", ("y",))], 'n > 1 and c is not "y"', [0, 0, 1, 0]),
        ([("c", "in", ("x", "y"))], 'c is one of {"x", "y"}', [1, 1, 0, 0]),
        ([("c", "not in", ("x",), True)], '(c is not "x" or c is missing)', [0, 1, 1, 1]),
    ],
)
def test_conditions_do_what_they_say(conditions, text, holds):
    columns = {"n": np.array([1, 2, 3, np.nan]), "c": pd.Categorical(["x", "y", "z", None])}
    conditions = [Condition(*each) for each in conditions]
    assert describe(conditions) == text
    assert np.all([each.holds(columns) for each in conditions], axis=0).tolist() == holds


def test_a_saved_model_loads_unchanged(tmp_path):
    save_model(MODEL, tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json")
    assert (loaded, loaded.classes) == (MODEL, MODEL.classes)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{", "", "line 2: not a model file"),
        ("pebblpy rule model", "other", "not a model file"),
        ('"version": 2', '"version": 3', "version 3"),
        ('"label": "small"', '"label": "large"', "different labels"),
        ('"weight": 0.5', '"weight": NaN', "rule 1: 'weight' must be a finite number"),
        ('"value": 2', '"value": "2"', "rule 2: 'value' must be a finite number"),
        ('"7"', "7", "column 'b': 'levels' must list text"),
        ('"kind": "number"', '"kind": "date"', "rule 1: 'value' must be text"),
        ('"kind": "number"', '"kind": "number", "time_zone": "../x"', "'time_zone' is '../x'"),
        ('"label": "small"', '"label": "small", "value": 1', "each needs a number"),
        ('"file": null', '"file": {"options": {"decimal": ";"}}', "'file': --decimal must be"),
        ('"<="', '"=="', "rule 2: 'operator' is '=='"),
        ('"column": "b"', '"column": "c"', "rule 2: 'column' is 'c'"),
        ('"conditions"', '"tests"', "rule 1: 'conditions' must be a list"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, old, new, message):
    path = tmp_path / "model.json"
    save_model(MODEL, path)
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=message):
        load_model(path)


@pytest.mark.parametrize(
    "labels", [[0, 1], [False, True], [2.0, 10.0], ["0", "1"], [-1, 2**62 + 1], [10, 2, 1]]
)
def test_a_loaded_model_predicts_all_that_the_estimator_does(tmp_path, labels):
    y = np.repeat(labels, 6)
    frame = pd.DataFrame({"same": 1, "size": np.arange(len(y))})
    for table in (frame, frame.to_numpy()):
        fitted = LPBoostClassifier(node_limit=0).fit(table, y)
        save_model(fitted.model_, tmp_path / "model.json")
        model = load_model(tmp_path / "model.json")
        for given in (table, frame.to_numpy(), frame.to_numpy().tolist()):
            assert list(map(repr, model.predict(given).tolist())) == list(map(repr, y.tolist()))
            assert (model.predict_proba(given) == fitted.predict_proba(table)).all()
            assert (model.decision_function(given) == fitted.decision_function(table)).all()
            assert model.explain(given) == fitted.explain(table)
        assert (model.classes_.tolist(), model.score(frame, y)) == (fitted.classes_.tolist(), 1)
        with pytest.raises(InputError, match="has 1 columns, and training had 2"):
            model.predict([[3]])
