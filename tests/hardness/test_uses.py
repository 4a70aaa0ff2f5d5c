"""Collecting, tuning, scheduling and generating, with a solver whose times are made up."""

import sys
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pebblpy import InputError
from pebblpy.apps import hardness, knapsack, mma
from pebblpy.apps.anneal.problems.files import read_graph
from pebblpy.apps.hardness.uses.parameters import Space
from tests.hardness.support import Pretend
from tests.support import run

SIZES = [str(size) for size in range(1, 11)]
VARY = ["mode=plain,fancy", "knob=0.0..1.0 if mode=fancy"]


def test_collecting_resumes_after_a_signal_and_repeats_only_shorter_time_outs(tmp_path):
    path = tmp_path / "runs.csv"
    stopped = hardness.collect(Pretend(signal_at=4), SIZES, path, cutoff=7.5)
    assert (stopped.status, stopped.runs) == ("interrupted", 3)
    resumed = hardness.collect(Pretend(), SIZES, path, cutoff=7.5)
    assert (resumed.status, resumed.runs, resumed.new_runs, resumed.timeouts) == (
        "finished",
        10,
        7,
        3,
    )
    longer = hardness.collect(family := Pretend(), SIZES, path, cutoff=20)
    assert (longer.runs, longer.new_runs, longer.timeouts, len(family.jobs)) == (10, 3, 0, 3)
    assert list(tmp_path.iterdir()) == [path]


def test_ranks_finish_what_a_killed_run_left(tmp_path):
    command = sys.executable, "-m", "tests.hardness.support", tmp_path / "runs.csv"
    assert run(*command, 6).returncode != 0
    with (tmp_path / "runs.csv.partial/rank-0.jsonl").open("a") as journal:
        journal.write('\n{"instance": "6", "sol')
    counts = np.array(run(*command, 0, ranks=2).stdout.split(), int).reshape(2, 2)
    assert list(counts[:, 0]) == [20, 20]
    assert counts[:, 1].sum() == 15
    assert sorted(pd.read_csv(tmp_path / "runs.csv")["seconds"]) == list(range(1, 21))


def test_varied_parameters_become_features(tmp_path):
    hardness.collect(Pretend(), SIZES, tmp_path / "runs.csv", vary=VARY, settings=4)
    features = hardness.read_runs(tmp_path / "runs.csv").features
    assert set(features) == {"size", "parameter_mode", "parameter_knob"}
    assert (features["parameter_knob"].isna() == (features["parameter_mode"] == "plain")).all()


def test_collecting_spares_a_table_that_is_not_its_own(tmp_path):
    (path := tmp_path / "data.csv").write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match="cannot add runs"):
        hardness.collect(Pretend(), SIZES, path)
    assert path.read_text() == "a,b\n1,2\n"


@pytest.mark.parametrize("text", ["a", "a=3..1", "a=0..5 log", "a=x..y", "a=1,2 if b=3"])
def test_a_bad_range_is_refused(text):
    with pytest.raises(InputError, match=text[0]):
        Space([text])


def test_tuning_finds_a_conditional_parameter_or_keeps_the_defaults():
    tuned = hardness.tune(Pretend(), SIZES[:3], VARY, trials=20)
    assert tuned.parameters == {"mode": "fancy", "knob": pytest.approx(0.7, abs=0.1)}
    assert tuned.solver.startswith("left:mode=fancy,knob=")
    assert tuned.seconds < 0.2 * tuned.default_seconds
    assert hardness.tune(Pretend(), SIZES[:3], ["useless=1..9"], trials=3).solver == "left"
    stopped = hardness.tune(Pretend(signal_at=8), SIZES[:3], VARY)
    assert (stopped.status, stopped.trials) == ("interrupted", 1)


@settings(max_examples=40)
@given(st.lists(st.integers(0, 20), max_size=6), st.integers(1, 3))
def test_a_schedule_is_within_a_third_of_the_best(seconds, cores):
    splits = product(range(cores), repeat=len(seconds))
    best = min(np.bincount(np.array(split, int), seconds, cores).max() for split in splits)
    plan = hardness.schedule(seconds, cores)
    assert sorted(plan.jobs) == list(range(len(seconds)))
    assert best <= plan.makespan <= 4 / 3 * best


def test_generation_climbs_a_narrow_peak():
    def text(size, seed, x):
        return str(size * 10 ** (-8 * abs(x - 0.8)))

    generator = hardness.Generator(text, ("x=0.0..1.0",))
    found = hardness.generate(Pretend(), generator, 5, count=3, trials=16)
    assert [each.parameters["x"] for each in found.hardest] == pytest.approx([0.8] * 3, abs=0.04)
    assert found.hardest[-1].seconds > 10 * found.median_seconds


@pytest.mark.parametrize(
    ("kind", "size_of"),
    [
        ("sat", lambda path: hardness.read_dimacs(path).variables),
        ("knapsack", lambda path: len(knapsack.read_instance(path).weights)),
        ("mma", lambda path: mma.read_instance(path).features.shape[1]),
        ("maxcut", lambda path: read_graph(path).size),
        ("mis", lambda path: read_graph(path).size),
    ],
)
def test_each_generator_writes_a_file_of_its_kind(tmp_path, kind, size_of):
    generator = hardness.GENERATORS[kind]
    setting = Space(generator.vary).draw(np.random.default_rng(0))
    (path := tmp_path / "instance.txt").write_text(generator.text(12, 0, **setting))
    assert size_of(path) == 12
