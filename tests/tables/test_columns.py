"""Which kind a column is, and what its cells mean."""

import math
import random
from string import ascii_uppercase, digits
from unittest.mock import patch

import pandas as pd
import pytest

from pebblpy.apps.lpboost import Dataset
from pebblpy.apps.lpboost.tables import notation
from pebblpy.apps.lpboost.tables.records import HEAD_ROWS
from tests.tables.support import refused, values


def column(*cells, separator=",", name="x"):
    """A table whose first column has these cells."""
    return f"{name}{separator}z\n" + "".join(f'"{cell}"{separator}7\n' for cell in cells)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1e3", "+.5", "-2."], [1000, 0.5, -2]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["1,5", "1,234"], [1.5, 1.234]),
        (["1,234.5", "20,000"], [1234.5, 20000]),
        (["1.234,5", "20.000"], [1234.5, 20000]),
        (["1\u00a0234,5", "\u22123"], [1234.5, -3]),
        (["$1,200.50", "-$3"], [1200.5, -3]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["1", "#DIV/0!", "-", "None", "n/a "], [1, None, None, None, None]),
        (["inf", "2", "-Infinity"], [math.inf, 2, -math.inf]),
        (["\uff0d\uff16\uff0e\uff15", "2"], [-6.5, 2]),
        (["$2", "INF"], [2, math.inf]),
        (["", "?"], [None, None]),
        (["true", "FALSE", ""], [True, False, None]),
        (["None", "-", "some", "NA"], ["None", "-", "some", None]),
        (["A11", "A12", "2024-01-13", "10-19"], ["A11", "A12", "2024-01-13", "10-19"]),
    ],
)
def test_what_cells_mean(read, cells, expected):
    assert values(read(column(*cells)).frame)["x"] == expected


def test_the_types_of_a_frame(read):
    frame = read("n,t,b,g\n1,a,true,true\n2,b,false,\n").frame
    assert list(map(str, frame.dtypes)) == ["float64", "category", "bool", "boolean"]


@pytest.mark.parametrize(("cell", "separator"), [("1,234", ","), ("1,234", ";"), ("1.234", ";")])
@pytest.mark.parametrize("rows_above", [1, HEAD_ROWS + 1])
def test_an_ambiguous_number_is_never_guessed(read, cell, separator, rows_above):
    text = column(*["5"] * rows_above, cell, separator=separator)
    with refused(f"line {rows_above + 2}, column 'x'", repr(cell), "--decimal"):
        read(text).frame  # noqa: B018
    readings = {read(text, decimal=mark).frame["x"].iloc[-1] for mark in ".,"}
    assert readings == {1.234, 1234}


def test_another_column_can_show_the_decimal_mark(read):
    assert values(read("x;z\n92.893;1.5\n").frame)["x"] == [92.893]
    assert values(read("x;z\n92.893;1,5\n").frame)["x"] == [92893]


@pytest.mark.parametrize("cell", ["approx 5", "(3.25", "3-", "<0.5", "1e999", "1,5", "5%"])
@pytest.mark.parametrize("rows_above", [3, HEAD_ROWS + 1])
def test_one_odd_cell_does_not_turn_numbers_into_categories(read, cell, rows_above):
    text = column(*(row + 0.5 for row in range(rows_above)), cell)
    with refused(f"line {rows_above + 2}, column 'x'", repr(cell)):
        read(text).split()
    assert values(read(text, missing=[cell]).frame)["x"][-2:] == [rows_above - 0.5, None]
    assert values(read(text, text=["x"]).frame)["x"][-1] == cell


@pytest.mark.parametrize(
    "cells", [[*range(20), *["unknown"] * 80], [f"{weight} kg" for weight in range(20)]]
)
def test_many_odd_cells_do_not_either(read, cells):
    with refused("column 'x'", "--text"):
        read(column(*cells)).split()


@pytest.mark.parametrize(
    "cells", [["2", "4", "more"] * 2, [*range(50), *(f"PC {n}" for n in range(20))]]
)
def test_levels_and_codes_become_categories_with_a_warning(read, caplog, cells):
    assert values(read(column(*cells)).frame)["x"] == list(map(str, cells))
    assert "column 'x': read as categories" in caplog.text


def test_a_number_can_mark_a_gap(read):
    frame = read(column("1", "-999", "-999.0", "2 000"), missing=["-999"]).frame
    assert values(frame)["x"] == [1, None, None, 2000]


@pytest.mark.parametrize("code", ["-999", -999, -999.0, ["-999.0"], (-999, "none")])
def test_a_code_for_missing_values_can_be_given_in_any_form(read, code):
    frame = read("n;t\n9;9\n-999;-999\n-999,0;-999.0\n0,5;a\n", missing=code, text="t").frame
    assert values(frame) == {"n": [9, None, None, 0.5], "t": ["9", None, None, "a"]}


def test_one_text_column_can_be_named_alone(read):
    assert values(read("zip,z\n02134,1\n", text="zip").frame)["zip"] == ["02134"]


