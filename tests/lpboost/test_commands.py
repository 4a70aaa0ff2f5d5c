"""`pebblpy fit` and the estimator as real processes."""

import json
import signal
import sys

import pytest
from typer.testing import CliRunner

from pebblpy.apps.cli.app import app
from pebblpy.apps.lpboost import load_model, selection
from tests.support import pebblpy, run, shared

from .support import mixed_table

ON_RANKS = """
import pebblpy
from pebblpy.apps.lpboost import LPBoostClassifier
from tests.lpboost.support import mixed_table

comm, (frame, y) = pebblpy.world(), mixed_table(150)
together = LPBoostClassifier(comm=comm).fit(*((None, None) if comm.rank else (frame, y)))
alone = LPBoostClassifier().fit(frame, y)
assert together.model_ == alone.model_
assert (together.predict(frame) == alone.predict(frame)).all()
"""


def fit_json(*arguments, ranks=None):
    process = pebblpy("fit", *arguments, "--json", "--quiet", ranks=ranks)
    assert (process.returncode, process.stderr) == (0, "")
    return json.loads(process.stdout)


def test_every_rank_gets_the_serial_model_from_the_data_of_rank_0():
    process = run(sys.executable, "-c", ON_RANKS, ranks=2)
    assert process.returncode == 0, process.stderr


def test_the_demo_prices_exactly_on_two_ranks():
    report = fit_json("demo:breast-cancer", "--holdout", 0.25, "--max-rules", "none", ranks=2)
    assert report["rows"] + report["holdout_rows"] == 569
    assert report["holdout_accuracy"] > 0.92
    assert (report["status"], report["max_rules"]) == ("complete", None)
    assert report["searches"] > 0


def test_a_published_objective_on_two_ranks():
    path = shared("data/mma/hungheart72var.bin.txt")
    report = fit_json(path, "--plain", "--nu", 0.333333333333, ranks=2)
    assert report["status"] == "optimal"
    assert report["objective"] == pytest.approx(0.0795030364, abs=1e-10)
    assert report["bound"] == pytest.approx(0.0795030364, abs=1e-9)


def test_bad_input_gets_one_message_on_two_ranks(tmp_path):
    (tmp_path / "bad.csv").write_text("a,y\n1,p\n2,\n3,q\n")
    process = pebblpy("fit", tmp_path / "bad.csv", ranks=2)
    assert process.returncode == 2
    assert process.stderr.count("line 3, column 'y'") == 1
    assert "Traceback" not in process.stderr


def test_an_unwritable_output_is_refused_before_the_data_is_read(tmp_path):
    process = pebblpy("fit", tmp_path / "absent.csv", "-o", tmp_path / "no" / "model.json")
    assert process.returncode == 2
    assert "cannot be written" in process.stderr


@pytest.fixture
def refit(tmp_path, monkeypatch):
    """Runs `fit` over the files of a finished one, and checks that they stay as they were."""
    monkeypatch.chdir(tmp_path)
    frame, y = mixed_table(100)
    frame.assign(y=y).to_csv("table.csv", index=False)
    outputs = [tmp_path / "model.json", tmp_path / "report.html"]
    for path in outputs:
        path.write_text("good")

    def refit(*options):
        words = ["fit", "table.csv", "-o", "model.json", "--report", "report.html", *options]
        result = CliRunner().invoke(app, words, catch_exceptions=False)
        assert [path.read_text() for path in outputs] == ["good", "good"]
        assert "model.json is left as it was" in result.stderr
        return result.exit_code

    return refit


def terminate(*_):
    signal.raise_signal(signal.SIGTERM)


def test_an_early_signal_does_not_replace_a_good_model(refit, tmp_path, monkeypatch):
    monkeypatch.setattr(selection, "find_seeds", terminate)
    assert refit() == 75
    assert not list(tmp_path.glob("*.interrupted.*"))


def test_an_interrupted_fit_is_saved_beside_a_good_model(refit, tmp_path, monkeypatch):
    monkeypatch.setattr(selection.Learner, "polish", terminate)
    assert refit() == 75
    assert load_model(tmp_path / "model.interrupted.json").rules
    assert (tmp_path / "report.interrupted.html").exists()


def test_a_time_limit_that_leaves_no_rules_does_not_replace_a_good_model(refit):
    assert refit("--time-limit", "0") == 0
