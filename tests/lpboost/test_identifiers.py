"""Columns that name the rows are left out, and measurements are not."""

import numpy as np
import pandas as pd
import pytest

from pebblpy.apps.lpboost import Dataset, Settings, fit
from pebblpy.apps.lpboost.observations import observe

RANDOM = np.random.default_rng(0)
ROWS = np.arange(200)
SORTED_OUTCOME = ROWS >= 120
OTHER = RANDOM.normal(size=200) + SORTED_OUTCOME
CODES = [f"{number}-TKGNK" for number in RANDOM.permutation(9000)[:200]]


def left_out(name, values, rows=ROWS):
    frame = pd.DataFrame({name: values, "other": OTHER}).iloc[rows]
    return observe(Dataset.of(frame, SORTED_OUTCOME[rows])).identifiers == (name,)


@pytest.mark.parametrize(("name", "first"), [("loan_no", 1), ("MRN", 4_000_000)])
def test_running_numbers_in_a_file_sorted_by_outcome_give_no_rule(name, first):
    frame = pd.DataFrame({name: first + ROWS, "other": OTHER})
    result = fit(Dataset.of(frame, SORTED_OUTCOME), Settings(node_limit=0))
    assert result.model.columns == ["other"]
    assert repr(name) in result.warnings[0]


@pytest.mark.parametrize("rows", [ROWS, np.tile(ROWS, 3), np.sort(RANDOM.integers(200, size=400))])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Vorgang", ROWS + 1),
        ("ticket", 5000 + RANDOM.integers(1, 6, 200).cumsum()),
        ("chart", np.sort(RANDOM.integers(10**6, 10**7, 200))),
        ("case", np.where(ROWS == 7, np.nan, np.maximum(ROWS, 1))),
        ("AccountNumber", RANDOM.permutation(10**6)[:200]),
        ("patient_id", 2**60 + ROWS),
        ("patient_id", ROWS // 3),
        ("customer", CODES),
        ("customer", [CODES[1], *CODES[1:]]),
    ],
)
def test_identifiers_are_found_by_their_values_also_among_repeated_rows(name, values, rows):
    assert left_out(name, values, rows)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Jahr", 1821 + ROWS),
        ("x", ROWS),
        ("age_in_days", ROWS),
        ("platelets", np.sort(RANDOM.normal(250_000, 80_000, 200).round())),
        ("num_visits", RANDOM.permutation(10**5)[:200]),
        ("ward_no", ROWS // 10),
        ("seen", pd.to_datetime(ROWS, unit="D")),
        ("email", [None] * 12 + CODES[12:]),
    ],
)
def test_measurements_and_useful_missing_values_are_kept(name, values):
    assert not left_out(name, values)


def test_running_numbers_are_kept_if_there_is_nothing_else():
    assert not observe(Dataset.of(pd.DataFrame({"load": ROWS}), SORTED_OUTCOME)).identifiers


def test_a_code_that_repeats_with_its_row_is_no_category_among_few_patterns():
    frame = pd.DataFrame({"code": CODES, "sex": ROWS % 2, "plan": ROWS % 3})
    rows, y = RANDOM.integers(200, size=600), np.random.default_rng(1).random(200) < 0.5
    data, identifiers = observe(Dataset.of(frame.iloc[rows], y[rows]))
    assert (identifiers, data.copies.sum()) == (("code",), len(set(rows)))
