import gzip
import json
from fractions import Fraction

import pytest

from pebblpy import InputError
from pebblpy.apps.knapsack import Instance, read_instance
from pebblpy.apps.knapsack import instance as limits
from tests.support import pebblpy

CAMPING = "10\ntent 6 30\nstove 4.5 14\nsleeping bag 4 16.5\n"
PISINGER = "knapPI_1_3_1000_1\nn 3\nc 10\nz 46\ntime 0.00\n1,30,6,1\n2,14,5,0\n3,16,4,1\n-----\n\n"


@pytest.mark.parametrize(
    "text",
    [
        CAMPING,
        CAMPING.rstrip(),
        "# seed 42 100\n" + CAMPING + "# canoe 1 99\n",
        "\ufeff" + CAMPING.replace("\n", "\r\n"),
        "\n" + CAMPING.replace(" ", " \t").replace("\n", " \n\n"),
        CAMPING.replace("10", "1e1").replace("4.5", "+4.50"),
        '# camping\n10,,\ntent,6,30\n,,\nstove, 4.5, 14\n"sleeping bag","4","16.5"\n',
        "capacity;10\nValue ($);Item;Weight (kg)\n30;tent;6\n14;stove;4.5\n16.5;sleeping bag;4\n",
        "sep=;\n10;;\ntent;6;30\nstove;4,5;14\nsleeping bag;4;16,5\n",
        CAMPING.replace("10\n", "name weight value\n") + "Capacity: 10",
        ",name,value,weight,capacity\n0,tent,30,6,10\n1,stove,14,4.5,\n2,sleeping bag,16.5,4,\n",
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    (tmp_path / "plain").write_bytes(text.encode())
    (tmp_path / "packed.gz").write_bytes(gzip.compress(text.encode()))
    for instance in map(read_instance, tmp_path.iterdir()):
        assert (instance.capacity, instance.weights) == (10, (6, Fraction(9, 2), 4))
        assert instance.values == (30, 14, Fraction(33, 2))
        assert instance.names_of((0, 2)) == ["tent", "sleeping bag"]


@pytest.mark.parametrize(
    "text",
    [
        "3 10\n30 6\n14 5\n16 4\n",
        "3 10\n30 6\n14 5\n16 4\n1 0 1\n",
        "3\n1 30 6\n2 14 5\n3 16 4\n10\n",
        "3\n10\n\n30 6\n14 5\n16 4\n",
        "3 1 46\n30 14\n16\n6 5 4\n10\n",
        "1\n3 1 0\n30 14 16\n6 5 4\n10\n",
        "# n capacity\n# value weight\n3 10\n30 6\n14 5\n16 4\n",
        "3 10\nweight value\n6 30\n5 14\n4 16\n",
        "10\n1 6 30\n2 5 14\n3 4 16\n",
        PISINGER,
    ],
)
def test_published_layouts(tmp_path, text):
    (tmp_path / "items").write_text(text)
    read = read_instance(tmp_path / "items")
    assert (read.capacity, read.weights, read.values) == (10, (6, 5, 4), (30, 14, 16))
    assert read.names == ("1", "2", "3")


def test_a_name_keeps_its_marks(tmp_path):
    (tmp_path / "items").write_text('9\n5" disk 1 2\n#1 1 2\n"#a b" 1 2\n')
    assert read_instance(tmp_path / "items").names == ('5" disk', "#1", "#a b")


def test_an_option_says_that_the_first_number_is_the_capacity(tmp_path):
    (tmp_path / "items").write_text("2\n0 1 6\n1 2 4\n")
    assert read_instance(tmp_path / "items", header=False).weights == (1, 2)
    with pytest.raises(InputError, match="line 3: expected the capacity alone"):
        read_instance(tmp_path / "items", header=True)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("\n\n", 1, "empty"),
        ("a 1 2\n", 1, "the capacity alone"),
        ("\nten\na 1 2\n", 2, "capacity 'ten' is not a number"),
        ("-1\n", 1, "negative"),
        ("5\na 1 2\n\nb 1\n", 4, "a name, a weight and a value"),
        ("5\na 1 2 3\n", 2, "a name, a weight and a value"),
        ("5\n#canoe 1 99\n", 2, "if this is a comment"),
        ("5\n#,value,weight\n1,9,2\n", 2, "the weight first; .* remove the #"),
        ("1 5\n# weight profit\n2 9\n", 2, "the value first"),
        ("5\na,,2\n", 2, "a name, a weight and a value"),
        ("1,000\na 1 2\n", 1, "the capacity alone"),
        ("3 10\n30 6\n14 4\n", 1, "announces 3 items, but 2 follow"),
        ("3\n0 30 6\n1 14 4\n10\n", 1, "announces 3 items, but 2 follow"),
        ("2\n0 30 6\n1 14 4\n", 1, "the capacity, is missing; .* --no-header"),
        ("2 2 0\n30 14\n6 4\n1 1\n10 1\n", 1, "2 constraints"),
        (PISINGER * 2, 1, "holds 2 instances"),
        ("name,weight,value\na,1,2\n", 1, "expected one capacity"),
        ("5\nname,weight,value,copies\na,1,2,3\n", 2, "no columns of numbers but"),
        ("5\nname,weight,value\na,1,2\nTotal,1,2\n", 4, "not the column's total"),
        ("5\na 1,5 2\n", 2, "weight '1,5' is not a number"),
        ("5\n\na 1 2\nb -1 2\n", 4, "weight '-1' is negative"),
        ("5\na 1 nan\n", 2, "not finite"),
        ("5\na 1e999999999 1\n", 2, "exponent"),
        ("5\na 1e-40 1\nb 1 1\n", 3, "more than 30 digits"),
        ("5\na 1 9007199254740992\nb 1 1\n", 3, r"more than 2\^53"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_cause(tmp_path, text, line, cause):
    (tmp_path / "bad").write_text(text)
    with pytest.raises(InputError, match=f"bad, line {line}: .*{cause}"):
        read_instance(tmp_path / "bad")


def test_an_instance_checks_its_arguments(monkeypatch):
    with pytest.raises(InputError, match="one entry for each item"):
        Instance(1, [1, 2], [1])
    with pytest.raises(InputError, match="item 1: the value 'None' is not a number"):
        Instance(1, [1, 2], [1, None])
    monkeypatch.setattr(limits, "MAX_ITEMS", 2)
    with pytest.raises(InputError, match="more than 2 items"):
        Instance(1, [1, 2, 3], [1, 2, 3])


def test_the_command_prints_names(tmp_path):
    (tmp_path / "camping").write_text(CAMPING)
    done = pebblpy("solve", "knapsack", tmp_path / "camping", "--best", 2, "--json")
    assert json.loads(done.stdout)["solutions"] == [
        {"value": 46.5, "solution": ["tent", "sleeping bag"]},
        {"value": 30.5, "solution": ["stove", "sleeping bag"]},
    ]
