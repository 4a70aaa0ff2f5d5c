"""Reading runs, and the model that is trained on them and saved."""

import base64
import json

import numpy as np
import pandas as pd
import pytest

from pebblpy import InputError
from pebblpy.apps.hardness import HardnessModel, read_runs
from pebblpy.apps.hardness.models.model_file import checksum
from pebblpy.apps.hardness.tables.run_tables import read_features
from pebblpy.apps.lpboost import Reading
from tests.hardness.support import runs_table
from tests.support import ROOT, shared

SAMPLE = ROOT / "tests/samples/hardness-model-1.json"


def read(tmp_path, text, **options):
    (path := tmp_path / "runs.csv").write_text(text)
    return read_runs(path, **options)


def test_long_wide_and_split_tables_give_the_same_runs(tmp_path):
    table = runs_table()
    long = read(tmp_path, table.to_csv(index=False, sep=";", decimal=","))
    wide = table.pivot(index="size", columns="solver", values="seconds")
    wide = read(tmp_path, wide.to_csv(), time=["left", "right"], cutoff="35s")
    table[["instance", "size"]].drop_duplicates()[::-1].to_csv(tmp_path / "f.csv", index=False)
    text = table.drop(columns="size").to_csv(index=False)
    split = read(tmp_path, text, features=tmp_path / "f.csv", ignore=["shape"])
    unnamed = read(tmp_path, table.drop(columns="instance").to_csv(index=False))
    assert list(long.features) == ["size", "shape"]
    assert long.censored.sum() == 8
    for runs in (wide, split, unnamed):
        assert runs.solvers == long.solvers == ["left", "right"]
        assert runs.seconds == pytest.approx(long.seconds)
        assert (runs.censored == long.censored).all()
        assert list(runs.features["size"]) == list(long.features["size"])


def test_zero_times_gaps_and_unmarked_time_outs(tmp_path, caplog):
    runs = read(tmp_path, "n,Run Time\n1,0\n,0.01\n3,\n4,60\n5,60\n6,60\n")
    assert 10 ** runs.log_times[:, 0] == pytest.approx([0.005, 0.01, 60, 60, 60])
    assert list(runs.censored[:, 0]) == [False, False, True, True, True]
    assert "count as time-outs" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "n,Runtime [sec]\n1,2.5\n2,timeout\n3,9\n",
        "n;time (s)\n1;2,5\n2;>60\n3;9\n",
        "n,seconds\n1,2.5\n2,inf\n3,9\n",
        "n,seconds,status\n1,2.5,COMPLETED\n2,,TIMEOUT\n3,9,COMPLETED\n",
        "n,seconds,censored\n1,2.5,False\n2,9,True\n3,9,False\n",
    ],
)
def test_a_time_out_is_kept_however_it_is_written(tmp_path, text):
    for cutoff in (None, 60):
        runs = read(tmp_path, text, cutoff=cutoff)
        assert list(runs.seconds[:, 0]) == [2.5, cutoff or 9, 9]
        assert list(runs.censored[:, 0]) == [False, True, False]
        assert list(runs.features) == ["n"]


def test_a_feature_that_is_true_or_false_is_read_back(tmp_path):
    rows = (f"i{n},{['TRUE', 'false'][n % 2]},{[1, 100][n % 2] + n / 99}" for n in range(12))
    model = HardnessModel.train(read(tmp_path, "\n".join(["id,cuts,time", *rows, "j,,10"])))
    seconds = model.predict(read_features(tmp_path / "runs.csv", model.levels))["seconds"]
    assert list(seconds[:2]) == pytest.approx([1, 100], rel=0.3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("n,seconds,status\n1,9,timeout\n2,9,TIME LIMIT\n", "no run finished"),
        ("n,seconds\n1,9\n2,9\n3,9\n", "as time-outs do"),
        ("n,seconds\n1,3\n2,-1\n", "line 3, column 'seconds': a time cannot be negative"),
        ("n,seconds,status\n1,3,ok\n2,4,maybe\n", "line 3, column 'status': 'maybe'"),
        ("instance,seconds\na,3\nb,4\n", "there are no features"),
        ("a,b,c\n1,2,3\n4,5,6\n", "--time"),
    ],
)
def test_a_table_that_teaches_nothing_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_an_aslib_scenario_has_its_published_par10():
    runs = read_runs(shared("data/hardness/aslib/MIP-2016"))
    par10 = np.where(runs.censored, 10 * runs.cutoff, runs.seconds)
    assert par10.mean(axis=0).min() == pytest.approx(3007.9, abs=0.1)
    assert par10.min(axis=1).mean() == pytest.approx(281.5, abs=0.1)
    assert len(set(runs.folds)) == 10
    assert len(read_features(shared("data/hardness/aslib/MIP-2016"), {"n_vars": None})) == 218


