"""Time each feature through Python, the command line and MPI, on a small and a large input."""

import argparse
import runpy
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pandas as pd
from reporting import ROOT, print_table, timed
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs, make_classification
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestRegressor

import pebblpy
from pebblpy.apps import anneal, hardness, knapsack, lpboost, mma, qubo
from pebblpy.apps.qubo.exact import exact_problem
from pebblpy.cores import limit_library_threads

BIN = Path(sys.executable).parent


class Job(NamedTuple):
    feature: str
    given: str
    words: str
    """Of the command."""
    call: Callable[[], Any]
    """The same in Python."""
    peer: tuple[str, Callable[[], Any]] | None = None


def write_graph(graph: nx.Graph, name: str) -> str:
    graph = nx.convert_node_labels_to_integers(graph, first_label=1)
    edges = (f"{u} {v} {weight}" for u, v, weight in graph.edges(data="weight", default=1))
    Path(name).write_text("\n".join([f"{len(graph)} {graph.size()}", *edges]))
    return name


def searches(large: bool, seed: int) -> Iterator[Job]:
    rows, attributes = (1500, 10) if large else (200, 5)
    mma.write_instance(mma.random_instance(rows, attributes, 8, seed), "mma.txt")
    yield Job(
        "solve mma",
        f"{rows:,} rows, {7 * attributes} features",
        "solve mma mma.txt",
        lambda: pebblpy.solve(mma.DominanceMMA(mma.read_instance("mma.txt"))),
    )
    yield Job(
        "estimate, for 0.2 s",
        "the same",
        "estimate mma mma.txt --time-limit 0.2",
        lambda: hardness.estimate(mma.DominanceMMA(mma.read_instance("mma.txt")), time_limit=0.2),
    )
    items = knapsack.random_instance("weakly", 100_000 if large else 100, 10_000, 0.5, seed)
    lines = (
        f"i{i} {w} {v}" for i, (w, v) in enumerate(zip(items.weights, items.values, strict=True))
    )
    Path("items.txt").write_text("\n".join([str(items.capacity), *lines]))
    yield Job(
        "solve knapsack",
        f"{len(items.weights):,} items",
        "solve knapsack items.txt",
        lambda: pebblpy.solve(knapsack.Knapsack(knapsack.read_instance("items.txt"))),
    )
    own, count = runpy.run_path(str(ROOT / "examples/knapsack.py"))["Knapsack"], 60 if large else 20
    words = f"solve {ROOT}/examples/knapsack.py:Knapsack {count}"
    yield Job("solve, plain Python", f"{count} items", words, lambda: pebblpy.solve(own(count)))
    for kind, nodes, density in (
        ("maxcut", 70 if large else 25, 0.5),
        ("mis", 200 if large else 40, 0.2),
    ):
        name = write_graph(nx.gnp_random_graph(nodes, density, seed), f"{kind}.txt")
        yield Job(
            f"solve {kind}",
            f"{nodes} nodes, density {density}",
            f"solve {kind} {name}",
            lambda kind=kind, name=name: pebblpy.solve(
                exact_problem(anneal.read_formulation(kind, name))
            ),
        )


def classifiers(large: bool, seed: int) -> Iterator[Job]:
    rows = 20_000 if large else 300
    features, labels = make_classification(rows, 12, n_informative=5, random_state=seed)
    pd.DataFrame(features).add_prefix("x").assign(y=labels).to_csv("table.csv", index=False)
    ours, theirs = lpboost.LPBoostClassifier(), HistGradientBoostingClassifier()

    def fit(model: Any) -> None:
        table = pd.read_csv("table.csv")
        model.fit(table.drop(columns="y"), table["y"])

    def predict(model: Any) -> None:
        model.predict(pd.read_csv("table.csv").drop(columns="y"))

    given = f"{rows:,} rows, 12 columns"
    words = "fit table.csv -o model.json"
    yield Job("fit", given, words, lambda: fit(ours), ("boosting", lambda: fit(theirs)))
    words = "predict model.json table.csv"
    yield Job("predict", given, words, lambda: predict(ours), ("boosting", lambda: predict(theirs)))


