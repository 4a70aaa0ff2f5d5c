import gzip
import re

import numpy as np
import pytest

from pebblpy import InputError
from pebblpy.apps.mma import Instance, Monomial, random_instance, read_instance


@pytest.fixture
def path(tmp_path):
    return tmp_path / "instance.txt"


@pytest.mark.parametrize(
    "text",
    [
        "0.25;011\n0.75;100\n",
        "0.25;011\r\n0.75;100",
        "\ufeff0.25;011\n\n \n7.5e-1;100\n\n",
        " 0.25 ; 0 1 1 \n\t+.75;100\t\n",
    ],
)
def test_spellings_of_one_instance(path, text):
    path.write_bytes(text.encode())
    instance = read_instance(path)
    assert instance.features.tolist() == [[False, True], [True, False]]
    assert instance.labels.tolist() == [True, False]
    assert instance.weights.tolist() == [0.25, 0.75]


def test_rows_without_weights_share_one(tmp_path):
    path = tmp_path / "instance.txt.gz"
    path.write_bytes(gzip.compress(b"1\n0\n1\n1\n"))
    instance = read_instance(path)
    assert instance.features.shape == (4, 0)
    assert instance.weights.tolist() == [0.25] * 4


def test_a_rounding_error_below_zero_is_zero(path):
    path.write_text("1;01\n-1e-17;10\n")
    assert read_instance(path).weights.tolist() == [1, 0]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "no observations"),
        ("\n \n", 1, "no observations"),
        ("011\n\n01\n", 3, "2 bits, but line 1 has 3"),
        ("011\n021\n", 2, "'2' is not a bit"),
        ("011\n0é1\n", 2, "'é' is not a bit"),
        ("1;01;1\n", 1, "';' is not a bit"),
        ("1;011\n011\n", 2, "has a weight"),
        ("011\n1;011\n", 2, "has a weight"),
        ("1;\n", 1, "no bits"),
        (";01\n", 1, "is not a number"),
        ("0,5;01\n", 1, "'0,5' is not a number"),
        ("1;01\n\nnan;11\n", 3, "nan is not a finite number"),
        ("1;01\ninf;11\n", 2, "inf is not a finite number"),
        ("1;01\n-0.001;11\n", 2, "is negative"),
        ("1e18;01\n1e18;00\n-5;11\n", 3, "is negative"),
        ("1e-200;01\n-1e-200;11\n", 2, "is negative"),
        ("9e307;01\n9e307;11\n", 2, "total too large"),
        pytest.param("1" * 100_002, 1, "more than 100,000 features", id="too wide"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(path, text, line, cause):
    path.write_bytes(text.encode())
    with pytest.raises(InputError, match=f"{re.escape(str(path))}, line {line}: .*{cause}"):
        read_instance(path)


def test_a_missing_file_is_named(path):
    with pytest.raises(InputError, match=path.name):
        read_instance(path)


@pytest.mark.parametrize(
    ("features", "labels", "weights", "cause"),
    [
        ([0, 1], [0, 1], [1, 1], "matrix"),
        ([[0], [1]], [0], [1, 1], "shapes"),
        ([[0], [2]], [0, 1], [1, 1], "features must be 0 or 1"),
        ([[0], [1]], [-1, 1], [1, 1], "labels must be 0 or 1"),
        ([[0], [1]], [0, 1], [1, -1], "row 1: .* negative"),
        ([[0], [1]], [0, 1], [np.nan, 1], "row 0: .* finite"),
    ],
)
def test_an_instance_checks_itself(features, labels, weights, cause):
    with pytest.raises(InputError, match=cause):
        Instance(features, labels, weights)


def test_generated_thresholds_are_nested():
    features = random_instance(50, 2, 5, seed=1).features.reshape(50, 2, 4)
    assert (features[:, :, :-1] >= features[:, :, 1:]).all()


def test_a_monomial_prints_and_covers():
    monomial = Monomial((5, 0))
    assert (str(monomial), monomial.degree, monomial.literals) == ("x0 ~x2", 2, (0, 5))
    assert monomial.covers([[1, 0, 0], [1, 1, 1], [0, 0, 0]]).tolist() == [True, False, False]
    assert str(Monomial()) == ""
    assert Monomial().covers(np.zeros((2, 3), bool)).all()
