import io
import json
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from pebblpy import InputError
from pebblpy.apps.cli.hardness import app
from pebblpy.apps.hardness import HardnessModel
from tests.hardness.support import runs_table
from tests.support import ROOT

MODEL = ROOT / "tests/samples/hardness-model-1.json"
RING = "5 5\n1 2 1\n2 3 1\n3 4 1\n4 5 1\n5 1 1\n"


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def hardness(words, *more):
    return CliRunner().invoke(app, [*words.split(), *map(str, more)], catch_exceptions=False).stdout


def test_training_reports_on_unseen_instances_and_draws_them(tmp_path):
    runs_table().to_csv("runs.csv", index=False)
    report = json.loads(hardness("train runs.csv --folds 2 --plot fit.svg --json"))
    assert (report["instances"], report["runs"], report["timeouts"]) == (40, 80, 8)
    assert report["rmse"] < 0.2
    assert report["selection"]["gap_closed"] > 0.9
    assert "timed out" in (tmp_path / "fit.svg").read_text()


def test_a_model_predicts_selects_and_schedules_from_a_table(tmp_path):
    (tmp_path / "new.csv").write_text("instance,size\n=small,2\nlarge,19\nmiddling,8\n")

    def table(command, *options):
        return pd.read_csv(io.StringIO(hardness(command, MODEL, "new.csv", *options)))

    predicted = table("predict", "--solver", "left")
    assert list(predicted["instance"]) == ["'=small", "large", "middling"]
    assert list(predicted["seconds"]) == pytest.approx([2, 19, 8], rel=0.3)
    assert list(table("select")["solver"]) == ["left", "right", "left"]
    plan = table("schedule", "--cores", 2, "--solver", "left")
    assert list(zip(plan["instance"], plan["core"], strict=True)) == [
        ("large", 0),
        ("middling", 1),
        ("'=small", 1),
    ]


def test_a_model_remembers_the_codes_for_missing_values():
    table = runs_table().astype({"size": object})
    table.loc[table["size"] > 30, "size"] = -512
    table.to_csv("runs.csv", index=False)
    hardness("train runs.csv --missing -512 --missing unsure --folds 0 -o model.json")
    Path("new.csv").write_text("instance,size,shape\na,-512,flat\nb,unsure,flat\nc,,flat\n")
    for path in ("model.json", ROOT / "tests/samples/hardness-model-2.json"):
        printed = pd.read_csv(io.StringIO(hardness("predict --solver left", path, "new.csv")))
        assert printed["seconds"].nunique() == 1 and printed["seconds"][0] > 25
        assert HardnessModel.load(path).forecast({"size": -512}, "left").seconds > 25


def test_a_setting_that_training_never_saw_is_refused():
    runs_table().rename(columns={"shape": "parameter_shape"}).to_csv("runs.csv", index=False)
    hardness("train runs.csv --folds 0 -o model.json")
    assert "seconds" in hardness("predict model.json runs.csv --setting shape=flat")
    with pytest.raises(InputError, match="that can be 'flta'"):
        hardness("predict model.json runs.csv --setting shape=flta")


def test_instances_are_collected_as_the_options_say_to_read_them():
    Path("edges.txt").write_text("3 2\n1 2\n2 3\n")
    for option, new_runs in ("--header", 1), ("--no-header", 1), ("--no-header", 0):
        done = hardness(f"collect mis edges.txt {option} -o runs.csv --json")
        assert json.loads(done)["new_runs"] == new_runs


def test_generated_formulas_are_collected_learned_and_predicted():
    made = json.loads(hardness("generate sat --size 20 --count 5 --trials 5 -o hard --json"))
    files = [each["file"] for each in made["hardest"]]
    assert json.loads(hardness("collect sat -o runs.csv --json", *files))["new_runs"] == 5
    Path("graph.txt").write_text(RING)
    with pytest.raises(InputError, match="holds runs of sat, not of annealing of maxcut"):
        hardness("collect maxcut graph.txt --solver sa -o runs.csv")
    assert "5 runs" in hardness("train runs.csv --folds 0 -o model.json")
    (row,) = json.loads(hardness("predict model.json --kind sat --json", files[0]))["instances"]
    assert 0 < row["low"] < row["seconds"] < row["high"]


def test_annealers_are_timed_to_their_own_target_or_a_given_one(tmp_path):
    Path("ring.txt").write_text(RING)
    collect = "collect maxcut --solver sa:num_sweeps=50"
    hardness(collect, "ring.txt", "-o", "own.csv", "--cutoff", "20s")
    (run,) = pd.read_csv("own.csv").itertuples()
    assert (run.target, run.status, run.qubo_density) == (4, "ok", 0.5)
    Path("targets.csv").write_text("file,value\nring.txt,5\n")
    options = "-o given.csv --cutoff 0.05 --targets targets.csv"
    hardness(f"{collect} {options}", tmp_path / "ring.txt")
    (run,) = pd.read_csv("given.csv").itertuples()
    assert (run.target, run.status, run.seconds) == (5, "timeout", 0.05)
    with pytest.raises(InputError, match="not of annealing of mis"):
        hardness("collect mis ring.txt --solver sa:num_sweeps=50 -o own.csv")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("collect tsp a -o runs.csv", "KIND must be sat"),
        ("collect sat absent.cnf -o runs.csv", "absent.cnf: No such file"),
        ("collect sat a.cnf -o a.cnf", "needs that file"),
        ("collect sat a.cnf -o runs.csv --cutoff 0", "cut-off must be above 0"),
        ("tune sat a.cnf", "a parameter to vary"),
        ("train runs.csv --plot fit.doc", "must end in .png"),
        ("generate mis --size 1000000 -o hard", "size must be a whole number from 3"),
        ("collect sat a.cnf -o runs.csv --seed -1", "seed must be"),
    ],
)
def test_bad_input_is_refused_and_leaves_no_file(tmp_path, words, message):
    with pytest.raises(InputError, match=message):
        hardness(words)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
