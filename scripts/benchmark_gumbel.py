"""Gumbel-softmax beside its published results, and beside auto. No figure is a time."""

import argparse
import math
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import networkx as nx
from reporting import DATA, print_table, verdict

from pebblpy.apps.anneal.problems.files import read_graph
from pebblpy.apps.anneal.problems.independent_set import IndependentSet
from pebblpy.apps.anneal.problems.modularity import Modularity
from pebblpy.apps.anneal.problems.unconstrained import sherrington_kirkpatrick
from pebblpy.apps.anneal.samplers.auto import AutoSampler
from pebblpy.apps.anneal.samplers.gumbel import GumbelSampler

SK_MEANS = {
    256: -0.7369,
    512: -0.7461,
    1024: -0.7522,
    2048: -0.75563,
    4096: -0.75692,
    8192: -0.75769,
}
SK_INSTANCES = {256: 32, 512: 16, 1024: 8, 2048: 4, 4096: 1, 8192: 1}
AUTO_SWEEPS = 4000
INDEPENDENT_SETS = {"cora": 1451, "citeseer": 1802, "pubmed": 15861}
MODULARITIES = {"karate": 0.4198, "jazz": 0.4451, "celegans_metabolic": 0.4304, "email": 0.5275}


def spin_glass_row(size: int) -> list[Any]:
    gumbel, auto, published = [], [], SK_MEANS[size]
    for seed in range(SK_INSTANCES[size]):
        bqm = sherrington_kirkpatrick(size, seed).model()
        gumbel.append(GumbelSampler().sample(bqm, seed=0).first.energy / size)
        auto.append(AutoSampler().sample(bqm, num_sweeps=AUTO_SWEEPS, seed=0).first.energy / size)
    mean, lowest = statistics.mean(gumbel), statistics.mean(auto)
    reproduced = f"{mean:.5f}"
    if len(gumbel) > 1:
        error = statistics.stdev(gumbel) / math.sqrt(len(gumbel))
        reproduced = verdict(f"{mean:.5f} ± {error:.5f}", mean <= published + 2 * error)
    below_both = verdict(f"{lowest:.5f}", lowest < min(mean, published))
    return [size, len(gumbel), published, reproduced, below_both]


def graph_rows(folder: Path) -> Iterator[list[Any]]:
    """Without the local search that `pebblpy anneal` would add."""
    for name, size in INDEPENDENT_SETS.items():
        independent_set = IndependentSet(read_graph(folder / f"{name}.txt"))
        found = independent_set.solve("gumbel", polish=False, num_reads=1, seed=0).value
        yield ["independent set", name, f"{found:.0f}", verdict(str(size), found >= size)]
    for name, value in MODULARITIES.items():
        graph = nx.karate_club_graph() if name == "karate" else read_graph(folder / f"{name}.txt")
        modularity = Modularity(graph, weight=None)
        found = modularity.solve("gumbel", polish=False, num_reads=1, seed=0).value
        yield ["modularity", name, f"{found:.6f}", verdict(str(value), round(found, 4) >= value)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--graphs", type=Path, default=DATA / "qubo" / "graphs")
    parser.add_argument("--largest", type=int, default=8192, help="the largest SK model")
    options = parser.parse_args()
    print_table(
        ["N", "Instances", "Published", "`gumbel`: as low, within 2 errors", "`auto`: below both"],
        (spin_glass_row(size) for size in SK_MEANS if size <= options.largest),
    )
    print_table(["Problem", "Graph", "`gumbel`", "Published"], graph_rows(options.graphs))


if __name__ == "__main__":
    main()
