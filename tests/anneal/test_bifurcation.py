import dimod
import networkx as nx
import pytest

import pebblpy
from pebblpy.apps.anneal import sampler_for
from pebblpy.apps.anneal.problems.files import read_formulation
from pebblpy.apps.anneal.samplers import bifurcation
from pebblpy.apps.anneal.samplers.bifurcation import BifurcationSampler
from tests.anneal.support import least_energy, random_bqm
from tests.support import shared


@pytest.mark.parametrize("variant", ["discrete", "ballistic"])
@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_it_finds_the_ground_state_at_any_scale(variant, scale):
    bqm = random_bqm(0, 12)
    bqm.scale(scale)
    found = BifurcationSampler(variant).sample(bqm, seed=0)
    assert found.first.energy == pytest.approx(least_energy(bqm), rel=1e-12, abs=0)


def test_without_the_minus_sign_it_finds_the_highest_energy(monkeypatch):
    monkeypatch.setattr(bifurcation, "COUPLING", -bifurcation.COUPLING)
    monkeypatch.setattr(bifurcation, "_spectral_radius", lambda *_: -2)
    bqm = random_bqm(0, 12)
    found = BifurcationSampler().sample(bqm, seed=0, num_reads=32)
    assert found.record.energy.max() == pytest.approx(-least_energy(-bqm))


@pytest.mark.parametrize("variant", ["mixed", "ballistic"])
def test_it_is_stable_when_all_couplings_repel(variant):
    bqm = dimod.BQM({}, dict.fromkeys(nx.complete_graph(100).edges, 1), 0, "SPIN")
    found = BifurcationSampler(variant).sample(bqm, seed=0, num_reads=32)
    assert found.first.energy == -50


def test_a_dense_model_gives_the_best_of_the_batch():
    bqm = random_bqm(1, 60)
    one, every = (
        BifurcationSampler().sample(bqm, seed=0, num_sweeps=5, num_reads=reads) for reads in (1, 32)
    )
    assert one.first.energy == pytest.approx(every.first.energy)


def test_reads_share_a_time_limit(monkeypatch):
    steps = []
    monkeypatch.setattr(bifurcation, "_move", lambda *_: steps.append(1e-4))
    monkeypatch.setattr(pebblpy, "clock", lambda: sum(steps))
    found = BifurcationSampler().sample(random_bqm(2, 20), time_limit=0.05, num_reads=100)
    assert len(found) == 100
    assert found.info["seconds"] == pytest.approx(0.05, rel=0.1)


def test_it_comes_near_the_best_cut_of_a_sparse_graph():
    problem = read_formulation("maxcut", shared("data/qubo/gset/G22.txt"))
    assert problem.solve("sb", num_sweeps=1000, seed=0, polish=False).value > 0.997 * 13359


def test_the_variant_follows_a_colon():
    assert sampler_for("sb:ballistic").variant == "ballistic"
    with pytest.raises(pebblpy.InputError, match="discrete, ballistic"):
        sampler_for("sb:adiabatic")
