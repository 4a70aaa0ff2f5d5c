"""`collect` after an instance or a solver has changed under its old name."""

import os
from pathlib import Path

import pandas as pd
import pytest

from pebblpy.apps import hardness
from pebblpy.apps.cli.hardness.families import family_for
from pebblpy.apps.hardness.uses.digests import digests_of
from tests.hardness.support import Pretend
from tests.support import ROOT

WITHOUT_DIGESTS = """instance,solver,setting,seed,seconds,status,cutoff,answer,collected_by,size,gap
a,left,,0,0.5,ok,60.0,,Pretend,1.0,
b,left,,0,0.25,ok,60.0,,Pretend,2.0,
"""


@pytest.fixture(autouse=True)
def two_instances(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a").write_text("1")
    Path("b").write_text("2")


def collected(family=None, paths="ab", **keywords):
    """The instances that were run."""
    family = family or Pretend()
    hardness.collect(family, paths, "runs.csv", **keywords)
    return "".join(job.path for job in family.jobs)


def seconds(path="runs.csv"):
    return list(pd.read_csv(path)["seconds"])


def test_a_regenerated_instance_is_run_again_and_its_old_runs_are_set_aside():
    assert collected(solvers=["left", "right"]) == "aabb"
    Path("a").write_text("1")
    Path("b").write_text("5")
    assert collected() == "b"
    assert (seconds(), seconds("runs.csv.replaced")) == ([1, 60, 5], [2, 50])
    assert hardness.read_runs("runs.csv").features.to_dict("list") == {"size": [1, 5]}
    assert collected() == ""


def test_what_an_interrupted_run_left_is_judged_too():
    assert collected(Pretend(signal_at=2)) == "ab"
    Path("a").write_text("3")
    assert collected() == "ab"
    assert seconds() == [3, 2]


def test_a_table_without_digests_keeps_the_runs_that_still_hold():
    Path("runs.csv").write_text(WITHOUT_DIGESTS)
    os.utime("runs.csv", (0, 0))  # so both files are newer, as after a copy
    Path("b").write_text("5")
    assert collected(paths="a") == ""
    assert collected() == "b"
    assert (seconds(), seconds("runs.csv.replaced")) == ([0.5, 5], [0.25])


def test_another_command_is_another_solver():
    class Commanded(Pretend):
        def fingerprint(self, path):
            return self.command

    for command, expected in ("solve -a", "ab"), ("solve -a", ""), ("solve -b", "ab"):
        (family := Commanded()).command = command
        assert collected(family) == expected


def test_a_new_target_or_new_code_changes_the_digest_and_a_comment_does_not():
    def digest(family):
        return digests_of(family, ["a"])["a"]

    def of_code(text):
        Path("timed_search.py").write_text(text)
        return digest(family_for("timed_search.py:load", ()))

    assert digest(hardness.Annealers("mis", {"a": 0})) != digest(hardness.Annealers("mis"))
    code = (ROOT / "examples/knapsack.py").read_text() + "\nload = lambda path: Knapsack()"
    assert of_code(code) == of_code(f"# A comment\n{code}") != of_code(code.replace("<=", "<"))