def test_times_without_a_header_join_their_features():
    folder = shared("data/hardness/hutter2014")
    runs = read_runs(
        folder / "BIGMIX-cplex.csv.gz",
        features=folder / "BIGMIX-train_test-features-withfilename.csv.gz",
        cutoff="1h",
        reading=Reading(no_header=True, missing=["-512"]),
    )
    assert len(runs) == 1510
    assert runs.censored.mean() == pytest.approx(0.173, abs=1e-3)


@pytest.mark.parametrize("named", [True, False])
def test_instances_with_equal_features_still_teach_the_selector(tmp_path, named):
    table = runs_table().assign(size=lambda table: table["size"] > 10).drop(columns="shape")
    text = table.drop(columns=[] if named else "instance").to_csv(index=False)
    model = HardnessModel.train(read(tmp_path, text))
    picks = model.predict(read_features(tmp_path / "runs.csv", model.levels))["solver"]
    assert list(picks.iloc[[0, -1]]) == ["left", "right"]


def test_repeats_of_one_instance_select_the_single_best(tmp_path):
    runs = read(tmp_path, pd.concat([runs_table(1)] * 5).to_csv(index=False))
    assert len(set(runs.cases)) == 1
    assert set(HardnessModel.train(runs).predict(runs.features)["solver"]) == {"left"}


def test_a_model_of_uneven_runs_survives_saving(tmp_path):
    runs = read(tmp_path, runs_table().drop(index=[0, 9]).to_csv(index=False))
    model = HardnessModel.train(runs)
    model.save(tmp_path / "model.json")
    loaded = HardnessModel.load(tmp_path / "model.json")
    assert len(loaded.groups) == 2
    pd.testing.assert_frame_equal(loaded.predict(runs.features), model.predict(runs.features))


def test_the_first_format_still_predicts():
    """Never rewrite the sample."""
    model = HardnessModel.load(SAMPLE)
    small, large = (model.forecast({"size": size, "other": 1}) for size in (4, 18))
    assert (small.solver, large.solver) == ("left", "right")
    assert small.low < 4 < small.high < 10
    assert large.seconds == pytest.approx(100 / 18, rel=0.2)
    with pytest.raises(InputError, match="none of the model's features"):
        model.forecast({"other": 1})


def looping(children):
    return base64.b64encode(bytes(len(base64.b64decode(children)))).decode()


@pytest.mark.parametrize(
    "damage",
    [
        lambda d: d.update(version=3),
        lambda d: d.update(version=2, missing=[1]),
        lambda d: d.update(solvers=["left"]),
        lambda d: d.update(features={"size": None}),
        lambda d: d.update(groups=[7]),
        lambda d: d["portfolio"].pop("weights"),
        lambda d: d["portfolio"].update(presolvers=[["left", -1]]),
        lambda d: d["groups"][0].update(targets=d["groups"][0]["ceiling"]),
        lambda d: d["groups"][0].update(children=looping(d["groups"][0]["children"])),
    ],
)
def test_an_impossible_model_is_refused_whatever_its_checksum(tmp_path, damage):
    damage(document := json.loads(SAMPLE.read_text()))
    document["sha256"] = checksum(document)
    (path := tmp_path / "model.json").write_text(json.dumps(document))
    with pytest.raises(InputError, match=r"model\.json: (?!.*checksum)"):
        HardnessModel.load(path)


