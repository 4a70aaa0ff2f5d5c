import json
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from typer.testing import CliRunner

from pebblpy import InputError
from pebblpy.apps import qubo
from pebblpy.apps.anneal.problems.unconstrained import sherrington_kirkpatrick
from pebblpy.apps.cli.app import app
from pebblpy.apps.qubo import sketch

TABLE = "name,id,x,y\na,900,0,0\nb,0,0,1\nc,900,9,9\nd,0,9,8\ne,5,8,9\n"
STAR_AND_RIM = "4 5\n1 2 1\n1 3 1\n1 4 1\n2 3 5\n3 4 7\n"


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"t.csv": TABLE, "g.txt": STAR_AND_RIM, "path.txt": "3 2\n1 2 1\n2 3 5\n"}
    files |= {"gap.csv": TABLE.replace("9,8", "9,"), "apart.txt": "1 2\n3 4\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)

    def run(words):
        result = CliRunner().invoke(app, [*words.split(), "--json"], catch_exceptions=False)
        return json.loads(result.stdout)

    return run


@pytest.mark.parametrize("by", ["k-means", "pairs", "tree"])
def test_cluster(command, tmp_path, by):
    result = command(f"cluster t.csv -k 2 --by {by} --ignore ID --standardize --plot p.svg")
    assert result.get("labels", result["solution"]) == [0, 0, 1, 1, 1]
    assert result["sizes"] == [2, 3] and result["inertia"] < result["pair_sum"]
    assert "2 clusters" in (tmp_path / "p.svg").read_text()


def test_cluster_leaves_out_a_column_that_numbers_the_rows(command, tmp_path):
    rows = "".join(f"{1000 * row},{row % 2}\n" for row in range(6))
    (tmp_path / "ids.csv").write_text(f"id,x\n{rows}")
    assert command("cluster ids.csv")["solution"] == [0, 1] * 3


def test_tree(command, tmp_path):
    result = command("tree g.txt --max-degree 2 --plot p.svg")
    assert (result["value"], result["bound"], len(result["solution"])) == (7, 3, 3)
    assert "Weight 7" in (tmp_path / "p.svg").read_text()


def test_edit_distance(command, tmp_path):
    result = command("edit-distance g.txt path.txt --labels --plot p.svg")
    assert (result["value"], result["edits"]) == (4, {"deleted_nodes": 1, "deleted_edges": 3})
    assert "Distance 4" in (tmp_path / "p.svg").read_text()


@pytest.mark.parametrize(
    "words, message",
    [
        ("cluster gap.csv", "gap.csv, line 5, column 'y': no finite number"),
        ("cluster t.csv -k 6", "t.csv: the number of clusters"),
        ("cluster t.csv --ignore z", "no column is named 'z'"),
        ("cluster t.csv --ignore id --ignore x --ignore y", "no column of numbers"),
        ("tree apart.txt", "apart.txt: the graph is not connected"),
        ("tree g.txt --plot p.gif", "must end in"),
    ],
)
def test_bad_input_names_its_place(command, words, message):
    with pytest.raises(InputError, match=message):
        command(words)


@pytest.mark.parametrize("kind", [qubo.MaxCut, qubo.IndependentSet, qubo.Modularity])
def test_a_picture_keeps_labels_as_text(kind, tmp_path):
    problem = kind(nx.cycle_graph([r"$\broken{$", "<script>", ("a", 1), "a\x01", "x" * 999]))
    qubo.draw(problem, problem.solve("sa", num_sweeps=10).solution, tmp_path / "p.svg")
    picture = (tmp_path / "p.svg").read_text()
    assert r"$\broken{$" in picture and "<script>" not in picture
    assert ElementTree.fromstring(picture).tag.endswith("svg")


def test_no_two_clusters_share_a_colour():
    assert all(len(np.unique(sketch.colours(np.arange(k)), axis=0)) == k for k in (10, 11, 50))


def test_distances_in_a_plane_are_drawn_to_scale():
    distances = pdist(np.random.default_rng(0).random((9, 2)))
    drawn = pdist(sketch.flattened(squareform(distances), "precomputed"))
    assert drawn / drawn.max() == pytest.approx(distances / distances.max())


def test_a_large_tree_hangs_from_its_root():
    edges = np.array(nx.balanced_tree(2, 8).edges)
    places = sketch.tree_layout(edges)
    assert (places[edges[:, 0], 1] == places[edges[:, 1], 1] + 1).all()
    assert len(np.unique(places, axis=0)) == len(places)


def test_a_bare_model_has_no_picture(tmp_path):
    with pytest.raises(InputError, match="no picture of a Qubo"):
        qubo.draw(sherrington_kirkpatrick(3), {}, tmp_path / "p.png")
