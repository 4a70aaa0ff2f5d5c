"""A model reads new rows as its training rows were read."""

import json
import re
import warnings
from typing import get_args

import numpy as np
import pandas as pd
import pytest

from pebblpy.apps.lpboost import (
    Dataset,
    LPBoostClassifier,
    Reading,
    Settings,
    explain,
    fit,
    load_model,
    predict,
    read_table,
    read_table_for,
    save_model,
)
from pebblpy.apps.lpboost.columns import Kind
from tests.support import ROOT, pebblpy
from tests.tables.support import refused

SAMPLES = ROOT / "tests" / "samples"


def customers(seed, rows=120):
    """The class needs every column, and tells a missing `age` from a low one."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "age": np.where(random.random(rows) < 0.2, np.nan, random.integers(18, 80, rows)),
            "price": random.integers(1000, 9000, rows) / 1000,
            "zip": random.choice(["02134", "10001", "94305"], rows),
            "städte": random.choice(["Köln", "Bonn"], rows),
            "joined": pd.to_datetime(
                {"year": [2020] * rows, "month": random.integers(1, 13, rows), "day": 12}
            ),
        }
    )
    yes = ~(frame["age"] < 70) | (frame["price"] > 7) & (frame["zip"] == "10001")
    yes |= (frame["joined"] > "2020-09-01") & (frame["städte"] == "Köln")
    return frame.assign(buys=np.where(yes ^ (random.random(rows) < 0.03), "yes", "no"))


def reloaded(model, folder):
    save_model(model, folder / "model.json")
    return load_model(folder / "model.json")


def model_of(frame, labels):
    return fit(Dataset.of(frame, labels), Settings(node_limit=0)).model


OPTIONS = {
    "a number for missing": ({"na_rep": "-999"}, {"missing": -999}),
    "a word for missing": ({"na_rep": "unknown"}, {"missing": "unknown"}),
    "decimal commas": ({"sep": ";", "decimal": ",", "float_format": "%.3f"}, {"decimal": ","}),
    "points for thousands": ({"sep": "\t", "float_format": "%.3f"}, {"decimal": ","}),
    "points with semicolons": ({"sep": ";", "float_format": "%.3f"}, {"decimal": "."}),
    "day first": ({"date_format": "%d/%m/%Y"}, {"date_order": "dmy"}),
    "dates as text": ({"date_format": "%d/%m/%Y"}, {"text": ["joined", "zip"]}),
    "encoding": ({"encoding": "cp1252"}, {"encoding": "cp1252"}),
    "separator": ({"sep": "~"}, {"separator": "~"}),
    "no header": ({"header": False, "na_rep": "0"}, {"no_header": True, "missing": 0}),
    "several": (
        {"sep": "~", "encoding": "utf-16", "header": False, "na_rep": "-1"},
        {"separator": "~", "encoding": "utf-16", "no_header": True, "missing": "-1.0"},
    ),
}


@pytest.mark.parametrize("name", OPTIONS)
def test_predict_on_the_training_file_reproduces_the_fit(tmp_path, caplog, name):
    (writing, options), path = OPTIONS[name], tmp_path / "data.csv"
    customers(seed=len(name)).to_csv(path, index=False, **writing)
    features, labels = read_table(path, Reading(**options)).split()
    result = fit(Dataset.of(features, labels), Settings(node_limit=0))
    model = reloaded(result.model, tmp_path)
    predictions = predict(model, read_table_for(model, path))
    assert sum(labels == predictions.labels) == result.train.correct > 0.9 * len(labels)
    assert (predictions.probabilities == result.model.predict_proba(features)).all(axis=None)
    assert (model, caplog.text) == (result.model, "")

    # Each row alone shows nothing of how it is written.
    encoding = options.get("encoding")
    lines = path.read_text(encoding).splitlines()
    header, rows = ([], lines) if "no_header" in options else (lines[:1], lines[1:])
    for row, label in zip(rows[:8], predictions.labels, strict=False):
        path.write_text("\n".join([*header, row]), encoding)
        assert predict(model, read_table_for(model, path)).labels == [label]


def test_the_estimator_learns_how_its_frame_was_read(tmp_path):
    path = tmp_path / "data.csv"
    customers(0).to_csv(path, index=False, na_rep="-999", date_format="%d/%m/%Y")
    features, labels = read_table(path, Reading(missing="-999", date_order="dmy")).split()
    fitted = LPBoostClassifier(node_limit=0).fit(features.iloc[5:], labels[5:])
    model, expected = reloaded(fitted.model_, tmp_path), list(fitted.predict(features))
    assert predict(model, read_table(path)).labels == expected
    assert [row.explanation.prediction for row in explain(model, read_table(path))] == expected
    assert list(model.predict(pd.read_csv(path))) == expected
    assert list(fitted.predict(pd.read_csv(path).iloc[:, :-1])) == expected


def test_a_code_that_was_put_back_before_training_stays_a_value(read):
    text = "x,y\n" + "0,a\n1,b\n2,b\n" * 4
    features, labels = read(text, missing=0).split()
    assert list(model_of(features.fillna(0), labels).predict(features.fillna(0))) == list(labels)


@pytest.mark.parametrize(
    "options",
    [{"encoding": "cp1252"}, {"separator": "~", "decimal": ","}, {"header_line": 3}],
    ids=str,
)
def test_a_file_that_is_plainly_written_otherwise_is_read_as_it_is(read, tmp_path, options):
    frame, new = customers(1), tmp_path / "new.csv"
    text = frame.to_csv(
        index=False, sep=options.get("separator", ","), decimal=options.get("decimal", ".")
    )
    text = "Customers\n\n" * ("header_line" in options) + text
    features, labels = read(text.encode(options.get("encoding", "utf-8")), **options).split()
    model = model_of(features, labels)
    frame.to_csv(new, index=False)
    for path in (tmp_path / "data.csv", new):
        assert predict(model, read_table_for(model, path)).labels == list(model.predict(features))


def test_a_sheet_is_remembered_for_workbooks_that_have_it(tmp_path):
    pytest.importorskip("python_calamine")
    frame = customers(2)
    with pd.ExcelWriter(tmp_path / "both.xlsx") as book:
        frame[:3].to_excel(book, sheet_name="2019", index=False)
        frame.to_excel(book, sheet_name="2020", index=False)
    frame[:5].to_excel(tmp_path / "new.xlsx", index=False)
    model = model_of(*read_table(tmp_path / "both.xlsx", Reading(sheet="2020")).split())
    assert len(read_table_for(model, tmp_path / "both.xlsx")) == len(frame)
    assert len(read_table_for(model, tmp_path / "new.xlsx")) == 5
    assert len(read_table_for(model, tmp_path / "both.xlsx", Reading(sheet="2019"))) == 3


def test_without_a_header_a_file_may_lack_the_target(read):
    rows = [f"{'ab'[size > 5]},{size},{size % 2}\n" for size in range(12)]
    model = model_of(*read("".join(rows), no_header=True).split("column1"))
    for text in ("?,9,0\n?,1,9\n", "9,0\n1,9\n"):
        assert predict(model, read(text, no_header=True)).labels == ["b", "a"]


def test_options_given_to_predict_count_too(read):
    text = "x;y\n" + "".join(f"{x},5;{'ab'[x > 5]}\n" for x in range(12)) + "-1;b\n" * 4
    model = model_of(*read(text, missing=-1).split())
    assert predict(model, read("x;z\n-1;\n-2;\n", missing=-2)).labels == ["b", "b"]
    assert predict(model, read("x;z\n1.500;\n")).labels == ["b"]
    assert predict(model, read("x;z\n1.500;\n", decimal=".")).labels == ["a"]
    assert predict(model, read("x;z\n1.500;0.5\n")).labels == ["a"]
    with refused("line 2, column 'x'", "--decimal"):
        predict(model, read("x,z\n1.500,\n"))


@pytest.mark.parametrize(
    ("levels", "cells"),
    [
        ([True, False], ["true", "f"]),
        ([True, False], ["t", "FALSE"]),
        ([True, False], [1, 0]),
        (["t", "f"], [True, False]),
        (["yes", "no"], ["Y", "false"]),
        ([1, 0], [True, False]),
        (["02134", "10001"], [2134, 10001]),
        (["2134", "A1"], ["02134.0", "a1"]),
        (["Student", "Civil servant"], [" student", "CIVIL  SERVANT"]),
        (["a", "A"], ["a", "A"]),
        (["?", "b"], ["?", "b"]),
    ],
)
def test_a_value_is_the_same_where_that_is_plain(read, caplog, levels, cells):
    model = model_of(pd.DataFrame({"x": levels * 4}), ["first", "second"] * 4)
    new = pd.DataFrame({"x": cells})
    with warnings.catch_warnings(action="error"):
        assert list(model.predict(new)) == ["first", "second"]
    assert predict(model, read(new.to_csv(index=False))).labels == ["first", "second"]
    assert not caplog.text


@pytest.mark.parametrize(("levels", "cell"), [(["F", "M"], "false"), (["ab", "AB"], "Ab")])
def test_a_value_is_not_the_same_where_that_is_in_doubt(levels, cell):
    model = model_of(pd.DataFrame({"x": levels * 4}), [0, 1] * 4)
    with pytest.warns(UserWarning, match=f"never saw \\('{cell}'\\)"):
        model.predict(pd.DataFrame({"x": [cell]}))


def test_what_training_never_saw_is_counted_in_one_warning_for_each_column(read, caplog):
    frame = pd.DataFrame({"job": [*"aabbcc"] * 4, "size": [1, 9] * 12})
    model = model_of(frame, (frame["job"] == "a") & (frame["size"] > 5))
    new = pd.DataFrame({"job": [*"wxxyzc", None], "size": [1, None, None, 1, 1, 1, 1]})
    expected = [
        "column 'job': 5 of 7 rows have a value that training never saw ('x', 'w', 'y' and 1 more)"
        "; 1 of 7 rows has a missing value, which training never saw",
        "column 'size': 2 of 7 rows have a missing value, which training never saw",
    ]
    with pytest.warns(UserWarning) as caught:
        model.explain(new)
    explain(model, read(new.to_csv(index=False)))
    assert [str(each.message) for each in caught] == expected
    assert [message.partition("data.csv, ")[2] for message in caplog.messages] == expected


def test_a_row_with_no_values_gets_a_prediction(read):
    model = model_of(pd.DataFrame({"x": [1, 9, None] * 4}), [*"abc"] * 4)
    table = read("x,z\n1,1\n,\n\n9,1\n,\n")
    assert predict(model, table).labels == list(model.predict(table)) == ["a", "c", "b"]
    assert [row.line for row in explain(model, table)] == [2, 3, 5]


@pytest.mark.filterwarnings("ignore:column 'job'")
def test_a_model_of_version_1_predicts_as_it_did(read, tmp_path):
    """Its dates are categories, and `clerk` was not `Clerk`. The classes are the release's."""
    rows = ["02/03/2020;nurse;1,5", "03/02/2020;nurse;1,5", "01/31/2020;Clerk;30"]
    table = read("\n".join(["joined;job;price", *rows, "01/31/2020;clerk;30"]))
    old = load_model(SAMPLES / "model-1-dates" / "model.json")
    for model in (old, reloaded(old, tmp_path)):
        assert predict(model, table).labels == ["yes", "no", "yes", "no"]
        assert list(model.predict(table.frame)) == ["yes", "no", "yes", "no"]
        with refused("'30.500' could be", "--decimal"):
            predict(model, read("joined,job,price\n01/31/2020,Clerk,30.500\n", "new.csv"))


