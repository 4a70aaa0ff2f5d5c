import enum
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pebblpy import ProblemError, codec
from tests.support import run


class Point(NamedTuple):
    x: int
    y: float


class Colour(enum.Enum):
    RED = 1


@dataclass(frozen=True, slots=True)
class Tour:
    stops: tuple
    note: str = field(default="", compare=False)


@dataclass
class Trap:
    command: str

    def __post_init__(self):
        Trap.sprung = True


atoms = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-(2**200), 2**200),
    st.floats(allow_nan=False),
    st.text(),
    st.binary(),
)
nested = st.recursive(
    atoms,
    lambda inner: st.one_of(
        st.lists(inner), st.lists(inner).map(tuple), st.dictionaries(st.tuples(atoms), inner)
    ),
    max_leaves=12,
)


@given(nested)
def test_plain_data_comes_back_with_its_types(value):
    assert repr(codec.decode(codec.encode(value))) == repr(value)


@pytest.mark.parametrize(
    "value",
    [
        Point(1, 2.5),
        Tour((Point(0, 0), Colour.RED), "scenic"),
        {1, 2},
        frozenset({(1, 2)}),
        Fraction(2**70, 3),
        1 + 2j,
        range(1, 9, 2),
        Counter(a=2),
        OrderedDict(b=1, a=2),
        defaultdict(list, a=[1]),
        deque([1], 3),
        np.uint8(200),
        np.float64(0.1),
        np.True_,
        np.arange(6, dtype=">i2").reshape(2, 3).T,
        np.zeros((0, 4)),
        np.zeros(2, [("a", "i4"), ("b", "f8", (2,))]),
    ],
    ids=repr,
)
def test_richer_values_come_back_with_their_types(value):
    assert repr(codec.decode(codec.encode([value]))) == repr([value])


def test_decoded_arrays_can_be_written_to():
    assert codec.decode(codec.encode(np.ones(3))).flags.writeable


@pytest.mark.parametrize("value", [object(), np.array([print]), print])
def test_other_values_are_refused_with_the_way_out(value):
    with pytest.raises(ProblemError, match=r"pack\(\) and unpack\(\)"):
        codec.encode(value)


def test_a_class_that_other_ranks_could_not_find_is_refused():
    @dataclass
    class Local:
        x: int

    with pytest.raises(ProblemError, match="top level"):
        codec.encode(Local(1))


def test_decoding_calls_no_constructor_and_imports_nothing():
    data = codec.encode(Trap("boom"))
    Trap.sprung = False
    assert codec.decode(data).command == "boom"
    assert not Trap.sprung

    name = f"{__name__}:Trap".encode()
    with pytest.raises(ProblemError):
        codec.decode(data.replace(name, b"tabnanny:".ljust(len(name), b"x")))
    assert "tabnanny" not in sys.modules


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}),
        ({0, 8, 16}, {16, 8, 0}),
        ((1, 0.0), (np.int32(1), -0.0)),
        (Tour((1,), "x"), Tour((1,), "y")),
        (np.array([0.0]), np.array([-0.0])),
    ],
)
def test_equal_values_have_equal_content(one, other):
    assert codec.content(one) == codec.content(other)


def test_content_is_the_same_in_every_process():
    program = "from pebblpy import codec; print(codec.content({'ab', 'cd', 'ef', 'gh'}).hex())"
    outputs = {run("python", "-c", program, env={"PYTHONHASHSEED": s}).stdout for s in "12"}
    assert outputs == {codec.content({"gh", "ef", "cd", "ab"}).hex() + "\n"}
