"""Checks of solutions that come from a user or from a checkpoint."""

import reprlib
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from pebblpy import InputError

from ...anneal.problems.graph import Graph, Mask


def checked_sample(given: Any, labels: list[Hashable], low: int) -> dict[Hashable, int]:
    """With the variables in the order of `labels`, and each value 1 or `low`."""
    if not isinstance(given, Mapping):
        raise InputError(
            f"a solution maps each variable to its value, unlike {reprlib.repr(given)}"
        )
    known = set(labels)
    for label in given:
        if label not in known:
            raise InputError(f"the solution has {label!r}, which is not a variable of the model")
    for label in labels:
        if label not in given:
            raise InputError(f"the solution has no value for the variable {label!r}")
        if given[label] not in (low, 1):
            raise InputError(f"the variable {label!r} must be {low} or 1, not {given[label]!r}")
    return {label: int(given[label]) for label in labels}


def checked_nodes(given: Any, graph: Graph) -> Mask:
    """From a collection of the graph's nodes, in any order."""
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise InputError(f"a solution is a list or a set of nodes, unlike {reprlib.repr(given)}")
    chosen = np.zeros(graph.size, bool)
    for node in given:
        if not isinstance(node, Hashable) or node not in graph.index:
            raise InputError(f"the solution has {node!r}, which is not a node of the graph")
        if chosen[graph.index[node]]:  # as a row of 0s and 1s would
            raise InputError(f"the solution lists the node {node!r} twice")
        chosen[graph.index[node]] = True
    return chosen


def check_independent(chosen: Mask, graph: Graph) -> None:
    for edge in np.flatnonzero(chosen[graph.tails] & chosen[graph.heads]):
        tail, head = graph.nodes[graph.tails[edge]], graph.nodes[graph.heads[edge]]
        raise InputError(f"the solution is not independent: an edge joins {tail!r} and {head!r}")
