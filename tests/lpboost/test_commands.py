"""`pebblpy fit` and `pebblpy predict` as real processes."""

import json

import pytest

from tests.support import pebblpy, shared

TABLE = "kind,size,noise\n" + "".join(
    f"{'=big' if size > 12 else '-1'},{size},{size % 3}\n" for size in range(20)
)


def fit_json(*arguments, ranks=None):
    process = pebblpy("fit", *arguments, "--json", "--quiet", ranks=ranks)
    assert (process.returncode, process.stderr) == (0, "")
    return json.loads(process.stdout)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fitted")
    (folder / "train.csv").write_text(TABLE)
    report = fit_json(folder / "train.csv", "--target", "kind", "-o", folder / "model.json")
    assert (report["rows"], report["train_accuracy"], len(report["rules"])) == (20, 1, 1)
    return folder / "model.json"


@pytest.mark.parametrize("text", ["size\n3\n15\n", "note,size,kind\nfirst,3,\nsecond,15,x\n"])
def test_predict_finds_columns_by_name_and_keeps_labels(model, tmp_path, text):
    (tmp_path / "new.csv").write_text(text)
    lines = pebblpy("predict", model, tmp_path / "new.csv").stdout.splitlines()
    assert [line.split(",")[0] for line in lines] == ["prediction", "-1", "'=big"]


def test_predict_names_a_missing_column(model, tmp_path):
    (tmp_path / "new.csv").write_text("height,noise\n3,1\n")
    process = pebblpy("predict", model, tmp_path / "new.csv")
    assert (process.returncode, process.stdout) == (2, "")
    assert "no column is named 'size'" in process.stderr


def test_predict_prints_once_under_mpi(model):
    process = pebblpy("predict", model, model.with_name("train.csv"), ranks=2)
    assert len(process.stdout.splitlines()) == 21


def test_the_demo_prices_exactly_on_two_ranks():
    report = fit_json("demo:breast-cancer", "--holdout", 0.25, ranks=2)
    assert report["rows"] + report["holdout_rows"] == 569
    assert report["holdout_accuracy"] > 0.92
    assert len(report["rules"]) <= 30
    assert report["searches"] > 0


@pytest.mark.parametrize(("ranks", "workers"), [(2, 1), (None, 2)])
def test_a_published_objective_in_parallel(ranks, workers):
    path = shared("data/mma/hungheart72var.bin.txt")
    report = fit_json(path, "--plain", "--nu", 0.333333333333, "--workers", workers, ranks=ranks)
    assert report["status"] == "optimal"
    assert report["objective"] == pytest.approx(0.0795030364, abs=1e-10)
    assert report["bound"] == pytest.approx(0.0795030364, abs=1e-9)


@pytest.mark.parametrize("ranks", [None, 2])
def test_bad_input_gets_one_message(tmp_path, ranks):
    (tmp_path / "bad.csv").write_text("a,y\n1,p\n2,\n3,q\n")
    process = pebblpy("fit", tmp_path / "bad.csv", ranks=ranks)
    assert process.returncode == 2
    assert process.stderr.count("line 3, column 'y'") == 1
    assert "Traceback" not in process.stderr


def test_an_unwritable_output_is_refused_before_the_data_is_read(tmp_path):
    process = pebblpy("fit", tmp_path / "absent.csv", "-o", tmp_path / "no" / "model.json")
    assert process.returncode == 2
    assert "cannot be written" in process.stderr
