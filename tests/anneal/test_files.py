"""Reading QUBOs and XOR clauses."""

import gzip
import itertools
import json
import lzma
from contextlib import suppress

import dimod
import numpy as np
import pytest
from dimod.serialization import coo

from pebblpy import InputError
from pebblpy.apps.anneal.problems.files import read_formulation, write_xorsat
from pebblpy.apps.anneal.problems.xorsat import Xorsat
from tests.anneal.saving import matrix_files

MODEL = dimod.BQM({"a": 1, (0, (1, 2)): -2, 5: 0}, {("a", 5): 3, ("a", (0, (1, 2))): -1}, 4, "SPIN")


def binary(model, **options):
    with model.to_file(**options) as file:
        return file.read()


def as_json(**changes):
    return json.dumps(MODEL.to_serializable() | changes)


def test_qbsolvs_couplers_count_once(read):
    model = read("qubo", "c made up\np  qubo 0 9 2 1\n0 0 -1\n7 7 2.5\nc ---\n0 7 3\n").model()
    assert model == dimod.BQM({0: -1, 7: 2.5}, {(0, 7): 3}, 0, "BINARY")


def test_qoblibs_offset_is_added(read):
    text = "# ObjectiveOffset 10\n# Vars Non-zeros\n2 2\n1 1 -3\n1 2 0.5\n"
    model = read("qubo", lzma.compress(text.encode()), "a.qs.xz").model()
    assert model == dimod.BQM({1: -3, 2: 0}, {(1, 2): 1}, 10, "BINARY")


@pytest.mark.parametrize("size", [2, 3, 5])
@pytest.mark.parametrize("shape", [np.array, np.triu, np.tril, lambda q: q + q.T])
def test_a_matrix_gives_the_quadratic_form(read, size, shape):
    matrix = shape(np.random.default_rng(size).integers(-9, 0, (size, size)) / 2)
    for content in matrix_files(matrix):
        model = read("qubo", content).model()
        for bits in itertools.product((0, 1), repeat=size):
            assert (
                model.energy(dict(zip(model.variables, bits, strict=True))) == bits @ matrix @ bits
            )


def test_three_lines_of_three_numbers_need_a_word(read):
    text = "0 0 -1\n1 1 -1\n0 1 2\n"
    with pytest.raises(InputError, match=r"vartype=BINARY.* --matrix"):
        read("qubo", text)
    assert len(read("qubo", text, matrix=True).model()) == 3
    assert len(read("qubo", "# vartype=SPIN\n" + text).model()) == 2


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
        ("qubo", "p qubo 0 2 2 1\n0 0 1\n0 1 1", "line 1: .* 3 entries, but 2 follow"),
        ("qubo", "p qubo 0 2 0 2\n0 1 1\n1 0 1", "line 3: expected each pair only once"),
        ("qubo", "2 1\n1 2 1e999", "line 2: expected a finite weight"),
        ("qubo", "2 1\n1 2", "start of a Biq Mac file; .* --matrix"),
        ("qubo", "2 2\n1 1 1\n1 2", "line 3: expected 3 numbers"),
        ("qubo", "# ObjectiveOffset 1,5\n1 0", "ObjectiveOffset must be one finite number"),
        ("qubo", "c nothing else", "no data"),
        ("qubo", dimod.QuadraticModel().to_file().read(), "not a BinaryQuadraticModel"),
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
