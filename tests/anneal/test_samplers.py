"""What holds for every method."""

import itertools
import json
import threading
import unittest

import dimod
import dimod.testing
import numpy as np
import pytest

import pebblpy
from pebblpy.apps.anneal import AutoSampler, ExtremalSampler, TemperingSampler, methods, sampler_for
from tests.anneal.support import least_energy, random_bqm
from tests.support import run

METHODS = ["auto", "sa", "pt", "rf", "sb", "qg", "gumbel", "eo", "ga", "gd"]
STRONG = ["auto", "sa", "pt", "rf", "eo"]


@pytest.mark.parametrize("method", METHODS)
def test_dimods_conformance_suite(method):
    sampler = sampler_for(method)
    dimod.testing.assert_sampler_api(sampler)
    case = dimod.testing.load_sampler_bqm_tests(type(sampler))(
        type("Case", (unittest.TestCase,), {})
    )
    outcome = unittest.defaultTestLoader.loadTestsFromTestCase(case).run(unittest.TestResult())
    assert outcome.testsRun > 20
    assert outcome.failures + outcome.errors == []


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("workers", [1, 2])
def test_a_seed_and_a_sweep_count_fix_the_samples(method, workers):
    bqm = random_bqm(0, 150, density=0.05, whole=True)

    def samples(seed):
        found = sampler_for(method).sample(
            bqm, seed=seed, num_sweeps=8, num_reads=5, workers=workers
        )
        return found.record.sample.tolist()

    assert len(samples(1)) == 5
    assert samples(1) == samples(1) != samples(2)


@pytest.mark.parametrize("method", METHODS)
def test_energies_have_double_precision(method):
    bqm = random_bqm(1, 30, vartype="BINARY")
    bqm.add_linear(0, -1e9)
    found = sampler_for(method).sample(bqm, num_sweeps=20, num_reads=3, seed=0)
    assert found.record.energy == pytest.approx(bqm.energies(found), rel=1e-14)


