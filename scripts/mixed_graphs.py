"""A max-cut workload with the shapes and weights of the Gset and Biq Mac libraries."""

from pathlib import Path

import networkx as nx
import numpy as np

SIZES = (200, 2000)
SHAPES = {
    "sparse": lambda size, seed: nx.fast_gnp_random_graph(size, 10 / size, seed),
    "dense": lambda size, seed: nx.gnp_random_graph(size // 5, 0.8, seed),
    "torus": lambda size, _: nx.grid_graph([round(size ** (1 / 2))] * 2, periodic=True),
    "cubic": lambda size, _: nx.grid_graph([round(size ** (1 / 3))] * 3, periodic=True),
    "scale-free": lambda size, seed: nx.barabasi_albert_graph(size, 5, seed),
    "geometric": lambda size, seed: nx.random_geometric_graph(size, 2 / size**0.5, seed=seed),
}
LATTICES = ("torus", "cubic")


def write_graphs(folder: Path, count: int, seed: int) -> list[str]:
    """The shapes take turns."""
    random, paths = np.random.default_rng(seed), []
    for number in range(count):
        shape = list(SHAPES)[number % len(SHAPES)]
        paths.append(str(path := folder / f"{shape}-{seed}-{number}.txt"))
        path.write_text(_text(shape, random))
    return paths


def _text(shape: str, random: np.random.Generator) -> str:
    size = int(np.exp(random.uniform(*np.log(SIZES))))
    graph = SHAPES[shape](size, int(random.integers(2**31)))
    edges = nx.convert_node_labels_to_integers(graph, first_label=1).edges
    choices = [random.choice([-1, 1], len(edges)), random.normal(0, 100, len(edges)).round()]
    if shape not in LATTICES:  # whose cut would be trivial
        choices.append(np.ones(len(edges)))
    weights = random.choice(choices).astype(int)
    lines = (f"{tail} {head} {weight}" for (tail, head), weight in zip(edges, weights, strict=True))
    return "\n".join([f"{len(graph)} {len(edges)}", *lines, ""])
