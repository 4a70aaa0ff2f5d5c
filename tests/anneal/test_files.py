"""Reading graphs, QUBOs and XOR clauses."""

import gzip
import json
from contextlib import suppress

import dimod
import numpy as np
import pytest
from dimod.serialization import coo

from pebblpy import InputError
from pebblpy.apps.anneal.problems.files import read_formulation, write_xorsat
from pebblpy.apps.anneal.problems.xorsat import Xorsat

MODEL = dimod.BQM({"a": 1, (0, (1, 2)): -2, 5: 0}, {("a", 5): 3, ("a", (0, (1, 2))): -1}, 4, "SPIN")


@pytest.fixture
def read(tmp_path):
    def read(kind, content, name="input"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_formulation(kind, tmp_path / name)

    return read


def binary(model, **options):
    with model.to_file(**options) as file:
        return file.read()


def as_json(**changes):
    return json.dumps(MODEL.to_serializable() | changes)


@pytest.mark.parametrize(
    "text",
    [
        "4 2 \n1 2 1\n3 2 1\n",
        "4 2\n1 2\n3 2",
        "\ufeff# a path\r\n4,2\r\n\r\n1,2,1.0\r\n3;2;1e0\r\n,,\r\n",
        "c DIMACS\np edge 4 2\ne 1 2\nE\t3\t2\n",
    ],
)
def test_a_graph_in_any_spelling(read, text):
    graph = read("maxcut", text).graph
    assert list(graph.nodes) == [1, 2, 3, 4]
    assert list(graph.to_networkx().edges(data="weight")) == [(1, 2, 1), (2, 3, 1)]


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("# FromNodeId\tToNodeId\n0\t70\n70\t0\n70\t5\n", [(0, 70, 1), (5, 70, 1)]),
        ("1 2\n2 3\n3 1\n", [(1, 2, 1), (1, 3, 1), (2, 3, 1)]),
        ('9.0 2.0 0.5\n"2","9","2"\n', [(2, 9, 2.5)]),
        ("1 2 5\n2 3 -1\n3 2 -1\n2 1 5\n", [(1, 2, 5), (2, 3, -1)]),
        ("0 1 {}\n1 0 {}\n1 2 {}\n", [(0, 1, 1), (1, 2, 1)]),
        ("2 0 # first\n0 1\n1 2 # last", [(0, 1, 1), (0, 2, 1), (1, 2, 1)]),
        ('0 1 {"weight":7}\n', [(0, 1, 7)]),
        (
            "0 1 {}\n1 2 {'a': 'b', 'weight': -4}\n2 3 {'a': 7}\n",
            [(0, 1, 1), (1, 2, -4), (2, 3, 1)],
        ),
    ],
)
def test_a_list_of_edges_needs_no_header(read, text, edges):
    assert sorted(read("maxcut", text).graph.to_networkx().edges(data="weight")) == edges


@pytest.mark.parametrize(
    ("text", "warns"),
    [
        ("3 2\n1 2\n1 3", True),
        ("9 8\n10 20\n20 30", True),
        ("1 2\n2 3\n3 4", False),
        ("3 2\n1 2 1\n1 3 1", False),
        ("2 4" + "\n1 2" * 4, False),
    ],
)
def test_a_first_line_that_could_be_a_header_or_an_edge_is_pointed_out(read, caplog, text, warns):
    read("maxcut", text)
    assert ("is read as" in caplog.text) == warns


def test_qbsolvs_couplers_count_once(read):
    model = read("qubo", "c made up\np  qubo 0 9 2 1\n0 0 -1\n7 7 2.5\nc ---\n0 7 3\n").model()
    assert model == dimod.BQM({0: -1, 7: 2.5}, {(0, 7): 3}, 0, "BINARY")


def test_a_graph_without_edges(read):
    assert read("mis", "3 0\n").solve(dimod.ExactSolver()).solution == [1, 2, 3]


def test_biq_macs_entries_off_the_diagonal_count_twice(read):
    model = read("qubo", "3 3\n1 1 -5\n2 1 3\n2 2 0.5\n").model()
    assert model == dimod.BQM({1: -5, 2: 0.5, 3: 0}, {(1, 2): 6}, 0, "BINARY")


def test_dimods_own_files(read):
    assert read("qubo", binary(MODEL)).model() == MODEL
    assert read("qubo", gzip.compress(binary(MODEL, version=1)), "model.gz").model() == MODEL
    assert read("qubo", as_json()).model() == MODEL
    numbered = dimod.BQM({0: 1, 9: -2}, {(0, 4): 0.25}, 0, "SPIN")
    assert read("qubo", coo.dumps(numbered, vartype_header=True)).model() == numbered
    for model in dimod.BQM("BINARY"), dimod.BQM(np.ones((3, 3)), "BINARY", dtype=np.float32):
        assert read("qubo", binary(model)).model() == model
        assert read("qubo", json.dumps(model.to_serializable())).model() == model