def annealers(large: bool, seed: int) -> Iterator[Job]:
    nodes = 100_000 if large else 200
    name = write_graph(nx.gnm_random_graph(nodes, 5 * nodes, seed), "sparse.txt")
    for kind in "maxcut", "mis", "modularity":
        yield Job(
            f"anneal {kind}, for 0.5 s",
            f"{5 * nodes:,} edges",
            f"anneal {kind} {name} --time-limit 0.5",
            lambda kind=kind: anneal.read_formulation(kind, name).solve(time_limit=0.5),
        )
    bits = 100 if large else 32
    anneal.write_xorsat(anneal.planted_3r3x(bits, seed), "xor.cnf")
    yield Job(
        "anneal xorsat",
        f"{bits} bits",
        "anneal xorsat xor.cnf",
        lambda: anneal.read_formulation("xorsat", "xor.cnf").solve(time_limit=5),
    )


def formulations(large: bool, seed: int) -> Iterator[Job]:
    points, _ = make_blobs(1000 if large else 60, 4, centers=3, random_state=seed)
    pd.DataFrame(points).add_prefix("x").to_csv("points.csv", index=False)
    yield Job(
        "cluster",
        f"{len(points):,} points",
        "cluster points.csv -k 3",
        lambda: qubo.QuboClusterer(3).fit(points),
        ("k-means", lambda: KMeans(3, n_init=10).fit(points)),
    )
    graph, rng = nx.complete_graph(100 if large else 12), np.random.default_rng(seed)
    nx.set_edge_attributes(graph, {edge: rng.random() for edge in graph.edges}, "weight")
    words = f"tree {write_graph(graph, 'complete.txt')}"
    yield Job("tree", f"{len(graph)} nodes", words, lambda: qubo.SpanningTree(graph, 3).solve())
    pair = [nx.gnp_random_graph(30 if large else 7, 0.3, seed + shift) for shift in (0, 1)]
    yield Job(
        "edit-distance",
        f"{len(pair[0])} nodes",
        f"edit-distance {write_graph(pair[0], 'a.txt')} {write_graph(pair[1], 'b.txt')}",
        lambda: qubo.EditDistance(*pair).solve(),
        None if large else ("networkx", lambda: nx.graph_edit_distance(*pair)),
    )


def hardness_models(large: bool, seed: int) -> Iterator[Job]:
    rng = np.random.default_rng(seed)
    runs = pd.DataFrame(rng.random((3000 if large else 100, 20))).add_prefix("x")
    seconds = 10 ** (3 * runs["x0"] * runs["x1"] + rng.normal(0, 0.1, len(runs)))
    runs.assign(seconds=seconds).to_csv("runs.csv", index=False)
    yield Job(
        "hardness train",
        f"{len(runs):,} runs",
        "hardness train runs.csv --folds 0 -o times.json",
        lambda: hardness.HardnessModel.train(hardness.read_runs("runs.csv")),
        ("a forest", lambda: RandomForestRegressor().fit(runs, np.log(seconds))),
    )


def whole_process(job: Job, *launcher: Any) -> float:
    words = [*launcher, BIN / "pebblpy", *job.words.split(), "--quiet"]
    return timed(subprocess.run, words, stdout=subprocess.DEVNULL, check=True)[0]


def rows(seed: int) -> Iterator[list[str]]:
    for group in searches, classifiers, annealers, formulations, hardness_models:
        for large in False, True:
            for job in group(large, seed):
                if not large:  # the first call imports and compiles
                    job.call()
                    whole_process(job)
                ways = (
                    timed(job.call)[0],
                    whole_process(job),
                    whole_process(job, BIN / "mpiexec", "-n", "2"),
                )
                peer = f"{job.peer[0]} {timed(job.peer[1])[0]:.3f}" if job.peer else ""
                yield [job.feature, job.given, *(f"{seconds:.3f}" for seconds in ways), peer]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2027)
    arguments = parser.parse_args()
    limit_library_threads()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        header = ["Feature", "Input", "Python", "Command", "2 ranks", "Peer, in Python"]
        print_table(header, rows(arguments.seed))
