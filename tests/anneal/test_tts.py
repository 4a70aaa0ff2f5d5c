"""Time to solution, on samplers whose costs and chances are known."""

import math

import dimod
import numpy as np
import pytest

from pebblpy import InputError
from pebblpy.apps.anneal.problems.unconstrained import Qubo
from pebblpy.apps.anneal.tts.contest import contest
from pebblpy.apps.anneal.tts.files import read_instances, read_targets
from pebblpy.apps.anneal.tts.runs import Tally
from pebblpy.apps.anneal.tts.statistics import time_to_solution
from pebblpy.apps.anneal.tts.studies import Instance, Measurement, Study, generated_3r3x, study


class Lottery:
    """A sweep takes a microsecond of its own clock. Runs of 64 sweeps are the most economical."""

    def __init__(self, parameters=("num_reads", "num_sweeps", "seed")):
        self.parameters, self.now, self.calls = dict.fromkeys(parameters), 0.0, 0

    def sample(self, bqm, num_reads=1, num_sweeps=64, seed=0):
        self.now += 1e-6 * num_reads * num_sweeps
        self.calls += 1
        chance = 10 ** (-0.1 * len(bqm)) * min(num_sweeps / 64, 1) ** 2
        won = np.random.default_rng(seed).random((num_reads, 1)) < chance
        return dimod.SampleSet.from_samples_bqm(won.repeat(len(bqm), 1).astype(np.int8), bqm)


def all_ones(size, known=True):
    model = dimod.BQM(-np.ones(size), {}, 0, "BINARY")
    return Instance(f"ones-{size}", size, Qubo(model), -size if known else None)


def steady(size, *tallies):
    return [Measurement("m", "", size, {None: Tally(0, *tally)}) for tally in tallies]


def test_the_formula_and_its_ends():
    times = time_to_solution(2.0, np.array([0, 0.9, 0.99, 1]))
    assert times.tolist() == pytest.approx([math.inf, 4, 2, 2])


def test_a_study_recovers_the_best_length_and_the_slope():
    sampler, instances = Lottery(), [all_ones(size) for size in (10, 15, 20) for _ in range(5)]
    result = study(instances, {"l": sampler}, 5, lengths=[32, 64, 256], timer=lambda: sampler.now)
    for point in result.points():
        assert (point.sweeps, point.at_edge, point.solved) == (64, False, 5)
        assert point.low < time_to_solution(64e-6, 10 ** (-0.1 * point.size)) < point.high
    (fit,) = result.fits()
    assert 0.07 < fit.alpha_interval[0] < 0.1 < fit.alpha_interval[1] < 0.13


@pytest.mark.parametrize("lengths", [[8, 32], [256, 1024]])
def test_a_best_length_at_an_edge_is_flagged(lengths):
    sampler = Lottery()
    result = study([all_ones(5)], {"l": sampler}, lengths=lengths, timer=lambda: sampler.now)
    assert result.points()[0].at_edge


def test_a_study_keeps_to_its_time():
    sampler = Lottery()
    result = study([all_ones(90)], {"l": sampler}, 0.02, timer=lambda: sampler.now)
    assert sampler.now < 0.021
    assert result.points()[0].seconds == math.inf and result.fits() == []


def test_unsolved_instances_count_as_infinite_in_the_quantile():
    result = Study(steady(8, (1, 1.0), (10, 1.0), (0, 1.0)))
    times = [result.points(quantile)[0].seconds for quantile in (0, 0.5, 0.75)]
    assert times == pytest.approx([math.log(100) / 10, math.log(100), math.inf])


def test_a_time_that_is_mostly_overhead_is_not_fitted():
    result = Study(steady(1, (30, 1, 0.9)) + steady(2, (30, 11, 1)) + steady(3, (30, 101, 1)))
    assert [point.too_quick for point in result.points()] == [True, False, False]
    assert result.fits()[0].alpha == pytest.approx(1)


def test_a_sampler_that_may_be_paid_is_called_once_for_each_instance():
    sampler, instances = Lottery(["num_reads"]), [all_ones(3), all_ones(4)]
    study(instances, {"service": sampler})
    contest(instances, {"service": sampler}, budget=10)
    assert sampler.calls == 4


@pytest.mark.parametrize(("method", "form"), [("qg", "native"), ("pt", "gadget"), ("sa", "gadget")])
def test_our_methods_solve_small_3r3x(method, form):
    result = study(generated_3r3x([6], 1, form=form), [method], 60, lengths=[16])
    (tally,) = result.measurements[0].tallies.values()
    assert tally.successes >= 30 and (tally.runs > 0) == (method == "sa")


def test_a_contest_judges_by_the_best_value_found():
    entrants = {"blind": Lottery(()), "exact": dimod.ExactSolver(), "doubling": Lottery()}
    entrants["blind"].sample = lambda bqm: dimod.SampleSet.from_samples_bqm([[0] * len(bqm)], bqm)
    standings = contest([all_ones(2, known=False), all_ones(4, known=False)], entrants, 0.05)
    outcomes = {each.method: (each.solved, each.shortfall) for each in standings}
    assert (outcomes["exact"], outcomes["blind"]) == ((2, 0), (0, 3))
    assert standings[0].solved == 2


def test_targets_come_from_a_table(tmp_path):
    graph, table = tmp_path / "g.txt", tmp_path / "best.csv"
    graph.write_text("2 1\n1 2 5\n")
    table.write_text("File, note, Value\n\nsome/folder/g.txt, x, 5\n")
    assert [(each.size, each.target) for each in read_instances("maxcut", [graph], table)] == [
        (2, 5)
    ]
    for text, cause in (
        ("file,value\nh.txt,5", "one value for g.txt"),
        ("file,value\ng,x", "line 2"),
    ):
        table.write_text(text)
        with pytest.raises(InputError, match=cause):
            read_instances("maxcut", [graph], table)


def test_a_target_goes_by_the_path_before_the_name(tmp_path):
    (table := tmp_path / "best.csv").write_text("file;value\na/g.txt;1\nb/g.txt;2\nh.txt;3\n")
    assert read_targets(table, ["./b/g.txt", "c/h.txt.gz"]) == {"./b/g.txt": 2, "c/h.txt.gz": 3}
    with pytest.raises(InputError, match=r"one value for g\.txt, not 2"):
        read_targets(table, ["c/g.txt"])
