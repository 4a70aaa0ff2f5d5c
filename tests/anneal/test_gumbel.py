import dimod
import networkx as nx
import numpy as np
import pytest

import pebblpy
from pebblpy.apps.anneal.batches.slopes import slopes_of
from pebblpy.apps.anneal.core.model import Ising
from pebblpy.apps.anneal.core.polynomial import Polynomial
from pebblpy.apps.anneal.core.run import Run
from pebblpy.apps.anneal.problems.files import read_formulation
from pebblpy.apps.anneal.problems.modularity import Modularity
from pebblpy.apps.anneal.problems.unconstrained import sherrington_kirkpatrick
from pebblpy.apps.anneal.samplers.gumbel import GradientSampler, GumbelSampler
from tests.anneal.support import least_energy, random_bqm
from tests.support import shared


def random_model(kind, rng):
    if kind in ("sparse", "dense"):
        return Ising.from_bqm(random_bqm(0, 40, 0.08 if kind == "sparse" else 1), range(40))
    terms = np.vstack([rng.random((60, 40)) < 0.08, np.eye(40)])
    return Polynomial.from_matrix(terms, rng.normal(size=100), binary=kind == "bits")


def random_dqm(seed, scale=1):
    rng, dqm = np.random.default_rng(seed), dimod.DiscreteQuadraticModel()
    for label, cases in zip("abcdef", [3, 1, 5, 2, 4, 3], strict=True):
        others = list(dqm.variables)
        dqm.set_linear(dqm.add_variable(cases, label), scale * rng.normal(3, 1, cases))
        for other in others:
            dqm.set_quadratic(label, other, scale * rng.normal(size=(cases, dqm.num_cases(other))))
    dqm.offset = 2 * scale
    return dqm


@pytest.mark.parametrize("kind", ["sparse", "dense", "spins", "bits"])
def test_slopes_are_multiples_of_the_energys_differences(kind):
    rng = np.random.default_rng(0)
    model = random_model(kind, rng)
    states = model.random_states(64, rng)
    slopes = slopes_of(model, 64, Run(rng)).at(states.T.astype(np.float32).ravel())
    for variable, row in enumerate(slopes.reshape(40, 64)):
        up, down = states.copy(), states.copy()
        up[:, variable], down[:, variable] = 1, -1
        rises = model.energies(up) - model.energies(down)
        assert row / np.linalg.norm(row) == pytest.approx(rises / np.linalg.norm(rises), abs=1e-5)


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_it_finds_the_ground_state_at_any_scale(scale):
    bqm = random_bqm(0, 12, vartype="BINARY")
    bqm.scale(scale)
    found = GumbelSampler().sample(bqm, seed=0)
    assert found.first.energy == pytest.approx(least_energy(bqm), rel=1e-12, abs=0)


@pytest.mark.parametrize(("seed", "scale"), [(0, 1e-200), (1, 1), (2, 1e200)])
def test_it_solves_a_discrete_model_with_unequal_cases(seed, scale):
    dqm = random_dqm(seed, scale)
    found = GumbelSampler().sample_dqm(dqm, seed=0, num_sweeps=200, num_reads=3)
    least = dimod.ExactDQMSolver().sample_dqm(dqm).first
    assert len(found) == 3
    assert found.first.sample == least.sample
    assert found.first.energy == pytest.approx(least.energy, rel=1e-12, abs=0)


def test_a_discrete_model_may_be_empty_or_flat():
    dqm = dimod.DiscreteQuadraticModel()
    assert GumbelSampler().sample_dqm(dqm).first.sample == {}
    dqm.add_variable(200, "a")
    assert GumbelSampler().sample_dqm(dqm, num_sweeps=5).first.energy == 0
    dqm.set_linear_case("a", 199, -1)
    assert GumbelSampler().sample_dqm(dqm, num_sweeps=50).first.sample == {"a": 199}


def test_it_reaches_the_published_energy_of_a_spin_glass_and_plain_descent_does_not():
    bqm = sherrington_kirkpatrick(256, 0).model()
    gumbel, plain = (
        sampler.sample(bqm, seed=0, num_sweeps=300).first.energy / 256
        for sampler in (GumbelSampler(), GradientSampler())
    )
    assert gumbel < -0.7369 < plain < -0.65


def test_it_finds_the_published_communities_of_the_karate_club():
    problem = Modularity(nx.karate_club_graph(), weight=None)
    answer = problem.solve("gumbel", num_sweeps=200, seed=0, polish=False)
    assert answer.value == pytest.approx(0.4198, abs=5e-5)


def test_it_finds_the_published_independent_set_of_cora():
    problem = read_formulation("mis", shared("data/qubo/graphs/cora.txt"))
    assert problem.solve(GumbelSampler(32), num_sweeps=1000, seed=0, polish=False).value == 1451


@pytest.mark.parametrize(
    "settings", [{"batch": 0}, {"batch": 100}, {"batch": 32.0}, {"learning_rate": np.nan}]
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(pebblpy.InputError, match=f"{next(iter(settings))} must be"):
        GumbelSampler(**settings)


@pytest.mark.parametrize("terms", [{"abc": 0}, {"abc": 0, "": 2}])
def test_a_polynomial_may_be_flat(terms):
    found = GumbelSampler().sample_poly(dimod.BinaryPolynomial(terms, "SPIN"), num_sweeps=5)
    assert found.first.energy == terms.get("", 0)


def test_a_batch_that_is_too_large_is_refused():
    with pytest.raises(pebblpy.InputError, match="over the method's limit"):
        GumbelSampler(2**16).sample(dimod.BQM(5000, "SPIN"))
