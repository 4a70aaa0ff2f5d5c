import itertools

import dimod
import numpy as np
import pytest

import pebblpy
from pebblpy.apps.anneal.batches.bit_sliced import BitSlicedWalkers, is_three_regular
from pebblpy.apps.anneal.batches.processor import Processor
from pebblpy.apps.anneal.core.polynomial import Polynomial
from pebblpy.apps.anneal.problems.xorsat import planted_3r3x
from pebblpy.apps.anneal.samplers.quasi_greedy import QuasiGreedySampler
from tests.anneal.support import least_energy, random_bqm


def arrays(polynomial):
    return Polynomial.from_dimod(polynomial, sorted(polynomial.variables))


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_each_read_ends_at_the_planted_solution(scale):
    problem = planted_3r3x(48, 0)
    model = problem.model()
    model.scale(scale)
    found = QuasiGreedySampler().sample_poly(model, num_reads=5, num_sweeps=10**15, seed=0)
    assert [problem.decode(sample) for sample in found.samples()] == [problem.planted] * 5


def test_a_seed_fixes_the_reads_and_each_starts_afresh():
    model = planted_3r3x(200, 1).model()
    first, second = (
        QuasiGreedySampler().sample_poly(model, num_reads=4, num_sweeps=50, seed=3) for _ in "ab"
    )
    assert first.record.sample.tolist() == second.record.sample.tolist()
    assert len(first.aggregate()) == 4


def test_an_unsolved_read_is_the_best_replica():
    model = arrays(planted_3r3x(100, 2).model())
    walkers = BitSlicedWalkers(model, 0.08, np.random.default_rng(0), Processor())
    walkers.restart()
    walkers.advance(np.zeros(5))
    bits = np.unpackbits(walkers._spins.view(np.uint8).reshape(model.size, -1), axis=1)
    energies = model.energies(1 - 2 * bits.T.astype(np.int8))
    assert not walkers.solved
    assert model.energies(walkers.states()).tolist() == [energies.min()]


def test_a_system_without_a_solution_gets_its_least_energy():
    model = dimod.BinaryPolynomial(dict.fromkeys(itertools.combinations("abcd", 2), 1), "SPIN")
    assert is_three_regular(arrays(model))
    assert QuasiGreedySampler().sample_poly(model, seed=0).first.energy == -2


def test_only_equal_products_of_spins_are_bit_sliced():
    terms = dict.fromkeys(itertools.combinations("abcd", 3), 1)
    assert is_three_regular(arrays(dimod.BinaryPolynomial(terms, "SPIN")))
    assert not is_three_regular(arrays(dimod.BinaryPolynomial(terms, "BINARY")))
    for change in {("a", "b", "c"): 2}, {("a",): 1}:
        assert not is_three_regular(arrays(dimod.BinaryPolynomial(terms | change, "SPIN")))


@pytest.mark.parametrize("vartype", ["SPIN", "BINARY"])
def test_other_models_reach_their_ground_state(vartype):
    bqm = random_bqm(0, 14, vartype=vartype)
    assert QuasiGreedySampler().sample(bqm, seed=0).first.energy == pytest.approx(least_energy(bqm))


@pytest.mark.parametrize("weight", [0, 1, np.nan])
def test_the_weight_is_a_probability(weight):
    with pytest.raises(pebblpy.InputError, match="weight must be"):
        QuasiGreedySampler(weight)
