"""`estimate`, the features and the Slurm request."""

import json
import math
import shlex

import dimod
import pandas as pd
import pytest
from typer.testing import CliRunner

import pebblpy
from pebblpy.apps import knapsack, mma
from pebblpy.apps.anneal.problems.unconstrained import Qubo
from pebblpy.apps.cli.app import app
from pebblpy.apps.cli.display import Display, duration
from pebblpy.apps.hardness import (
    Estimate,
    HardnessModel,
    estimate,
    instance_features,
    problem_features,
    read_runs,
    slurm_request,
)
from pebblpy.apps.hardness.models.model import TimeForecast
from pebblpy.apps.qubo.exact import exact_problem
from tests import support
from tests.engine.problems import Knapsack
from tests.engine.test_forecast import Budget

FULL_TREE = """
import pebblpy

class Tree(pebblpy.Problem):
    def __init__(self, depth: int, name=""): self.depth = depth
    def initial_solutions(self): yield 1, None
    def root(self): return 0
    def bound(self, node): return 0
    def solutions(self, node): return ()
    def branch(self, node): return [node + 1] * 2 * (node < self.depth)
"""


@pytest.fixture
def tree(tmp_path):
    (tmp_path / "tree.py").write_text(FULL_TREE)
    return f"{tmp_path / 'tree.py'}:Tree"


class FixedModel:
    solvers, features = ("exact",), ("run_log_nodes",)

    def __init__(self, seconds, factor, longest=1e4):
        self.longest = lambda _: longest
        self.answer = TimeForecast("exact", seconds, seconds / factor, seconds * factor)

    def forecast(self, features, solver):
        assert "root_gap" in pd.Series(features)
        return self.answer


def command(*words):
    result = CliRunner().invoke(app, ["estimate", "--quiet", *map(str, words)])
    assert result.exit_code == 0, result.output
    return result.stdout


def test_a_search_that_ends_in_the_probe_gives_its_real_figures(tree):
    found = estimate(Knapsack(12, seed=1))
    assert found.finished and found.low == found.seconds == found.high
    assert found.nodes == pebblpy.solve(Knapsack(12, seed=1)).nodes
    assert "nodes  15\nThe search ended within the probe." in command(tree, 3)


def test_the_command_predicts_a_full_tree_and_keeps_the_users_text_as_text(tree):
    odd = "-x; echo $(id) 'y'"
    fields = json.loads(command("--json", "--time-limit=1", "--order=depth", "--", tree, 27, odd))
    assert fields["nodes"] == pytest.approx(2**28, rel=0.5)
    assert fields["low"] < fields["seconds"] < fields["high"]
    words = shlex.split(fields["slurm"]["command"])
    assert words[-5:] == ["--order=depth", "--", tree, "27", odd]


def test_ranks_agree_on_one_estimate(tree):
    words = "estimate", tree, 40, "--order=depth", "--time-limit=1", "--json"
    done = support.pebblpy(*words, ranks=2)
    assert json.loads(done.stdout)["nodes"] == pytest.approx(2**41, rel=0.9)


def test_a_probe_that_sees_nothing_says_so(tree):
    fields = json.loads(command(tree, 27, "--time-limit=0", "--json"))
    assert [fields[name] for name in ("seconds", "high", "nodes", "slurm")] == [None] * 4
    assert "longer --time-limit" in command(tree, 27, "--time-limit=0")


def test_a_model_answers_when_the_probe_cannot_and_weighs_by_its_range(monkeypatch):
    features = {"root_gap": 1.0}
    monkeypatch.setattr(
        "pebblpy.apps.hardness.estimates.search_features.problem_features", lambda _: features
    )
    assert estimate(Budget(40), 0, FixedModel(500, 2)).high == pytest.approx(1000)
    own = Estimate(100, 50, 200, 1000, finished=False)
    monkeypatch.setattr("pebblpy.apps.hardness.estimates.probe.short_run", lambda *_: (None, own))
    assert estimate(Budget(40), 1, FixedModel(400, 2)).seconds == pytest.approx(200)
    assert 100 < estimate(Budget(40), 1, FixedModel(400, 20)).seconds < 110
    assert estimate(Budget(40), 1, FixedModel(40, 1.5)).seconds < 60
    assert estimate(Budget(40), 1, FixedModel(2, 1.1)) == own
    assert estimate(Budget(40), 1, FixedModel(70, 1.1, longest=60)) == own
    (foreign := FixedModel(70, 2)).features = ("run_log_nodes", "qubo_density")
    with pytest.raises(pebblpy.InputError, match=r"another kind of problem.*qubo_density"):
        estimate(Budget(40), 1, foreign)


