"""The MIP example against HiGHS's own branch and cut."""

import bz2
import itertools
import json
import math

import highspy
import numpy as np
import pytest
from mip import MixedInteger

import pebblpy
from tests import support

MPS = """NAME          crates
ROWS
 N  OBJ
 L  cap
COLUMNS
    MARK      'MARKER'                 'INTORG'
    x         cap        2.0e+00
    x         OBJ        3.4e+00
    MARK      'MARKER'                 'INTEND'
RHS
    RHS       cap        1.1e+01
BOUNDS
 LO BND       x          0.0e+00
ENDATA
"""


def random_model(path, seed, size=10):
    """Packing rows over general integers, with two continuous variables and a constant."""
    draw, highs = np.random.default_rng(seed), highspy.Highs()
    highs.silent()
    variables = [highs.addIntegral(-1, 3) for _ in range(size)] + [*highs.addVariables(2, ub=1.5)]

    def weighted():
        return sum(int(draw.integers(5, 60)) * variable for variable in variables)

    for _ in range(3):
        highs.addConstr(weighted() <= 31 * size)
    sense = highspy.ObjSense.kMaximize if seed % 2 else highspy.ObjSense.kMinimize
    highs.setObjective((1 if seed % 2 else -1) * weighted() + 7, sense)
    highs.writeModel(str(path))
    highs.setOptionValue("mip_rel_gap", 0)
    highs.run()
    return highs.getObjectiveValue()


@pytest.mark.parametrize("seed", range(4))
def test_it_agrees_with_highs_in_both_senses_and_formats(seed, tmp_path):
    optimum = random_model(path := tmp_path / ("m.lp" if seed < 2 else "m.mps"), seed)
    result = pebblpy.solve(MixedInteger(path))
    assert (result.status, result.value) == ("optimal", pytest.approx(optimum, abs=1e-5))


def test_three_ranks_agree_with_highs_and_resume_a_serial_run(tmp_path):
    optimum = random_model(path := tmp_path / "m.mps", seed=5, size=22)
    saved = tmp_path / "saved"
    assert pebblpy.solve(MixedInteger(path), node_limit=20, checkpoint=saved).status == "node_limit"
    words = "solve", "examples/mip.py:MixedInteger", path, "--checkpoint", saved, "--json"
    result = json.loads(support.pebblpy(*words, ranks=3).stdout)
    assert (result["status"], result["ranks"], result["resumed_nodes"]) == ("optimal", 3, 20)
    assert result["value"] == pytest.approx(optimum, abs=1e-5)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Maximize\n x + y\nSubject To\n 2 x - 3 y = 1\nGeneral\n x y", math.inf),
        ("Minimize\n - x\nSubject To\n x - y <= 1", -math.inf),
        ("Maximize\n z\nSubject To\n 2 x + 2 y = 1\nBinary\n x y", None),  # though the LP has a ray
        ("Minimize\n x\nSubject To\n x + y <= -1", None),
        ("Minimize\n x\nSubject To\n x + y >= 0\nBounds\n 0.2 <= x <= 0.8\nGeneral\n x", None),
        ("Minimize\n x + 3 y\nSubject To\n 2 x + y >= 1", 0.5),
    ],
)
@pytest.mark.parametrize("best", [None, 2])
def test_unbounded_infeasible_and_continuous_models(text, value, best, tmp_path):
    (path := tmp_path / "m.lp").write_text(text + "\nEnd\n")
    result = pebblpy.solve(MixedInteger(path), best=best, node_limit=1000)
    assert (result.status, result.value) == ("infeasible" if value is None else "optimal", value)


@pytest.mark.parametrize("big", ["1e7", "1e9", "1e12"])
def test_a_big_m_does_not_pass_for_a_closed_switch(big, tmp_path):
    rows = f"x + z >= 2\n x - {big} y <= 0"
    text = f"Minimize\n 100 y + x + 30 z\nSubject To\n {rows}\nBinary\n y\nEnd"
    (path := tmp_path / "m.lp").write_text(text)
    assert pebblpy.solve(MixedInteger(path)).solutions == ((60, {"z": 2}),)
    assert [value for value, _ in pebblpy.solve(MixedInteger(path), best=3).solutions] == [60, 102]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("*SENSE:Maximize\n" + MPS, 17),
        ("*SENSE:Minimize\n" + MPS, 0),
        (MPS.replace("ROWS", "OBJSENSE MAXIMIZE\nROWS"), 17),
        ("*SENSE:Maximize\n" + MPS.replace("ROWS", "OBJSENSE\n MIN\nROWS"), 0),
    ],
    ids=["PuLP's comment", "to minimise", "one line", "both"],
)
def test_an_mps_file_keeps_its_sense(text, value, tmp_path):
    (path := tmp_path / "m.MPS.bz2").write_bytes(bz2.compress(text.encode()))
    assert pebblpy.solve(MixedInteger(path)).value == pytest.approx(value)


def test_a_harmless_warning_of_highs_is_passed_on(tmp_path, caplog):
    (path := tmp_path / "m.lp").write_text("Minimize\n x\nst\n x + x + 0 y >= 3\nEnd")
    assert pebblpy.solve(MixedInteger(path)).value == 1.5
    assert "appears more than once" in caplog.text


def test_tiny_costs_are_not_lost_in_the_tolerance(tmp_path):
    rows = "Subject To\n 6 x + 5 y + 5 z <= 10\nBinary\n x y z\nEnd"
    (path := tmp_path / "m.lp").write_text(f"Maximize\n 7e-9 x + 5e-9 y + 5e-9 z\n{rows}")
    assert pebblpy.solve(MixedInteger(path)).solution == {"y": 1, "z": 1}


def test_a_list_has_each_setting_of_the_integers_once():
    listed = pebblpy.solve(MixedInteger(support.ROOT / "tests/samples/manual/model.lp"), best=12)
    values = [
        5 * chairs + 8 * tables + scrap / 2
        for chairs, tables in itertools.product(range(7), repeat=2)
        if chairs + tables <= 6 and (scrap := 45 - 5 * chairs - 9 * tables) >= 0
    ]
    assert [value for value, _ in listed.solutions] == pytest.approx(sorted(values)[::-1][:12])


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("m.lp", "", "no variables"),
        ("m.lp", "Minimize\n 5\N{NO-BREAK SPACE}x\nEnd", "no-break spaces"),
        ("m.lp", "Minimize\n crates\nst\n crates - 4 >= 3\nEnd", "constant .* line 4; move"),
        ("m.lp", "Minimize\n x\nst\n 1e-13 x >= 1\nEnd", "another model"),
        ("m.lp", "Minimize\n x\nst\n 2 (x + y) >= 1\nEnd", "for the name of a variable"),
        ("m.lp", "Minimize\n x + y\nGeneral\n x, y\nEnd", "takes 'x,' for the name"),
        ("m.mps", MPS.replace("RHS       cap", "RHS       cup"), '"cup" .* not defined'),
        ("m.mps", MPS.replace("ROWS\n", "OBJNAME\n OBJ\nROWS\n N  first\n"), "OBJNAME"),
        ("m.txt", "Minimize\n x\nEnd", "cannot read"),
        ("m.lp", "Minimize\n x + [ x^2 ] / 2\nEnd", "quadratic"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(name, text, cause, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(pebblpy.InputError, match=f"{name}: .*{cause}"):
        MixedInteger(tmp_path / name)
