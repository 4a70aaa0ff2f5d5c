"""Checkpoints and models in each format version, which every later release must open.

Never rewrite a sample. `python -m tests.test_saved_formats` adds a new version's checkpoints.
"""

import shutil
import sys
from pathlib import Path

import pytest

import pebblpy
from pebblpy.apps import knapsack, lpboost, mma
from pebblpy.checkpoint.folder import FORMAT_VERSION
from tests.engine.problems import Knapsack
from tests.samples import users_problems

SAMPLES = Path(__file__).parent / "samples"
PROBLEMS = {
    "plain": lambda: Knapsack(12, seed=5),
    "user-plain": users_problems.Choosing,
    "user-compiled": users_problems.CompiledChoosing,
    "mma-dominance": lambda: mma.DominanceMMA(mma.random_instance(120, 5, 6, seed=1)),
    "mma-published": lambda: mma.PublishedMMA(mma.random_instance(60, 4, 4, seed=1)),
    "knapsack": lambda: knapsack.Knapsack(
        knapsack.Instance(900, range(31, 131, 4), [w * w % 97 + w for w in range(31, 131, 4)])
    ),
}


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("checkpoint-*/*")), ids=lambda p: p.name)
def test_a_saved_checkpoint_resumes_to_the_full_list(sample, tmp_path):
    problem = PROBLEMS[sample.name]()
    copy = shutil.copytree(sample, tmp_path / "copy")
    # The samples hold digests of Python 3.11's bytecode.
    forced = sample.parent.name != "checkpoint-1" and sys.version_info[:2] != (3, 11)
    resumed = pebblpy.solve(problem, best=40, checkpoint=copy, force_resume=forced)
    assert 0 < resumed.resumed_nodes < resumed.nodes
    assert resumed.solutions == pebblpy.solve(problem, best=40).solutions


def test_format_1_is_checked_by_its_own_digests_and_then_gives_way(tmp_path, monkeypatch):
    copy = shutil.copytree(SAMPLES / "checkpoint-1/user-plain", tmp_path / "copy")
    problem = users_problems.Choosing()
    with monkeypatch.context() as patch, pytest.raises(pebblpy.InputError, match="SIZE differs"):
        patch.setattr(users_problems, "SIZE", 8)
        pebblpy.solve(problem, best=40, checkpoint=copy)
    problem.order = "best"
    for earlier in 20, 25:
        result = pebblpy.solve(problem, best=40, checkpoint=copy, node_limit=5)
        assert result.resumed_nodes == earlier


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("model-*.json")), ids=lambda p: p.name)
def test_a_saved_model_covers_the_rows_that_it_was_trained_on(sample):
    model = lpboost.load_model(sample)
    frame, labels = lpboost.read_table("demo:breast-cancer").split()
    coverage = [rule.coverage for rule in model.rules]
    assert model.covers(frame).mean(axis=0) == pytest.approx(coverage, abs=1e-3)
    assert (model.predict(frame) == labels).mean() > 0.95


if __name__ == "__main__":
    for name, make in PROBLEMS.items():
        (folder := SAMPLES / f"checkpoint-{FORMAT_VERSION}" / name).mkdir(parents=True)
        pebblpy.solve(make(), best=40, checkpoint=folder, node_limit=20)
        (folder / "pebblpy.lock").unlink(missing_ok=True)
