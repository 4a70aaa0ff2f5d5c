"""ARFF, as Weka reads it."""

import pandas as pd
import pytest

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
        ("1.5,4,tom,cat", "{4 1.5}", "line 9: the indices must differ, and be from 0 to 3"),
        ("1.5,4,tom,cat", "{0 1.5", "line 9: a sparse row looks like"),
        ("1.5,4,tom,cat", "1.5,4,tom,cow", "line 9, column 'class': 'cow' is not one of"),
        ("1.5,4,tom,cat", "1.5,4,'tom,cat", "line 9: a quote is never closed"),
        ("1.5,4,tom,cat", "1.5,4,tom,cat,{-1}", "line 9: the row's weight must be"),
        ("string", "date", "line 9, column 'name': 'tom' is not a date"),
        ("string", "relational", "line 5: an attribute must be"),
        ("@data", "", "@data"),
    ],
)
def test_bad_arff(read, old, new, message):
    with refused("pets.arff", message):
        read(ARFF.replace(old, new), "pets.arff").split()


def arff(kind, *rows):
    header = f"@relation r\n@attribute x {kind} % one\n@attribute y {{p, q}}\n@data % rows\n"
    return header + "\n".join(rows)


@pytest.mark.parametrize(
    ("kind", "rows", "expected"),
    [
        ("real", ["1,p % a comment", "2 , q%another, 'one"], [1, 2]),
        ("real", ["1 p", "2\tq"], [1, 2]),
        ("{'a b'}", ["'a b',p", '"a b",q'], ["a b", "a b"]),
        ("{NA, '?'}", ["NA,p", "'?',q"], ["NA", "?"]),
        ("{NA, 1}", ["?,p", "NA,q"], [None, "NA"]),
        ("string", [r"'5\% \'a\'\tb',p", r"C:\new,q"], ["5% 'a'\tb", r"C:\new"]),
        ("real", ["{}", "{0 2.5, 1 q}"], [0, 2.5]),
        ("{low, high}", ["{1 p}", "{0 ?, 1 q}"], ["low", None]),
    ],
)
def test_values(read, kind, rows, expected):
    assert values(read(arff(kind, *rows)).frame) == {"x": expected, "y": ["p", "q"]}


@pytest.mark.parametrize(
    ("kind", "cell"),
    [
        ("date", "2020-02-01T00:00:00"),
        ("date dd/MM/yy", "01/02/20"),
        ("date yyyyMMdd", "20200201"),
        ("DATE \"MMM d, yyyy 'at' h a\"", "'Feb 1, 2020 at 12 AM'"),
    ],
)
def test_dates_follow_their_declared_format(read, kind, cell):
    dates = read(arff(kind, f"{cell},p", "?,q")).frame["x"]
    assert (pd.Timestamp(dates[0]), pd.isna(dates[1])) == (pd.Timestamp(2020, 2, 1), True)


def test_declared_labels_are_classes(read):
    text = "@relation r\n@attribute x real\n@attribute y {a,A,NULL}\n@data\n1,a\n2,A\n3,NULL"
    assert list(read(text).split()[1]) == ["a", "A", "NULL"]


def test_weights_are_never_dropped_in_silence(read, caplog):
    table = read(arff("real", "1,p,{2}", "2,q", "{0 3} {0.5} % sparse"))
    _, labels, weights = table.weighted_split()
    assert (list(labels), list(weights), caplog.text) == (["p", "q", "p"], [2, 1, 0.5], "")
    table.split()
    assert "weights" in caplog.text
    with refused("its rows have weights"):
        table.check_unweighted()


def test_sparse_rows_have_a_limit(read, monkeypatch):
    monkeypatch.setattr("pebblpy.apps.lpboost.tables.arff.MAX_CELLS", 4)
    with refused("over 4 cells"):
        read(arff("real", "{}", "{}", "{}"))
