"""Sources other than delimited text, and the public files as they were published."""

import sys
from datetime import datetime
from decimal import Decimal

import pandas as pd
import pytest

from pebblpy.apps.lpboost import Dataset, Reading, Settings, fit, predict, read_table
from tests.support import shared
from tests.tables.support import refused, values

ARFF = """% A comment
@RELATION pets
@attribute 'body mass' REAL
@attribute legs{2,4}
@attribute name string
@attribute class {cat, 'thé dog'}

@data
1.5,4,tom,cat
% Another
?, 2, 'it\\'s, rex', 'thé dog'
"""

FRAME = pd.DataFrame(
    {
        "size": [1.234, None, 3.0],
        "job": ["clerk", None, "=1+1x"],
        "member": [True, False, True],
        "joined": [datetime(2024, 1, day) for day in (1, 2, 3)],
        "y": [1, 0, 1],
    }
)
EXPECTED = values(FRAME.assign(joined=FRAME["joined"].astype(str)))


@pytest.mark.parametrize("text", [ARFF, ARFF.replace("'", '"').replace('\\"', "'")])
def test_arff(read, text):
    assert values(read(text, "pets.arff").frame) == {
        "body mass": [1.5, None],
        "legs": ["4", "2"],
        "name": ["tom", "it's, rex"],
        "class": ["cat", "thé dog"],
    }


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.5,4,tom,cat", "1.5,4,cat", "line 9: 3 cells"),
        ("1.5,4,tom,cat", "heavy,4,tom,cat", "line 9, column 'body mass'"),
        ("1.5,4,tom,cat", "{0 1.5}", "line 9: sparse"),
        ("string", "relational", "line 5: an attribute must be"),
        ("@data", "", "@data"),
    ],
)
def test_bad_arff(read, old, new, message):
    with refused("pets.arff", message):
        read(ARFF.replace(old, new), "pets.arff").split()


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
    with refused("--header-line 4"):
        read_table(path, Reading(sheet="data"))
    table = read_table(path, Reading(sheet="data", header_line=4, decimal=","))
    assert values(table.frame) == EXPECTED
    with refused("row 6, column 'job': the class is missing"):
        table.split("job")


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