@pytest.mark.parametrize(
    "shape", ["9999-AAAAA", "9999E999", "9999E099", "9999AA", "9999 AA", "99A", "99999X", "A99999"]
)
@pytest.mark.parametrize("rows", [10, 300])
def test_customer_codes_are_text(read, shape, rows):
    choose = random.Random(rows).choice
    alphabets = {"9": digits, "A": ascii_uppercase}
    cells = ["".join(choose(alphabets.get(each, each)) for each in shape) for _ in range(rows)]
    assert values(read(column(*cells)).frame)["x"] == cells


@pytest.mark.parametrize("odd", ["1234E567", "C536379"])
def test_a_rare_letter_among_long_codes_makes_them_text(read, odd):
    cells = [*map(str, range(5_363_650, 5_363_651 + HEAD_ROWS)), odd]
    assert values(read(column(*cells)).frame)["x"] == cells


@pytest.mark.parametrize(("first", "kind"), [("0.5", "number"), ("007", "category")])
def test_a_blank_that_made_pandas_keep_numbers_as_text_is_missing(first, kind):
    frame = pd.DataFrame({"x": [first, " ", *map(str, range(14))]})
    assert Dataset.of(frame, [0, 1] * 8).kinds == {"x": kind}


def test_infinity_in_parquet(read):
    pytest.importorskip("pyarrow")
    frame = pd.DataFrame({"x": [1, math.inf]})
    assert values(read(frame.to_parquet(), "a.parquet").frame) == values(frame)


@pytest.mark.parametrize("lists", [["1,2", "2,3"], ["1,2", "1,2,3"]])
@pytest.mark.parametrize("share", ["1", "0.5"])
def test_a_list_between_commas_does_not_make_a_point_a_thousand(read, lists, share):
    rows = "".join(f'"{cell}",1.250,{share}\n' for cell in lists)
    frame = read(f"tags,price,share\n{rows}").frame
    assert list(frame["price"]) == [1.25, 1.25]
    assert frame["tags"].nunique() == 2


def test_plain_numbers_are_not_examined_one_by_one(read):
    table = pd.DataFrame([[row + 0.5] * 20 for row in range(200)]).add_prefix("x")
    with patch.object(notation, "_marks_that_fit", wraps=notation._marks_that_fit) as examined:
        assert read(table.to_csv(index=False)).frame.equals(table)
    assert examined.call_count < table.size / 10


def test_values_and_names_that_differ_only_in_spacing_are_the_same(read):
    table = read(column("shop\u00a0owner", "shop owner", "shop  owner", name="job\u00a0title"))
    assert set(table.frame.iloc[:, 0]) == {"shop owner"}
    assert table.find(["job title"]) == {"job title": "job\u00a0title"}


@pytest.mark.parametrize("separator", ["tab", r"\t"])
def test_a_tab_can_be_spelled_out(read, separator):
    assert read("a\tb\n1\t2\n", separator=separator).names == ["a", "b"]


def test_values_that_differ_only_in_case_get_a_warning(read, caplog):
    assert values(read(column("clerk", "Clerk")).frame)["x"] == ["clerk", "Clerk"]
    assert "'Clerk' and 'clerk'" in caplog.text


@pytest.mark.parametrize(
    ("cells", "kind", "expected"),
    [
        (["01", "2.0"], "category", ["01", "2.0"]),
        ([""], "category", [None]),
        ([""], "number", [None]),
    ],
)
def test_a_selected_column_has_the_kind_that_was_asked_for(read, cells, kind, expected):
    assert values(read(column(*cells)).select({"x": kind})) == {"x": expected}


def test_text_where_a_number_is_asked_for(read):
    with refused("line 2, column 'x'", "'red'"):
        read(column("red")).select({"x": "number"})


def test_every_absent_column_is_named(read):
    with refused("no column is named 'weight', 'y'", "'wieght'"):
        read(column(1, name="wieght")).select(dict.fromkeys(["weight", "z", "y"], "number"))


def test_a_name_in_another_case_is_found_unless_it_is_wanted_itself(read):
    assert values(read(column(1)).select({"X": "number"})) == {"X": [1]}
    with refused("no column is named 'X'"):
        read(column(1)).select({"X": "number", "x": "number"})


def test_columns_that_pandas_cannot_convert_are_read_again_together(read):
    with patch("pandas.read_csv", wraps=pd.read_csv) as read_csv:
        frame = read("a,b,c,d\n$1,2%,$3,4\n$5,NA,$7,8\n").frame
    assert values(frame) == {"a": [1, 5], "b": [2, None], "c": [3, 7], "d": [4, 8]}
    assert read_csv.call_count == 2


@pytest.mark.parametrize(
    "cells",
    [
        ["1,200.50", "(3.25)", "0"],
        ["1200.5", "3.25-", "0"],
        [" $1,200.50 ", " $(3.25)", " $-   "],
        ["$1,200.50", "($3.25)", "$0.00"],
        ["1.200,50 €", "(3,25 €)", "- €"],
    ],
)
def test_negative_numbers_as_ledgers_write_them(read, cells):
    assert values(read(column(*cells)).frame)["x"] == [1200.5, -3.25, 0]
