import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from pebblpy.apps.lpboost import Condition
from pebblpy.apps.lpboost.binarize import binarize, choose_conditions, short_threshold

finite = st.floats(allow_nan=False, allow_infinity=False)


@pytest.mark.parametrize(
    ("low", "high", "threshold"),
    [
        (2, 8, 5),
        (31, 32, 31),
        (0, 1, 0),
        (0.1412, 0.1589, 0.15),
        (-7.3, -6.9, -7),
        (880, 1100, 1e3),
    ],
)
def test_thresholds_are_short(low, high, threshold):
    assert short_threshold(low, high) == threshold


@given(finite, finite)
def test_the_printed_threshold_separates_its_neighbours(first, second):
    low, high = sorted([first, second])
    assume(low < high)
    printed = str(Condition("x", ">", short_threshold(low, high)))
    assert low <= float(printed.removeprefix("x > ")) < high


@pytest.mark.parametrize("seed", range(5))
def test_rows_of_different_classes_that_differ_get_different_bits(seed):
    random = np.random.default_rng(seed)
    table = random.integers(0, 40, (120, 2)).astype(float)
    positive = random.random(120) < 0.4
    columns = {"a": table[:, 0], "b": table[:, 1]}
    bits = binarize(columns, choose_conditions(columns, positive), 120)

    def confused(rows):
        return (rows[positive, None] == rows[None, ~positive]).all(axis=2)

    assert (confused(bits) == confused(table)).all()


def test_only_useful_thresholds_are_made():
    x = np.arange(1.0, 101)
    assert choose_conditions({"constant": 0 * x, "x": x}, x > 30) == [Condition("x", ">", 30)]