def test_a_trained_model_does_not_shorten_a_search_beyond_its_runs(tmp_path):
    rows = [problem_features(Budget(size), 0.2) | {"seconds": size / 1e4} for size in range(3, 9)]
    pd.DataFrame(rows).to_csv(tmp_path / "runs.csv", index=False)
    model = HardnessModel.train(read_runs(tmp_path / "runs.csv"))
    assert model.longest("seconds") == pytest.approx(8e-4)
    assert estimate(Budget(60), 0.1, model).seconds > 100
    for name, value in {"best": 5, "cutoff": 0, "within_abs": 0, "within_rel": 0.0}.items():
        with pytest.raises(pebblpy.InputError, match=f"leave out {name}"):
            estimate(Budget(60), 0.1, model, gap=0, **{name: value})
    other = HardnessModel.load(support.ROOT / "tests/samples/hardness-model-1.json")
    with pytest.raises(pebblpy.InputError, match="not trained on exact searches"):
        estimate(Budget(60), 0.1, other)


def test_features_have_the_same_names_whatever_was_seen():
    small, unseen = problem_features(Budget(6), 2), problem_features(Budget(40), 0)
    assert small.keys() == unseen.keys()
    assert small["probe_finished"] == 1 and small["root_gap"] == 1
    assert math.isnan(unseen["probe_log_seconds"]) and math.isnan(unseen["dive_depth_mean"])
    assert not any(map(math.isinf, [*small.values(), *unseen.values()]))


def test_instance_features_describe_each_kind_even_when_it_is_empty():
    def ring(size):
        edges = {(spin, (spin + 1) % size): 1 for spin in range(size)}
        return exact_problem(Qubo(dimod.BQM({}, edges, 0, "SPIN")), None)

    def items(size):
        return knapsack.Knapsack(knapsack.random_instance("subset-sum", size))

    def table(rows):
        return mma.DominanceMMA(mma.random_instance(rows, 3, 4, seed=0))

    for make in (ring, items, table):
        assert instance_features(make(0)).keys() == instance_features(make(9)).keys()
    assert instance_features(ring(9))["qubo_density"] == 0.25
    assert instance_features(items(9))["knapsack_log_misfit"] < -14
    assert instance_features(table(400))["mma_implications"] == 1
    assert instance_features(Budget(1)) == {}


@pytest.mark.parametrize(
    ("seconds", "nodes", "ranks", "requeue"),
    [(60, 1e6, 1, False), (1e5, 1e9, 32, False), (1e5, 2000, 4, True), (1e8, 1e12, 1024, True)],
)
def test_a_request_has_room_for_the_high_end(seconds, nodes, ranks, requeue):
    request = slurm_request(Estimate(seconds, seconds / 2, 2 * seconds, nodes, False, 4e8, 8e9))
    assert (request.ranks, request.requeue) == (ranks, requeue)
    assert requeue or 60 * request.minutes * ranks > 2 * seconds
    assert 600 < request.megabytes < 5000
    assert ("requeue.sbatch solve mma" in request.command(["mma", "x"])) == requeue


def test_a_hopeless_search_gets_no_request():
    assert slurm_request(Estimate(1e12, 1e11, 1e13, 1e18, False)) is None


def test_the_display_shows_the_share_the_time_and_the_range():
    display, lines = Display(enabled=True), []
    display.update = lines.append
    forecast = pebblpy.Forecast(0.127, 150, 70, 9000, 5000)
    display.search_progress(pebblpy.Progress(20, 700, 9, 1, 2, forecast))
    assert lines[0].endswith("12% done, 2.5 min left (70 s to 2.5 h)")
    assert [*map(duration, (0, 99.9, 1e7, 1e30))] == [
        "0 s",
        "1.7 min",
        "120 days",
        "over 1,000 years",
    ]
