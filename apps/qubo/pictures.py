"""A picture of each formulation's solution."""

from functools import singledispatch
from typing import Any

import numpy as np

from pebblpy import InputError
from pebblpy.files import PathLike

from ..anneal.figures import figure_at
from ..anneal.problems.formulation import Formulation
from ..anneal.problems.graph import Graph
from ..anneal.problems.independent_set import IndependentSet
from ..anneal.problems.modularity import Modularity
from ..anneal.problems.unconstrained import MaxCut
from .clustering import Clustering, KMeansClustering
from .edit_distance import EditDistance
from .sketch import FAINT, PLAIN, RED, Sketch, colours, flattened, layout, tree_layout
from .terms import Integers
from .tree import SpanningTree, TreeClustering


def draw(formulation: Formulation[Any], solution: Any, path: PathLike) -> None:
    """Write a picture of a solution, as PNG, SVG or PDF."""
    with figure_at(path) as figure:
        what = _draw(formulation, solution, figure)
        figure.suptitle(f"{what} {formulation.score(solution):.8g}")


@singledispatch
def _draw(formulation: Any, solution: Any, figure: Any) -> str:
    """Draws, and returns the words before the value."""
    raise InputError(f"there is no picture of a {type(formulation).__name__}")


@_draw.register
def _cut(formulation: MaxCut, solution: Any, figure: Any) -> str:
    graph = formulation.graph
    sides = graph.mask(solution).astype(np.intp)
    _groups(figure, graph, sides, colours(sides), sides[graph.tails] != sides[graph.heads])
    return "The dark edges are cut. Weight"


@_draw.register
def _independent_set(formulation: IndependentSet, solution: Any, figure: Any) -> str:
    graph = formulation.graph
    chosen = graph.mask(solution)
    no_edge = np.zeros(len(graph.tails), bool)
    _groups(figure, graph, chosen.astype(np.intp), np.where(chosen, RED, FAINT), no_edge)
    return "The red nodes are independent. Value"


@_draw.register
def _communities(formulation: Modularity, solution: Any, figure: Any) -> str:
    graph, labels = formulation.graph, formulation.labels(solution).astype(np.intp)
    _groups(figure, graph, labels, colours(labels), labels[graph.tails] == labels[graph.heads])
    return f"{len(solution)} communities. Modularity"


@_draw.register
def _clusters(formulation: Clustering, solution: Any, figure: Any) -> str:
    places = flattened(formulation.points, formulation.metric)
    Sketch(figure.add_subplot(), places).nodes(colours(solution))
    objective = "k-means objective" if isinstance(formulation, KMeansClustering) else "Pair sum"
    return f"{formulation.clusters} clusters. {objective}"


@_draw.register
def _tree(formulation: SpanningTree, solution: Any, figure: Any) -> str:
    edges, order = formulation.positions(solution), len(formulation.nodes)
    sketch = Sketch(figure.add_subplot(), tree_layout(edges))
    sketch.edges(edges, PLAIN, formulation.weights[*edges.T])
    at_limit = np.bincount(edges.ravel(), minlength=order) == formulation.max_degree
    sketch.nodes(colours(at_limit.astype(np.intp)), formulation.nodes)
    return f"Orange nodes have the greatest degree allowed, {formulation.max_degree}. Weight"


@_draw.register
def _tree_clusters(formulation: TreeClustering, solution: Any, figure: Any) -> str:
    edges, labels = formulation.positions(solution), formulation.labels(solution)
    sketch = Sketch(figure.add_subplot(), flattened(formulation.points, formulation.metric))
    sketch.edges(edges, np.where(labels[edges[:, 0]] == labels[edges[:, 1]], PLAIN, RED))
    sketch.nodes(colours(labels))
    return f"{formulation.clusters} clusters, parted at the red edges. The tree's weight"


@_draw.register
def _edits(formulation: EditDistance, solution: Any, figure: Any) -> str:
    """Side by side, with matched nodes in the same places."""
    first, second = formulation.first, formulation.second
    rows, columns = formulation.positions(solution)
    second_places = len(first.nodes) + np.arange(len(second.nodes))
    second_places[columns] = rows
    used, places = np.unique([*range(len(first.nodes)), *second_places], return_inverse=True)
    sides = list(zip((first, second), np.split(places, [len(first.nodes)]), strict=True))
    nodes = [set(zip(at, graph.labels, strict=True)) for graph, at in sides]
    edges = [{(*sorted((at[u], at[v])), x) for u, v, x in graph.edges} for graph, at in sides]
    ends = np.array(sorted(edge[:2] for edge in edges[0] | edges[1]), np.intp).reshape(-1, 2)
    points = layout(ends, np.zeros(len(used), np.intp))
    figure.set_size_inches(10, 5)
    panels = figure.subplots(1, 2, sharex=True, sharey=True)
    for axes, (graph, at), own in zip(panels, sides, edges, strict=True):
        for colour, some in ((PLAIN, edges[0] & edges[1]), (RED, own - (edges[0] & edges[1]))):
            lines = np.array([edge[:2] for edge in some], np.intp).reshape(-1, 2)
            Sketch(axes, points).edges(lines, colour)
            Sketch(axes, points).loops(lines[lines[:, 0] == lines[:, 1], 0], colour)
        kept = [node in nodes[0] & nodes[1] for node in zip(at, graph.labels, strict=True)]
        Sketch(axes, points[at]).nodes(np.where(kept, FAINT, RED), graph.nodes)
    return "Matched nodes have the same place, and red is edited. Distance"


def _groups(figure: Any, graph: Graph, labels: Integers, node_colours: Any, dark: Any) -> None:
    edges = np.column_stack([graph.tails, graph.heads]).astype(np.intp)
    sketch = Sketch(figure.add_subplot(), layout(edges, labels))
    sketch.edges(edges, np.where(dark, PLAIN, FAINT))
    sketch.nodes(node_colours, graph.nodes)
