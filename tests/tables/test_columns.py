"""Which kind a column is, and what its cells mean."""

from unittest.mock import patch

import pandas as pd
import pytest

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


@pytest.mark.parametrize(
    "cell", ["approx 5", "(3.25)", "3.25-", "<0.5", "inf", "1e999", "1,5", "5%"]
)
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
