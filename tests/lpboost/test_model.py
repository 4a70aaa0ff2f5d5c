import numpy as np
import pytest

from pebblpy import InputError
from pebblpy.apps.lpboost import Condition, Model, Rule, load_model, save_model
from pebblpy.apps.lpboost.predictions import spreadsheet_safe

MODEL = Model(
    "größe",
    {"small": 0.5, "large": 0.0},
    (
        Rule("large", 0.5, (Condition("a", ">", 0.1 + 0.2),)),
        Rule("large", 1 / 3, (Condition("a", ">", 1), Condition("b", "<=", -2))),
    ),
)


def test_the_most_points_win_and_a_tie_goes_to_the_first_class():
    scores = MODEL.scores({"a": np.array([0, 1, 2]), "b": np.array([-2, -2, -2])}, rows=3)
    assert scores[:, 1] == pytest.approx([0, 0.5, 0.5 + 1 / 3])
    assert list(MODEL.winners(scores)) == ["small", "small", "large"]


def test_a_saved_model_loads_unchanged(tmp_path):
    save_model(MODEL, tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json")
    assert (loaded, loaded.classes) == (MODEL, MODEL.classes)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{", "", "line 2: not a model file"),
        ("pebblpy rule model", "other", "not a model file"),
        ('"version": 1', '"version": 2', "version 2"),
        ('"label": "small"', '"label": "large"', "different labels"),
        ('"weight": 0.5', '"weight": NaN', "rule 1: 'weight' must be a finite number"),
        ('"value": -2', '"value": "-2"', "rule 2: 'value' must be a finite number"),
        ('"<="', '"=="', "rule 2: 'operator' is '=='"),
        ('"conditions"', '"tests"', "rule 1: 'conditions' must be a list"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, old, new, message):
    path = tmp_path / "model.json"
    save_model(MODEL, path)
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=message):
        load_model(path)


def test_only_formulas_get_an_apostrophe():
    for formula in ["=1+1", "@SUM(A1)", "+cmd", "-1+1"]:
        assert spreadsheet_safe(formula) == f"'{formula}"
    for harmless in ["-1", "+1", "-2.5e3", "cat", "<=50K"]:
        assert spreadsheet_safe(harmless) == harmless
