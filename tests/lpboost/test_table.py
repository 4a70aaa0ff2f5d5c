import gzip
import re

import pytest

from pebblpy import InputError
from pebblpy.apps.lpboost import Dataset, read_table

CLEAN = "width (cm),2nd,kind\n1.5,10,cat\n2,20,+1\n"


def load(tmp_path, text, target=None):
    path = tmp_path / "data.csv"
    path.write_bytes(text.encode())
    return Dataset.read(path, target)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "\n" + CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("cat", '"cat"').replace(",", ", "),
        *(CLEAN.replace(",", separator) for separator in [";", "\t", "|", " , "]),
    ],
)
def test_ways_to_write_one_table(tmp_path, text):
    data = load(tmp_path, text)
    columns = {name: list(values) for name, values in data.columns.items()}
    assert columns == {"width (cm)": [1.5, 2], "2nd": [10, 20]}
    assert (data.target, list(data.labels)) == ("kind", ["cat", "+1"])


def test_gzip(tmp_path):
    path = tmp_path / "data.csv.gz"
    path.write_bytes(gzip.compress(CLEAN.encode()))
    assert list(read_table(path).numbers("2nd")) == [10, 20]


def test_an_mma_file_is_a_table(tmp_path):
    data = load(tmp_path, "\n101\n010\n")
    assert {name: list(bits) for name, bits in data.columns.items()} == {"x0": [1, 0], "x1": [0, 1]}
    assert list(data.labels) == ["1", "0"]


def test_columns_may_be_named_by_position(tmp_path):
    assert list(load(tmp_path, "0,1,2,y\n0,1,1,a\n1,0,0,b\n").columns) == ["0", "1", "2"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "a header line and at least one row"),
        ("a,y\n", "a header line and at least one row"),
        ("a y\n1 p\n2 q\n", "one column only"),
        ("a,y\n1,p\n\nred,q\n", "line 4, column 'a': 'red' is not a finite number"),
        ("a,y\n1,p\ninf,q\n", "line 3, column 'a': 'inf' is not a finite number"),
        ("a,y\n1,p\n,q\n", "line 3, column 'a': the value is missing"),
        ("a,y\n1,p\nNaN,q\n", "line 3, column 'a': the value is missing"),
        ("a;y\n1,5;p\n2;q\n", "line 2, column 'a': '1,5' has a comma"),
        ("a,y\n1,p\n2,\n", "line 3, column 'y': the class is missing"),
        ("a,y\n1,p\n2,?\n", "line 3, column 'y': the class is missing"),
        ("a,y\n1,p\n2,p\n", "every row is of class 'p'"),
        ("a,y\n1,p\n2,q\n3,r\n", "line 4, column 'y': 'r' is a third class"),
        ("a,y\n1,p\n2,q,3\n", "line 3: 3 cells, but the header on line 1 has 2"),
        ("a,a,y\n1,2,p\n2,3,q\n", "line 1: 2 columns are named 'a'"),
        (",a,y\n0,2,p\n1,3,q\n", "line 1, column 1: it has no name"),
        ("5.1,3,p\n4,2,q\n6,1,p\n", "line 1: this looks like data"),
        ("Survey\na,y\n1,p\n2,q\n", "line 2"),
    ],
)
def test_bad_tables_get_a_message_that_names_the_place(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"data\.csv.*{re.escape(message)}"):
        load(tmp_path, text)


def test_a_misspelt_target_gets_a_suggestion(tmp_path):
    with pytest.raises(InputError, match=r"no column is named 'Kind'.*'kind'"):
        load(tmp_path, CLEAN, target="Kind")
