"""A row with no values gets a prediction, and is not learned from."""

import pandas as pd
import pytest

from pebblpy.apps.lpboost import LPBoostClassifier, explain, predict, read_table
from tests.tables.support import refused

NEW = pd.DataFrame({"x": [1, None, 9], "note": ["a", None, "b"]})


@pytest.fixture(scope="module")
def model():
    return LPBoostClassifier().fit(pd.DataFrame({"x": [1, 2, 8, 9]}), list("ppqq")).model_


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("new.csv", lambda path: NEW.to_csv(path, index=False)),
        ("new.csv", NEW.to_csv),
        ("new.csv", lambda path: NEW[["x"]].to_csv(path, index=False)),
        ("new.tsv", lambda path: NEW.to_csv(path, index=False, sep="\t")),
        ("new.xlsx", lambda path: NEW.to_excel(path, index=False)),
        ("new.xlsx", lambda path: NEW[["x"]].to_excel(path, index=False)),
        ("new.parquet", NEW.to_parquet),
    ],
)
def test_every_row_gets_a_prediction(model, tmp_path, name, write):
    for module in {"new.xlsx": ["openpyxl", "python_calamine"], "new.parquet": ["pyarrow"]}.get(
        name, []
    ):
        pytest.importorskip(module)
    write(tmp_path / name)
    table = read_table(tmp_path / name)
    labels = predict(model, table).labels
    assert (len(labels), labels[0], labels[2]) == (3, "p", "q")
    assert [row.row for row in explain(model, table)] == [1, 2, 3]


def test_blank_lines_and_padding_are_not_rows(model, read):
    table = read(",\nx,y\n,\n1,p\n\n  \n,\n9,q\n,\n,\n")
    assert [row.line for row in explain(model, table)] == [3, 4, 7, 8]
    assert list(table.split()[1]) == ["p", "q"]


def test_a_row_name_shows_that_a_last_row_is_not_padding(model, read):
    table = read(",x,y\n0,1,p\n1,9,q\n2,,\n,,\n")
    assert (len(predict(model, table).labels), len(table.split()[1])) == (3, 2)


def test_empty_rows_have_a_limit(read, monkeypatch):
    monkeypatch.setattr("pebblpy.apps.lpboost.tables.body.MAX_EMPTY_ROWS", 2)
    with refused("over 2 empty rows"):
        read("x,y\n1,p\n,\n,\n,\n")
