"""Sources other than delimited text, and the public files as they were published."""

import sys
from datetime import datetime
from decimal import Decimal

import pandas as pd
import pytest

from pebblpy.apps.lpboost import Dataset, Reading, Settings, fit, predict, read_table
from tests.support import shared
from tests.tables.support import refused, values

FRAME = pd.DataFrame(
    {
        "size": [1.234, None, 3.0],
        "job": ["clerk", None, "=1+1x"],
        "member": [True, False, True],
        "joined": [datetime(2024, 1, day) for day in (1, 2, 3)],
        "y": [1, 0, 1],
    }
)
EXPECTED = values(FRAME)


def test_parquet(read):
    pytest.importorskip("pyarrow")
    more = {"code": pd.Categorical([1, 2, 1]), "cost": [Decimal("1.5"), None, Decimal(2)]}
    table = read(FRAME.assign(**more, tags=[[1], [], None]).to_parquet(), "data.parquet")
    assert values(table.frame) == EXPECTED | {
        "code": [1, 2, 1],
        "cost": [1.5, None, 2],
        "tags": ["[1]", "[]", None],
    }
    assert list(table.split("y")[1]) == ["1", "0", "1"]


def test_a_workbook_with_a_title_on_its_second_sheet(tmp_path):
    pytest.importorskip("python_calamine")
    pytest.importorskip("openpyxl")
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame().to_excel(book, sheet_name="cover")
        FRAME.to_excel(book, sheet_name="data", startrow=3, startcol=1, index=False)
        book.sheets["data"]["B2"] = "Survey"
        book.sheets["data"]["C7"].data_type = "s"
    with refused("no sheet is named 'date'", "'data'"):
        read_table(path, Reading(sheet="date"))
    assert values(read_table(path).frame) == EXPECTED
    table = read_table(path, Reading(sheet="data", header_line=4, decimal=","))
    assert values(table.frame) == EXPECTED
    with refused("row 6, column 'job': the class is missing"):
        table.split("job")


def test_a_workbook_as_people_lay_it_out(tmp_path):
    pytest.importorskip("python_calamine")
    book = pytest.importorskip("openpyxl").Workbook()
    book.active.append(["settings"])
    book.active.sheet_state = "hidden"
    book.create_sheet("about").append(["Exported in May"])
    sheet = book.create_sheet("sales")
    rows = [["north", 1.234, "p"], [None, 2, "q"], ["south", 3, "p"], [], ["Total", 6.234]]
    for row in [["Sales"], ["Made by", "me"], [], ["region", "sold", "y"], *rows]:
        sheet.append(row)
    sheet.merge_cells("A1:C1")
    sheet.merge_cells("A5:A6")
    book.save(tmp_path / "book.xlsx")
    assert values(read_table(tmp_path / "book.xlsx").with_empty_rows().frame) == {
        "region": ["north", "north", "south"],
        "sold": [1.234, 2, 3],
        "y": ["p", "q", "p"],
    }


@pytest.mark.parametrize(
    ("name", "module"), [("a.parquet", "pyarrow"), ("a.xlsx", "python_calamine")]
)
def test_a_damaged_file_and_a_missing_extra(read, monkeypatch, name, module):
    pytest.importorskip(module)
    with refused(name, "cannot be read"):
        read("a,b\n", name)
    monkeypatch.setitem(sys.modules, module, None)
    with refused(name, "pip install '.[tables]'"):
        read("a,b\n", name)


def test_an_mma_file(read):
    features, labels = read("\n101\n010\n").split()
    assert (values(features), list(labels)) == ({"x0": [1, 0], "x1": [0, 1]}, ["1", "0"])


def test_an_mma_files_weights_are_kept(read):
    assert list(read("0.75;101\n0.25;010\n").weights) == [0.75, 0.25]


def test_a_table_that_begins_like_an_mma_file(read):
    with refused("line 2", "--no-header"):
        read("5;10\n7;25\n")


def test_the_demo():
    features, labels = read_table("demo:breast-cancer").split()
    assert (features.shape, set(labels)) == ((569, 30), {"benign", "malignant"})


@pytest.mark.parametrize(
    ("name", "no_header", "shape", "numeric", "classes"),
    [
        ("adult.first2000.data", True, (2000, 14), 6, 2),
        ("bank-additional.csv", False, (4119, 20), 10, 2),
        ("credit-g.arff", False, (1000, 20), 7, 2),
        ("processed.cleveland.data", True, (303, 13), 13, 5),
        ("transfusion.data", False, (748, 4), 4, 2),
    ],
)
def test_published_files_train(name, no_header, shape, numeric, classes):
    path = shared(f"data/tabular/raw/{name}")
    if no_header:
        with refused("line 1", "--no-header"):
            read_table(path)
    table = read_table(path, Reading(no_header=no_header))
    features, labels = table.split()
    found = features.shape, features.select_dtypes("number").shape[1], labels.nunique()
    assert found == (shape, numeric, classes)
    result = fit(Dataset.of(features, labels), Settings(max_rules=5, node_limit=0))
    assert result.model.rules
    predicted = predict(result.model, table).labels
    assert sum(labels == predicted) == result.train.correct
