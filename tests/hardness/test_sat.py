import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pebblpy import InputError
from pebblpy.apps.hardness import (
    Formula,
    Job,
    SatSolvers,
    random_formula,
    read_dimacs,
    sat_features,
)
from tests.support import shared

CLAUSES = st.lists(st.lists(st.integers(-6, 6).filter(bool), max_size=4), max_size=12)


def test_all_of_satlib_parses_and_has_its_known_answer():
    paths = sorted(shared("data/hardness/satlib").glob("*.cnf"))
    assert len(paths) == 12
    for path in paths:
        outcome = SatSolvers().run(Job(str(path), "minisat22", cutoff=60))
        assert outcome.answer == ("unsat" if path.name.startswith("uuf") else "sat")
        assert np.isfinite(list(sat_features(read_dimacs(path)).values())).all()


def test_a_solver_stops_at_the_cut_off(tmp_path):
    (path := tmp_path / "hard.cnf").write_text(random_formula(600, 4.3, seed=0).to_dimacs())
    assert not SatSolvers().run(Job(str(path), "glucose4", cutoff=0.02)).finished


def test_clauses_may_span_and_share_lines(tmp_path):
    text = "\ufeffc é\r\n\r\nP CNF 3  3 \r\n1 -2\r\nc between\r\n3 0 -1\t0\r\n2\r\n%\r\n0\r\n"
    (path := tmp_path / "f.cnf").write_bytes(text.encode())
    assert list(read_dimacs(path).clauses()) == [[1, -2, 3], [-1], [2]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: expected the header"),
        ("c\n1 2 0\n", "line 2: expected the header"),
        ("p cnf 2 1\n\n1 2.5 0\n", "line 3: '2.5' is not a literal"),
        ("p cnf 2 1\n1 -3 0\n", "line 2: variable 3"),
        ("p cnf 2 2\n1 2 0\n", "says 2 clauses, but there are 1"),
        ("p cnf 9999999999 0\n", "the limit is"),
    ],
)
def test_a_fault_is_placed(tmp_path, text, message):
    (path := tmp_path / "f.cnf").write_text(text)
    with pytest.raises(InputError, match=message):
        read_dimacs(path)


@settings(max_examples=40)
@given(CLAUSES)
def test_features_agree_with_their_definitions(clauses):
    features = sat_features(Formula.from_clauses(clauses))
    kept = [set(each) for each in clauses if not any(-literal in each for literal in each)]
    assert features.keys() == sat_features(Formula.from_clauses([])).keys()
    assert features["clauses"] == len(kept)
    if any(kept):
        clashes = [sum(any(-x in other for x in each) for other in kept) for each in kept]
        assert features["clause_graph_mean"] == pytest.approx(np.mean(clashes))
        assignments = (
            {v if bits >> v & 1 else -v for v in range(1, 7)} for bits in range(0, 128, 2)
        )
        fewest = min(sum(not each & true for each in kept if each) for true in assignments)
        assert features["walk_best_mean"] == fewest


def test_propagation_follows_a_chain_and_the_relaxation_halves_a_parity():
    chain = sat_features(Formula.from_clauses([[1], *([-v, v + 1] for v in range(1, 10))]))
    assert chain["propagated_at_1"] == chain["lp_integer_share"] == 1
    parity = sat_features(Formula.from_clauses([[1, 2], [-1, 2], [1, -2], [-1, -2]]))
    assert (parity["lp_slack_mean"], parity["conflict_depth_mean"]) == (0.5, 1)
