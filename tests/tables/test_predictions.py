"""A model applied to files that are not written like its training data."""

import csv
import io

import pytest

from pebblpy.apps.lpboost import Condition, Model, Rule, explain, predict
from pebblpy.apps.lpboost.predictions import spreadsheet_safe
from tests.tables.support import refused


def model_of(level, classes=("no", "yes")):
    """Predicts the second class where `code` has this level, or `size` is over 10."""
    conditions = [Condition("code", "in", (level,)), Condition("size", ">", 10.0)]
    rules = tuple(Rule(classes[1], 2.0, (condition,), 0.5, 1.0) for condition in conditions)
    intercepts = dict(zip(classes, (1.0, 0.0), strict=True))
    return Model("y", intercepts, rules, {"code": "category", "size": "number"})


@pytest.mark.parametrize(
    ("level", "cells", "expected"),
    [
        ("01", ["01", "1", "2"], ["yes", "no", "no"]),
        ("01", ["01"], ["yes"]),
        ("01", ["", ""], ["no", "no"]),
        ("True", ["TRUE", "false", "1", ""], ["yes", "no", "yes", "no"]),
        ("False", ["true", "0"], ["no", "yes"]),
        (" clerk", ["clerk", "nurse"], ["yes", "no"]),
        ("?", ["?", ""], ["yes", "no"]),
    ],
)
def test_a_column_is_typed_as_in_training(read, level, cells, expected):
    table = read("note,size,code\n" + "".join(f"hello,,{cell}\n" for cell in cells))
    assert predict(model_of(level), table).labels == expected


def test_a_whole_number_is_the_same_category_with_a_decimal_point(read):
    assert predict(model_of("1"), read("size,code\n3,1.0\n")).labels == ["yes"]


@pytest.mark.parametrize(("level", "cell"), [("clerk", "Clerk"), ("True", "yes")])
def test_a_near_miss_gets_a_warning(read, caplog, level, cell):
    assert predict(model_of(level), read(f"size,code\n3,{cell}\n")).labels == ["no"]
    assert repr(cell) in caplog.text


def test_a_fault_in_an_unused_column_does_no_harm(read):
    table = read("age,size,code\n1,3,a\n2,4,a\n3,5,a\nold,11,a\n")
    assert predict(model_of("b"), table).labels == ["no", "no", "no", "yes"]


def test_a_model_without_rules_predicts_every_row(read):
    model, table = Model("y", {"a": 0.0, "b": 1.0}, (), {}), read("x\n1\n2\n")
    assert predict(model, table).labels == ["b", "b"]
    assert [row.values for row in explain(model, table)] == [{}, {}]


def test_the_csv(read):
    model = model_of("a", classes=("-1", '=SUM(1,"2")'))
    text = predict(model, read("code,size\na,1\nb,1\n")).to_csv()
    assert list(csv.reader(io.StringIO(text))) == [
        ["prediction", "probability_-1", 'probability_=SUM(1,"2")'],
        ['\'=SUM(1,"2")', "0.268941", "0.731059"],
        ["-1", "0.731059", "0.268941"],
    ]


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-A1", "@SUM(A1)", "\t=1", " =1", "-1+2"])
def test_a_formula_gets_an_apostrophe(text):
    assert spreadsheet_safe(text) == f"'{text}"


@pytest.mark.parametrize("text", ["-1", "+1", "-1.5e3", "+", "-", "<=50K", "01", ""])
def test_other_labels_stay_as_they_are(text):
    assert spreadsheet_safe(text) == text


def test_an_explanation_adds_up_and_shows_what_the_rules_read(read):
    table = read("size,code\n1,b\n\n12.5,a\n")
    (row,) = explain(model_of("a"), table, rows=[2])
    assert (row.row, row.line, row.values) == (2, 4, {"code": "a", "size": 12.5})
    assert row.explanation.scores == {"no": 1, "yes": sum(r.weight for r in row.explanation.rules)}
    assert all(part in str(row) for part in ("Row 2 (line 4): yes", "size > 10", "size: 12.5"))
    with refused("no row 3", "from 1 to 2"):
        explain(model_of("a"), table, rows=[3])
