"""`fit`, `predict` and `explain` on a file that needs options, as real processes."""

import json

import pytest

from tests.support import pebblpy

OPTIONS = ("--encoding", "cp1252", "--header-line", 2, "--missing", "néant")
TABLE = "Enquête\n<script>;y\n" + "".join(
    f"{f'{size},5' if size else 'néant'};{'=1+1' if size > 12 else '+1'}\n" for size in range(20)
)


def output(*arguments, ranks=None):
    process = pebblpy(*arguments, "--quiet", ranks=ranks)
    assert (process.returncode, process.stderr) == (0, "")
    return process.stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fitted")
    (folder / "data.csv").write_text(TABLE, encoding="cp1252")
    outputs = "-o", folder / "model.json", "--report", folder / "fit.html"
    output("fit", folder / "data.csv", *OPTIONS, *outputs)
    return folder


def test_the_report(folder):
    page = (folder / "fit.html").read_text(encoding="utf-8")
    assert "&lt;script&gt; " in page
    assert "<script" not in page


def test_predict(folder):
    lines = output("predict", folder / "model.json", folder / "data.csv", *OPTIONS).splitlines()
    assert [line.split(",")[0] for line in lines] == ["prediction"] + ["+1"] * 13 + ["'=1+1"] * 7


def test_explain_a_model(folder):
    assert "<script> " in output("explain", folder / "model.json")


def test_explain_rows_once_under_mpi(folder):
    files = folder / "model.json", folder / "data.csv"
    text = output("explain", *files, *OPTIONS, "--row", 20, "--row", 1, "--json", ranks=2)
    found = [(row["row"], row["line"], row["prediction"]) for row in json.loads(text)["rows"]]
    assert found == [(20, 22, "=1+1"), (1, 3, "+1")]


def test_a_model_of_decimal_commas_does_not_guess_at_a_point(tmp_path):
    rows = [f"0,5;{n}.500;{'hi' if n > 20 else 'lo'}" for n in range(1, 41)]
    (tmp_path / "train.csv").write_text("\n".join(["share;price;class", *rows]))
    (tmp_path / "new.csv").write_text("price\n30.500\n")
    assert pebblpy("fit", "train.csv", "-o", "model.json", cwd=tmp_path).returncode == 0
    doubted = pebblpy("predict", "model.json", "new.csv", cwd=tmp_path)
    assert (doubted.returncode, "--decimal" in doubted.stderr) == (2, True)
    told = pebblpy("predict", "model.json", "new.csv", "--decimal", ",", cwd=tmp_path)
    assert told.stdout.splitlines()[1].startswith("hi,")


def test_the_weights_of_an_arff_file_count_in_the_fit(tmp_path):
    header = "@relation r\n@attribute x real\n@attribute y {p,q}\n@data\n"
    (tmp_path / "a.arff").write_text(header + "0,p,{20}\n0,q\n0,q\n1,q,{20}\n1,p\n1,p\n" * 20)
    output("fit", tmp_path / "a.arff", "-o", tmp_path / "model.json")
    lines = output("predict", tmp_path / "model.json", tmp_path / "a.arff").splitlines()
    assert [line[0] for line in lines[1:7]] == list("pppqqq")
