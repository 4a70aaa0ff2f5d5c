"""Graphs in GraphML, GEXF and GML, which networkx parses."""

import io
import math
import re
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from pebblpy import InputError
from pebblpy.errors import errors_in
from pebblpy.files import PathLike, decoded
from pebblpy.input_memory import require_memory

from ..core.model import Floats
from .cells import as_labels
from .edges import listed_graph
from .graph import Graph, finite_weights
from .lines import EXACT_WEIGHT, FINITE_WEIGHT, LARGEST_COEFFICIENT, is_rounded

if TYPE_CHECKING:
    import networkx as nx

LARGEST_FILE = 200_000_000

_OPENINGS = {
    "GraphML": re.compile(rb"<graphml\b"),
    "GEXF": re.compile(rb"<gexf\b"),
    "GML": re.compile(rb"(?:^|\xbf|\")[ \t]*+graph\s*+\[", re.M),
}
_OPENING_WITHIN = 4096


def read_with_networkx(path: PathLike, data: bytes) -> Graph | None:
    """None if the file is in none of these formats."""
    formats = (name for name, mark in _OPENINGS.items() if mark.search(data, 0, _OPENING_WITHIN))
    if not (name := next(formats, None)):
        return None
    if len(data) > LARGEST_FILE:
        raise InputError(f"{path}: the limit for {name} is {LARGEST_FILE / 1e6:.0f} MB")
    require_memory(path, 40 * len(data))
    source = decoded(path, data) if name == "GML" else data.lstrip()
    try:
        graph = _parsed(name, source)
    except Exception as error:  # networkx lets all kinds through from a damaged file
        raise InputError(f"{path}: this is not usable {name}: {error}") from None
    with errors_in(path):
        return _as_arrays(graph)


def _parsed(name: str, source: Any) -> "nx.Graph":
    import networkx as nx

    if name == "GML":
        # Otherwise it refuses repeated edges, which published files have.
        text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", source, count=1)
        return nx.parse_gml(text, label=None)
    if name == "GEXF":
        return nx.read_gexf(io.BytesIO(source))
    return nx.read_graphml(io.BytesIO(source), force_multigraph=True)


def _as_arrays(graph: "nx.Graph") -> Graph:
    """Directions are dropped, as in a list of edges."""
    index = {node: position for position, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    tails, heads = (np.array([index[edge[end]] for edge in edges], np.int32) for end in (0, 1))
    weights = _weights([data for *_, data in edges], graph.graph.get("edge_default"), "edge")
    listed = listed_graph(_names(graph), tails, heads, weights)
    weights = _weights(list(graph.nodes.values()), graph.graph.get("node_default"), "node")
    if np.isnan(weights).all():
        return listed
    return replace(listed, node_weights=np.nan_to_num(weights, nan=1.0))


def _names(graph: "nx.Graph") -> list[Hashable]:
    """GML's ids are mere numbers, so its labels name the nodes if they tell them apart."""
    if all(isinstance(node, int) and "label" in data for node, data in graph.nodes.items()):
        labels = [str(label) for _, label in graph.nodes(data="label")]
        if len(set(labels)) == len(graph):
            return as_labels(labels)
    return as_labels([str(node) for node in graph])


def _weights(owners: list[Mapping[str, Any]], defaults: Any, owner: str) -> Floats:
    """The attribute weight, or NaN where there is none."""

    def weight(attributes: Mapping[str, Any], default: Any) -> Any:
        return attributes.get("weight", attributes.get("Weight", default))

    default = weight(defaults, None) if isinstance(defaults, Mapping) else None
    values = [weight(attributes, default) for attributes in owners]
    weights = finite_weights([0 if value is None else value for value in values], owner)
    if (np.abs(weights) > LARGEST_COEFFICIENT).any():
        raise InputError(f"every {owner} needs {FINITE_WEIGHT}")
    if any(is_rounded(str(value)) for value in values if isinstance(value, int | str)):
        raise InputError(f"expected {EXACT_WEIGHT}")
    weights[[value is None for value in values]] = math.nan
    return weights
