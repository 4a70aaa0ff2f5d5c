"""The Metropolis kernels, tempering, and the exact steps of `AutoSampler`."""

import itertools
from collections import Counter

import dimod
import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from pebblpy.apps.anneal import AutoSampler, TemperingSampler
from pebblpy.apps.anneal.chains.ladder import Ladders, temper
from pebblpy.apps.anneal.chains.lanes import Lanes
from pebblpy.apps.anneal.chains.rows import RowChains
from pebblpy.apps.anneal.chains.temperatures import Temperatures
from pebblpy.apps.anneal.core.model import Ising
from pebblpy.apps.anneal.samplers.penalties import softened
from pebblpy.apps.anneal.samplers.recombination import Blocks
from pebblpy.apps.anneal.samplers.reduction import Reduction
from pebblpy.apps.anneal.samplers.rejection_free import RacingChains
from tests.anneal.support import least_energy, random_bqm

quick = settings(max_examples=150, deadline=None, derandomize=True)
small_bqms = st.builds(
    random_bqm,
    st.integers(0, 10**6),
    st.integers(1, 10),
    st.floats(0, 1),
    st.sampled_from(["SPIN", "BINARY"]),
    st.booleans(),
    st.booleans(),
)


def ising(bqm):
    return Ising.from_bqm(bqm, list(bqm.variables))


def all_states(size):
    return np.array(list(itertools.product([-1, 1], repeat=size)), np.int8).reshape(2**size, size)


def fit(states, model, temperature):
    """The p-value of the states under the Boltzmann distribution."""
    every = all_states(model.size)
    odds = np.exp(-model.energies(every) / temperature)
    counts = Counter(map(bytes, states))
    return chisquare([counts[bytes(s)] for s in every], len(states) * odds / odds.sum()).pvalue


@pytest.mark.parametrize("vartype", ["SPIN", "BINARY"])
def test_tempering_samples_the_boltzmann_distribution(vartype):
    bqm = random_bqm(0, 4, density=1, vartype=vartype)
    found = TemperingSampler(temperature=2).sample(bqm, num_reads=4000, num_sweeps=20, seed=0)
    states = found.change_vartype("SPIN").record.sample
    assert fit(states, ising(bqm), 2) > 0.01
    assert fit(states, ising(bqm), 2.5) < 1e-4


@pytest.mark.parametrize("make", [Lanes, lambda model, rng: RowChains(model, 32, rng)])
def test_each_kernel_leaves_the_boltzmann_distribution_alone(make):
    model = ising(random_bqm(1, 4, density=0.7, whole=True))
    chains, states = make(model, np.random.default_rng(0)), []
    chains.randomise()
    for _ in range(400):
        chains.sweep(np.full((31, 32), 4.0))
        states.extend(chains.states())
    assert fit(states, model, 4) > 0.01


@pytest.mark.parametrize("make", [Lanes, lambda model, rng: RowChains(model, 3, rng)])
@pytest.mark.parametrize(("whole", "density"), list(itertools.product([0, 1], [0.03, 1])))
def test_the_kernels_energies_follow_their_states(make, whole, density):
    model = ising(random_bqm(2, 100, density, whole=whole))
    chains = make(model, np.random.default_rng(0))
    for _ in range(2):
        chains.randomise()
        chains.sweep(np.ones((20, chains.count)))
    expected = model.energies(chains.states()) - model.offset
    assert chains.energies() == pytest.approx(expected, rel=1e-12 if whole else 1e-4)


def test_the_ladder_tunes_its_swap_rate():
    rng = np.random.default_rng(0)
    chains = Lanes(ising(random_bqm(3, 200, density=0.03, whole=True, fields=False)), rng)
    ladders = Ladders(Temperatures.suited_to(chains), chains.count, rng)
    held = [ladders.temperatures.copy() for _ in itertools.islice(temper(chains, ladders), 1000)]
    swaps = (np.diff(held[600:], axis=0) > 0).sum(axis=1).mean()  # each swap warms one chain
    assert 0.15 < swaps / (chains.count - len(ladders.holders)) < 0.4


def test_rejection_free_steps_flip_in_proportion_to_the_metropolis_odds():
    model = ising(dimod.BQM([0.25, 0.5, 1.0, -1.0], {}, 0, "SPIN"))
    chains = RacingChains(model, 4000, np.random.default_rng(0))
    chains._flips, chains._spins[:] = 1, -1
    chains.sweep(np.ones((1, chains.count)))
    odds = np.minimum(np.exp(-2 * model.fields), 1)
    assert chisquare((chains.states() > 0).sum(axis=0), 4000 * odds / odds.sum()).pvalue > 0.01


@quick
@given(small_bqms)
def test_reduction_keeps_each_energy_and_the_ground_state(bqm):
    model = ising(bqm)
    reduction = Reduction(model)
    while reduction.shrink():
        pass
    states = all_states(reduction.model.size)
    energies = reduction.model.energies(states)
    assert model.energies(np.array([*map(reduction.extend, states)])) == pytest.approx(energies)
    assert energies.min() == pytest.approx(least_energy(bqm))


@quick
@given(small_bqms, st.integers(2, 4))
def test_blocks_hold_every_parent_at_its_energy(bqm, count):
    model = ising(bqm)
    parents = model.random_states(count, np.random.default_rng(0))
    blocks = Blocks(model, parents)
    states = all_states(blocks.model.size)
    whole = np.array([*map(blocks.extend, states)])
    assert model.energies(whole) == pytest.approx(blocks.model.energies(states))
    assert set(map(bytes, parents)) <= set(map(bytes, whole))


def test_auto_recombines_to_the_planted_state_of_a_lattice():
    lattice = nx.grid_2d_graph(30, 30, periodic=True)
    bqm = dimod.generators.frustrated_loop(lattice, 500, R=4, seed=0)
    found = AutoSampler().sample(bqm, num_sweeps=1000, seed=0)
    assert found.first.energy == bqm.energy(dict.fromkeys(bqm.variables, 1))


def penalised_bqm(seed, size, penalty):
    bqm, rng = random_bqm(seed, size, vartype="BINARY"), np.random.default_rng(seed)
    bqm.add_quadratic_from((*rng.choice(size, 2, False).tolist(), penalty) for _ in range(size))
    return bqm


@quick
@given(st.integers(0, 10**6), st.integers(2, 9), st.sampled_from([1, 5, 1e6]))
def test_softening_keeps_the_ground_state_and_adds_no_local_minimum(seed, size, penalty):
    model, states = ising(penalised_bqm(seed, size, penalty)), all_states(size)
    soft = softened(model)
    minima = states[(soft.gaps(states) >= 0).all(axis=1)]
    assert (model.gaps(minima) >= -1e-6).all()
    assert soft.energies(minima) == pytest.approx(model.energies(minima))
    assert soft.energies(states).min() == pytest.approx(model.energies(states).min())


def test_huge_penalties_cost_auto_neither_quality_nor_digits():
    mild, huge = (penalised_bqm(0, 60, penalty) for penalty in (100, 1e13))
    expected, found = (AutoSampler().sample(bqm, seed=0).first for bqm in (mild, huge))
    assert found.energy == pytest.approx(expected.energy, rel=1e-12)
    assert found.energy == pytest.approx(huge.energy(found.sample), rel=1e-12)