def test_any_changed_letter_is_noticed(tmp_path):
    text, path = SAMPLE.read_text(), tmp_path / "model.json"
    for at in [at for at, letter in enumerate(text) if letter.isalnum()][::97]:
        path.write_text(text[:at] + "12"[text[at] == "1"] + text[at + 1 :])
        with pytest.raises(InputError, match=r"model\.json: "):
            HardnessModel.load(path)
    path.write_text(text, newline="\r\n")
    assert HardnessModel.load(path).solvers == ["left", "right"]


def test_times_with_units_or_as_slurm_writes_them_and_blank_marks(tmp_path):
    rows = ["1,0:01:30,ok,", "2,1-00:00:01.5,ok,", "3,2 min,ok,", "4,,,", "5,7,ok,", "6,8,ok,yes"]
    text = "n,Elapsed,status,censored,Timelimit\n" + "".join(f"{row},2d\n" for row in rows)
    runs = read(tmp_path, text)
    assert list(runs.seconds[:, 0]) == [90, 86401.5, 120, 7, 172800]
    assert list(runs.censored[:, 0]) == [False, False, False, False, True]
    with pytest.raises(InputError, match="'1:30' is not"):
        read(tmp_path, "n,seconds\n1,1:30\n")
    with pytest.raises(InputError, match="'' is not a known status"):
        read(tmp_path, "n,seconds,status\n1,2,ok\n2,3,\n")


def test_an_instance_that_several_solvers_ran_is_one_job(tmp_path):
    (path := tmp_path / "runs.csv").write_text("name,solver,n\na,x,1\na,y,1\nb,x,1\nb,x,2\n")
    assert list(read_features(path, {"n": None}).index) == ["a", "b", "b"]


def test_several_runs_of_an_instance_do_not_narrow_the_ranges_of_new_instances(tmp_path):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.random((700, 8))).add_prefix("f").rename_axis("instance")
    table["seconds"] = 10 ** (2 * table["f0"] + random.normal(0, 0.4, len(table)))
    known, new = pd.concat([table[:100]] * 4), table[100:]
    known["f7"] = random.random(len(known))  # as a parameter that `collect` varies
    predicted = HardnessModel.train(read(tmp_path, known.to_csv())).predict(new)
    assert 0.75 < new["seconds"].between(predicted["low"], predicted["high"]).mean() < 0.87


@pytest.mark.parametrize(
    ("name", "seconds"), [("time (ms)", 0.5), ("runtime_ms", 0.5), ("Time [min]", 30_000)]
)
def test_times_are_in_the_unit_that_their_column_names(tmp_path, name, seconds):
    assert read(tmp_path, f"size,{name},depth\n1,500,3\n2,700,4\n").seconds[0, 0] == seconds


def test_a_second_time_is_not_a_feature(tmp_path):
    runs = read(tmp_path, "size,cpu_time,wall_time\n1,5,6\n2,7,8\n")
    assert list(runs.features) == ["size"]


@pytest.mark.parametrize(
    ("name", "done", "cut"), [("timed_out", "ok", "timeout"), ("solved", "1.0", "0.0")]
)
def test_words_and_digits_that_mark_a_time_out(tmp_path, name, done, cut):
    runs = read(tmp_path, f"size,seconds,{name}\n1,5,{done}\n2,7,{cut}\n")
    assert runs.censored[:, 0].tolist() == [False, True]


def test_a_status_of_0_or_1_may_be_an_exit_status(tmp_path):
    with pytest.raises(InputError, match=r"line 2, column 'status'.*solved or timed_out"):
        read(tmp_path, "size,seconds,status\n1,5,0\n2,7,1\n")


def test_a_scenario_takes_a_code_for_missing_values_and_keeps_it():
    runs = read_runs(shared("data/hardness/aslib/SAT11-HAND"), reading=Reading(missing=["0"]))
    assert (runs.missing, (runs.features == 0).any(axis=None)) == (("0",), False)
