"""Nodes and edges on matplotlib's axes, and where to put them."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from pebblpy.lazy import import_extra

from ..anneal.core.model import Floats
from .terms import Integers

PLAIN, FAINT, RED = "#444444", "#cccccc", "#e8655f"
PALETTE = np.array(
    "#6baed6 #fd9e4f #74c476 #b39ddb #e78ac3 #e5c944 #66d1c6 #c49c94 #5577cc #a6b84c".split()  # noqa: SIM905
)
MOST_NAMED = 60
LONGEST_NAME = 20
MOST_LAID_OUT = 400
MOST_EDGES = 20_000
"""More would only be a blur, so a sample of them is drawn."""


class Sketch:
    def __init__(self, axes: Any, places: Floats) -> None:
        self._axes, self._places = axes, places
        axes.set_axis_off()
        axes.margins(0.07)

    def nodes(self, colours: Any, names: Sequence[Hashable] = ()) -> None:
        named = 0 < len(names) <= MOST_NAMED
        area = 260 if named else np.clip(6000 / max(len(self._places), 1), 3, 50)
        self._axes.scatter(*self._places.T, s=area, c=list(colours), linewidths=0, zorder=2)
        for place, name in zip(self._places, names if named else (), strict=False):
            self._write(place, _legible(name))

    def edges(self, ends: Integers, colours: Any, weights: Floats | None = None) -> None:
        step = len(ends) // MOST_EDGES + 1
        lines = self._places[ends.reshape(-1, 2)[::step]]
        collection = import_extra("matplotlib.collections", "plots").LineCollection(
            lines,
            colors=np.broadcast_to(colours, len(ends))[::step].tolist(),
            linewidths=np.clip(200 / max(len(lines), 1), 0.1, 1.4),
            zorder=1,
        )
        self._axes.add_collection(collection)
        if weights is not None and len(self._places) <= MOST_NAMED:
            for line, weight in zip(lines, weights, strict=True):
                self._write(line.mean(axis=0), f"{weight:.3g}", backgroundcolor="white", zorder=1.5)

    def loops(self, nodes: Integers, colour: str) -> None:
        """Each as a ring around its node."""
        self._axes.scatter(*self._places[nodes].T, s=520, c="none", edgecolors=colour)

    def _write(self, place: Floats, text: str, **style: Any) -> None:
        self._axes.text(*place, text, size=8, ha="center", va="center", parse_math=False, **style)


def _legible(name: Hashable) -> str:
    """Short, and without control characters, which an SVG file cannot hold."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(name))
    return text if len(text) <= LONGEST_NAME else f"{text[: LONGEST_NAME - 1]}…"


def colours(labels: Integers) -> Any:
    """A different one for each label."""
    if (count := np.max(labels, initial=0) + 1) <= len(PALETTE):
        return PALETTE[labels]
    spectrum = import_extra("matplotlib", "plots").colormaps["turbo"]
    return spectrum(np.linspace(0.08, 0.92, count))[labels]


def layout(edges: Integers, groups: Integers) -> Floats:
    """A place for each node: near its neighbours, or in a large graph on a circle by group."""
    import networkx as nx

    order = len(groups)
    if order > MOST_LAID_OUT:
        turns = 2 * np.pi * np.argsort(np.argsort(groups, kind="stable")) / order
        return np.column_stack([np.cos(turns), np.sin(turns)])
    graph = nx.empty_graph(order)
    graph.add_edges_from(edges.tolist())
    hops = nx.floyd_warshall_numpy(graph)
    hops[np.isinf(hops)] = hops[np.isfinite(hops)].max(initial=0) / 2 + 2  # between its parts
    places = nx.kamada_kawai_layout(graph, {u: dict(enumerate(row)) for u, row in enumerate(hops)})
    return np.array([places[node] for node in range(order)]).reshape(-1, 2)


def tree_layout(edges: Integers) -> Floats:
    """A large tree hangs from node 0, since on a circle its edges would all cross."""
    import networkx as nx

    order = len(edges) + 1
    if order <= MOST_LAID_OUT:
        return layout(edges, np.zeros(order, np.intp))
    places = np.zeros((order, 2))
    for across, (parent, child) in enumerate(nx.dfs_edges(nx.from_edgelist(edges.tolist()), 0)):
        places[child] = across, places[parent, 1] - 1
    return places


def flattened(points: Floats, metric: str) -> Floats:
    """In two dimensions: as they are, or along their two main axes."""
    if metric == "precomputed":  # classical scaling
        squares = np.square(points / (points.max() or 1))
        points = squares - squares.mean(axis=1, keepdims=True)
    elif points.shape[1] == 2:
        return points
    centred = points - points.mean(axis=0)
    left, spreads, _ = np.linalg.svd(centred, full_matrices=False)
    if metric == "precomputed":
        spreads = np.sqrt(spreads)
    return np.pad(left * spreads, ((0, 0), (0, 1)))[:, :2]