def test_xor_clauses_are_read_as_written(read, tmp_path):
    problem = read("xorsat", "c two\np cnf 3 2\nx1 -2 3 0\nx -1 -3 0\n")
    assert (problem.clauses, problem.parities) == ([(1, 2, 3), (1, 3)], [0, 1])
    write_xorsat(Xorsat(4, [[1, 2, 4], [3], [], [2, 2]], [0, 1, 1, 0]), tmp_path / "out")
    again = read_formulation("xorsat", tmp_path / "out")
    assert (again.size, again.clauses, again.parities) == (4, [(1, 2, 4), (3,), ()], [0, 1, 1])


@pytest.mark.parametrize(
    ("kind", "content", "cause"),
    [
        ("maxcut", "\n", "no data"),
        ("maxcut", "my graph\n2 1\n1 2 1", "line 1: expected the numbers of nodes"),
        ("maxcut", "99999999999 1\n1 2 1", "line 1: .* more than the limit"),
        ("maxcut", "3 99999999999\n1 2 1", "line 1: .* but 1 follow"),
        ("maxcut", "3 3\n1 2 1\n\n2 3\n1 3 1", "line 4: expected 3 numbers"),
        ("maxcut", "3 2\n1 2 1\n0 2 1", "line 3: expected two whole numbers from 1 to 3"),
        ("maxcut", "3 1\n1.5 2 1", "line 2: expected two whole"),
        ("maxcut", "3 1\n1 2 0,5", "line 2: expected 3 numbers"),
        ("maxcut", "4 3\n1 2\n3 4", "line 1: .* 2 follow; if the first line is an edge"),
        ("maxcut", "4 2\n1 7\n7 3", "line 2: .* from 1 to 4, .* if the first line is an edge"),
        ("maxcut", "3 2\n10 20\n20 10\n20 30\n30 20", "line 1: .* 2 edges, but 4 follow"),
        ("maxcut", "# Nodes: 3 Edges: 3\n0 1\n0 2", "announces 3 edges, but 2 follow"),
        ("maxcut", "3 3 2\n2 1 5\n3 1 5", "line 1: expected the numbers of nodes"),
        ("maxcut", "3 2\n1 2\n2 4", "line 3: expected two whole numbers from 1 to 3"),
        ("maxcut", "%%MatrixMarket matrix\n2 2 1\n2 1 5", "line 2: expected the numbers of nodes"),
        ("qubo", "p qubo 0 2 2 1\n0 0 1\n0 1 1", "line 1: .* 3 entries, but 2 follow"),
        ("qubo", "p qubo 0 2 0 2\n0 1 1\n1 0 1", "line 3: expected each pair only once"),
        ("mis", "3 1\n1 2 nan", "line 2: expected a finite weight"),
        ("modularity", "3 1\n1 2 -1", "input: modularity needs"),
        ("qubo", "2 1\n1 2 1e999", "line 2: expected a finite weight"),
        ("qubo", "2 1\n1 2", "line 2: expected 3 numbers"),
        ("qubo", "2 2\n1 2 1\n2 1 1", "line 3: expected each pair only once"),
        ("qubo", "0 1 2.0", "vartype=BINARY"),
        ("qubo", "{", "not a usable dimod model"),
        ("qubo", "{}", "lacks the field 'type'"),
        ("qubo", as_json(offset=np.nan), "NaN"),
        ("qubo", as_json(quadratic_head=[-1, 2 * 10**9]), "does not exist"),
        ("qubo", as_json(variable_labels=["a", "a", "b"]), "label of its own"),
        ("qubo", binary(MODEL).replace(b"[3, 2], ", b"[9999,2],"), "input: "),
        ("qubo", binary(MODEL)[:-100], "the file does not hold"),
        ("qubo", binary(dimod.BQM({0: np.inf}, {}, 0, "SPIN")), "infinite"),
        ("xorsat", "p cnf 2 1\n1 2 0", "line 2: expected an XOR clause"),
        ("xorsat", "p cnf 2 1\nx1 3 0", "line 2: expected variables from 1 to 2"),
        ("cut", "", "KIND must be"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_with_its_place_and_cause(read, kind, content, cause):
    with pytest.raises(InputError, match=cause):
        read(kind, content)


def test_no_damaged_byte_of_a_binary_file_crashes_the_reader(read):
    whole, accepted = binary(MODEL), 0
    for place in range(len(whole)):
        for byte in [b"9"] if whole[place : place + 1].isdigit() else [b"\xff"]:
            with suppress(InputError):
                model = read("qubo", whole[:place] + byte + whole[place + 1 :]).model()
                assert len(model) == 3
                accepted += 1
    assert 0 < accepted < len(whole)