def test_a_model_of_version_2_reads_every_kind_of_column():
    folder = SAMPLES / "model-2-kinds"
    model = load_model(folder / "model.json")
    table = read_table_for(model, folder / "rows.csv")
    assert set(model.kinds.values()) == set(get_args(Kind))
    assert predict(model, table).labels == table.columns["y"].cells.map(str, object).tolist()


def test_fit_under_mpi_and_predict_on_a_table_as_people_have_it(tmp_path):
    def written(seed, rows):
        frame = customers(seed, rows).drop(columns="zip")
        random = np.random.default_rng(seed)
        letters = ["".join(each) for each in random.choice([*"ABCDEFGHKN"], (rows, 5))]
        frame.insert(0, "customer", [f"{1000 + at}-{each}" for at, each in enumerate(letters)])
        frame["joined"] += pd.to_timedelta(random.integers(-11, 16, rows), unit="D")
        return frame

    train, new = written(3, 300), written(4, 500)
    style = {"index": False, "na_rep": "-999", "date_format": "%d/%m/%Y"}
    pd.concat([train, train]).to_csv(tmp_path / "train.csv", **style)
    new.to_csv(tmp_path / "new.csv", **style)
    options = "--missing", "-999", "-o", "model.json", "--node-limit", 0, "--json"
    fitted = pebblpy("fit", "train.csv", *options, ranks=2, cwd=tmp_path)
    assert fitted.returncode == 0, fitted.stderr
    result = json.loads(fitted.stdout)
    rules = " ".join(rule["text"] for rule in result["rules"])
    assert "customer" not in rules
    assert re.search(r"joined (>|<=) 2020-\d\d-\d\d", rules)

    predicted = pebblpy("predict", "model.json", "new.csv", "--json", cwd=tmp_path)
    assert (predicted.returncode, predicted.stderr) == (0, "")
    is_right = new["buys"] == json.loads(predicted.stdout)["prediction"]
    assert min(is_right.mean(), is_right[new["age"].isna()].mean()) > 0.85
    assert result["validation"]["accuracy"] == pytest.approx(is_right.mean(), abs=0.05)


def test_a_model_does_not_list_thousands_of_addresses(tmp_path):
    emails = [f"user{number}@example.org" for number in range(1200)]
    frame = pd.DataFrame({"email": [*emails, *["none"] * 600, *["None"] * 9]}).assign(
        x=np.linspace(0, 1, 1809) * 7 % 1
    )
    labels = frame["email"] == "none"
    model = reloaded(LPBoostClassifier(node_limit=0).fit(frame, labels).model_, tmp_path)
    assert "example.org" not in repr(model)
    assert list(model.predict(frame)) == list(labels)
    assert list(model.predict(pd.DataFrame({"email": [" none", "new@example.org"], "x": 0.5}))) == [
        1,
        0,
    ]
