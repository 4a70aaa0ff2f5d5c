import itertools

import dimod
import numpy as np
import pytest

from pebblpy import InputError
from pebblpy.apps.anneal.chains.term_chains import TermChains
from pebblpy.apps.anneal.core.polynomial import Polynomial

VARTYPES = pytest.mark.parametrize("vartype", ["SPIN", "BINARY"])


def random_polynomial(vartype, size, seed, scale=1.0):
    rng = np.random.default_rng(seed)
    terms = [rng.permutation(size)[: rng.integers(size + 1)].tolist() for _ in range(3 * size)]
    terms += [[variable] for variable in range(size)]
    return dimod.BinaryPolynomial([(term, scale * rng.normal()) for term in terms], vartype)


def all_states(size):
    return np.array(list(itertools.product((-1, 1), repeat=size)), np.int8)


@VARTYPES
@pytest.mark.parametrize("seed", range(5))
def test_energies_are_those_of_dimod_there_and_back(vartype, seed):
    given, labels, states = random_polynomial(vartype, 5, seed), [3, 1, 4, 0, 2], all_states(5)
    values = states if vartype == "SPIN" else (states + 1) // 2
    model = Polynomial.from_dimod(given, labels)
    expected = given.energies((values, labels))
    assert model.energies(states) == pytest.approx(expected)
    assert model.to_dimod().energies((values, range(5))) == pytest.approx(expected)


def test_a_long_term_of_bits_stays_one_term():
    model = Polynomial.from_matrix(np.ones((1, 300)), [-2.0], binary=True, offset=1.0)
    states = np.ones((2, 300), np.int8)
    states[1, 299] = -1
    assert model.energies(states).tolist() == [-1.0, 1.0]


def test_a_coefficient_that_is_not_a_number_is_refused():
    with pytest.raises(InputError, match="NaN"):
        Polynomial.from_dimod(dimod.BinaryPolynomial({"abc": np.nan}, "SPIN"), "abc")


@VARTYPES
@pytest.mark.parametrize("scale", [1e-200, 1.0, 1e200])
def test_chains_keep_their_energies_and_gaps_true(vartype, scale):
    model = Polynomial.from_dimod(random_polynomial(vartype, 9, 1, scale), range(9))
    chains = TermChains(model, 3, np.random.default_rng(0))
    for temperature in (0.3, 3.0, 1.0, np.inf, 0.0):
        chains.sweep(np.full((20, 3), temperature * scale))
        states, energies = chains.states(), model.energies(chains.states())
        neighbours = states[0] * (1 - 2 * np.eye(9, dtype=np.int8))
        assert chains.energies() / scale == pytest.approx(energies / scale)
        gaps = model.energies(neighbours) - energies[0]
        assert chains.gaps() / scale == pytest.approx(gaps / scale)
    assert chains.gaps().min() >= 0


@pytest.mark.parametrize(
    "given",
    [
        random_polynomial("SPIN", 4, 2, 0.4),
        random_polynomial("BINARY", 4, 3),
        dimod.BinaryPolynomial({(0, 1, 2, 3): -1.0}, "BINARY"),
        dimod.BinaryPolynomial({(i, (i + 1) % 4): 0.5 for i in range(4)}, "SPIN"),
    ],
)
def test_one_chain_samples_the_boltzmann_distribution(given):
    model = Polynomial.from_dimod(given, range(4))
    chains, visits = TermChains(model, 1, np.random.default_rng(0)), np.zeros(16)
    for _ in range(6000):
        chains.sweep(np.full((3, 1), 1.5))
        visits[(chains.states()[0] > 0) @ [8, 4, 2, 1]] += 1
    weights = np.exp(-model.energies(all_states(4)) / 1.5)
    assert visits / visits.sum() == pytest.approx(weights / weights.sum(), abs=0.02)


def test_temperature_zero_takes_no_level_move():
    model = Polynomial.from_matrix(np.ones((1, 40)), [1.0], binary=True)
    chains = TermChains(model, 2, np.random.default_rng(0))
    before = chains.states()
    chains.sweep(np.zeros((3, 2)))
    assert (chains.states() == before).all()