@pytest.mark.parametrize("method", METHODS)
def test_the_time_limit_ends_a_read_of_any_length(method, monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(pebblpy, "clock", lambda: next(ticks) / 100)
    found = sampler_for(method).sample(random_bqm(2, 30), time_limit=0.2, num_sweeps=10**12)
    assert len(found) == 1
    assert 0.2 <= found.info["seconds"] < 0.4


@pytest.mark.parametrize("method", METHODS)
def test_no_time_still_gives_a_sample(method):
    assert len(sampler_for(method).sample(random_bqm(2, 30), time_limit=0)) == 1


@pytest.mark.parametrize("method", STRONG)
@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_defaults_find_the_ground_state_at_any_scale(method, scale):
    for seed, vartype in enumerate(["SPIN", "BINARY"]):
        bqm = random_bqm(seed, 13, vartype=vartype)
        bqm.scale(scale)
        found = sampler_for(method).sample(bqm, seed=0, num_reads=4)
        assert found.first.energy == pytest.approx(least_energy(bqm), rel=1e-12, abs=0)


@pytest.mark.parametrize("method", [*STRONG, "sb", "gumbel", "gd"])
def test_a_model_with_only_linear_terms(method):
    linear = np.random.default_rng(0).normal(size=40) * np.geomspace(1e-2, 1, 40)
    found = sampler_for(method).sample_ising(list(linear), {}, seed=0)
    assert found.first.energy == pytest.approx(-np.abs(linear).sum())


@pytest.mark.parametrize("method", ["auto", "sa", "pt", "gumbel"])
@pytest.mark.parametrize("vartype", ["SPIN", "BINARY"])
def test_higher_order_terms_need_no_reduction(method, vartype):
    rng = np.random.default_rng(3)
    terms = {tuple(rng.choice(10, rng.integers(1, 6), False)): rng.normal() for _ in range(30)}
    polynomial = dimod.BinaryPolynomial(terms, vartype)
    found = sampler_for(method).sample_poly(polynomial, seed=0, num_reads=4)
    assert set(found.variables) == polynomial.variables
    assert found.first.energy == pytest.approx(
        dimod.ExactPolySolver().sample_poly(polynomial).first.energy
    )


@pytest.mark.parametrize("method", STRONG)
def test_the_target_ends_the_run(method):
    bqm = random_bqm(4, 12)
    found = sampler_for(method).sample(bqm, time_limit="1h", target=least_energy(bqm), workers=2)
    assert found.first.energy == pytest.approx(least_energy(bqm))


def test_keep_returns_distinct_states():
    found = sampler_for("sa").sample(random_bqm(5, 60), num_reads=64, num_sweeps=3, keep=5, seed=0)
    assert len(found) == len(found.aggregate()) == 5


def test_workers_are_threads_that_run_together():
    meeting = threading.Barrier(3, timeout=60)

    class Meeting(AutoSampler):
        def search(self, model, run):
            meeting.wait()
            return super().search(model, run)

    assert len(Meeting().sample(random_bqm(6, 20), workers=3, num_reads=7)) == 7


def test_a_target_on_one_rank_stops_all_and_each_gets_the_result():
    script = """
import json, dimod, pebblpy
from pebblpy.apps.anneal import AutoSampler
comm = pebblpy.world()
bqm = dimod.generators.ran_r(1, 20, seed=0)
found = AutoSampler().sample(bqm, time_limit="1h", comm=comm, target=0 if comm.rank else -1e9)
seen = comm.gather(found.record.sample.tolist())
if seen:
    print(json.dumps(seen))
"""
    first, second = json.loads(run("python", "-c", script, ranks=2).stdout)
    assert first == second


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"time_limit": "soon"}, "not a duration"),
        ({"num_reads": 0}, "num_reads must be"),
        ({"workers": 1.5}, "workers must be"),
        ({"target": np.nan}, "target must be"),
        ({"device": "gpu"}, "does not run on the gpu"),
        ({"num_reads": 10**7}, "values that one call returns"),
    ],
)
def test_bad_keywords_are_refused(keywords, cause):
    with pytest.raises(pebblpy.InputError, match=cause):
        AutoSampler().sample(dimod.BQM(1000, "SPIN"), **keywords)


@pytest.mark.parametrize("bias", [np.nan, np.inf])
def test_coefficients_must_be_finite(bias):
    with pytest.raises(pebblpy.InputError, match="NaN or infinite"):
        AutoSampler().sample_qubo({(0, 1): bias})


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ExtremalSampler(tau=np.nan), "tau must be"),
        (lambda: TemperingSampler(temperature=0), "above 0"),
        (lambda: AutoSampler().sample({(0, 1): 1}), "takes a dimod.BQM"),
    ],
)
def test_bad_settings_and_models_are_refused(call, cause):
    with pytest.raises(pebblpy.InputError, match=cause):
        call()


def test_dimods_polynomial_composites_take_our_samplers():
    assert dimod.PolyScaleComposite(AutoSampler()).sample_hubo({"abc": -2}).first.energy == -2


def test_a_quadratic_sampler_can_sort_the_labels_of_a_reduced_polynomial():
    class Sorting(dimod.ExactSolver):
        def sample(self, bqm):
            return dimod.keep_variables(super().sample(bqm), sorted(bqm.variables))

    polynomial = dimod.BinaryPolynomial({(7, 3, 5): -2, (3,): 1, (1, 5): 1}, "BINARY")
    found = methods.sample(Sorting(), polynomial).first
    assert (found.sample, found.energy) == ({1: 0, 3: 1, 5: 1, 7: 1}, -1)


def test_auto_returns_every_read_although_reporting_takes_time(monkeypatch):
    now = [0.0]

    def clock():
        now[0] += 0.01
        return now[0]

    def slow_descent(model, states):
        now[0] += 2
        return states

    monkeypatch.setattr(pebblpy, "clock", clock)
    monkeypatch.setattr("pebblpy.apps.anneal.samplers.auto.descended", slow_descent)
    found = AutoSampler().sample(random_bqm(2, 30), time_limit=13, num_reads=128, seed=0)
    assert len(found) == 128
