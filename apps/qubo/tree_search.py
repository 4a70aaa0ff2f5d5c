"""Making and improving spanning trees of bounded degree, without a model.

A graph is a symmetric matrix of weights, infinite where there is no edge. A tree is an array of
each node's parent, in which the root is its own.
"""

import math

import numpy as np

from pebblpy.compiled import kernel

from ..anneal.core.model import Floats
from .terms import Integers

LEAST_GAIN = 1e-12
"""As a share of the weights that are removed. Less may be rounding."""


def surcharges(weights: Floats) -> tuple[float, Floats]:
    """The weight of a minimum spanning tree, and what including each edge adds to it at least.

    The first is infinite if the graph is not connected.
    """
    size, chosen = len(weights), []
    heaviest = np.full((size, size), -np.inf)  # on the tree's path between two nodes
    inside, nearest, gaps = np.arange(size) == 0, np.zeros(size, np.intp), weights[0].copy()
    for _ in range(size - 1):
        node = np.where(inside, np.inf, gaps).argmin()
        if inside[node]:
            return np.inf, weights
        chosen.append(gaps[node])
        path = np.maximum(heaviest[nearest[node], inside], gaps[node])
        heaviest[node, inside] = heaviest[inside, node] = path
        inside[node] = True
        nearest[weights[node] < gaps] = node
        gaps = np.minimum(gaps, weights[node])
    return math.fsum(chosen), weights - heaviest


def greedy(weights: Floats, edges: Integers, max_degree: int) -> Integers | None:
    """Kruskal's method on the edges in this order. None if it finds no tree within the degree."""
    size = len(weights)
    parents, parts, degrees = np.arange(size), np.arange(size), np.zeros(size, np.intp)
    if _join(edges, max_degree, parents, parts, degrees) > 1:
        _join(edges, size, parents, parts, degrees)
        exchange_edges(weights, max_degree, parents, degrees)
    return parents if degrees.max() <= max_degree else None


@kernel(allocates=False)
def _join(edges: Integers, most: int, parents: Integers, parts: Integers, degrees: Integers) -> int:
    """Add the edges that join two parts and have room. Returns the number of parts left."""
    left = 0
    for node in range(len(parents)):
        left += parents[node] == node
    for edge in range(len(edges)):
        a, b = edges[edge, 0], edges[edge, 1]
        if parts[a] != parts[b] and degrees[a] < most and degrees[b] < most:
            _make_root(parents, b)
            parents[b], absorbed = a, parts[b]
            for node in range(len(parts)):
                if parts[node] == absorbed:
                    parts[node] = parts[a]
            degrees[a], degrees[b], left = degrees[a] + 1, degrees[b] + 1, left - 1
            if left == 1:
                break
    return left


@kernel(allocates=False)
def _make_root(parents: Integers, node: int) -> None:
    below = node
    while parents[node] != node:
        above = parents[node]
        parents[node], below, node = below, node, above
    parents[node] = below


@kernel(allocates=False)
def exchange_edges(weights: Floats, most: int, parents: Integers, degrees: Integers) -> None:
    """Exchange one edge or two while that lowers the excess of degree, or else the weight."""
    improved = True
    while improved:
        improved, ceiling = False, _ceiling(weights, most, parents, degrees)
        for root in range(len(parents)):
            _make_root(parents, root)
            for node in range(len(parents)):
                if parents[node] != root and weights[root, node] < ceiling:
                    improved |= _exchange_one(weights, most, parents, degrees, root, node)
                if parents[node] != root:
                    improved |= _exchange_two(weights, parents, root, node)


@kernel(allocates=False)
def _ceiling(weights: Floats, most: int, parents: Integers, degrees: Integers) -> float:
    """No edge of this weight or more can help."""
    heaviest = -np.inf
    for node in range(len(parents)):
        if degrees[node] > most:
            return np.inf
        if parents[node] != node:
            heaviest = max(heaviest, weights[node, parents[node]])
    return heaviest


@kernel(allocates=False)
def _exchange_one(
    weights: Floats, most: int, parents: Integers, degrees: Integers, root: int, node: int
) -> bool:
    """Join the node to the root, in place of the best edge on the path between them."""
    added = weights[root, node]
    degrees[root], degrees[node] = degrees[root] + 1, degrees[node] + 1
    excess = (degrees[root] > most) + (degrees[node] > most)
    best, best_relief, heaviest = -1, excess, added + LEAST_GAIN * abs(added)
    lower = node
    while lower != root:
        upper = parents[lower]
        relief = (degrees[lower] > most) + (degrees[upper] > most)
        if relief > best_relief or (relief == best_relief and weights[lower, upper] > heaviest):
            best, best_relief, heaviest = lower, relief, weights[lower, upper]
        lower = upper
    if best < 0:
        degrees[root], degrees[node] = degrees[root] - 1, degrees[node] - 1
        return False
    degrees[best] -= 1
    degrees[parents[best]] -= 1
    _rehang(parents, best, node, root)
    return True


@kernel(allocates=False)
def _exchange_two(weights: Floats, parents: Integers, root: int, node: int) -> bool:
    """Turn around the path between the root and the node, as 2-opt does. No degree changes."""
    bottom = top = parents[node]
    # One of the two new edges must be lighter than the one that it replaces at this end.
    if weights[root, bottom] >= weights[bottom, node]:
        return False
    while parents[top] != root:
        top = parents[top]
    removed = weights[root, top], weights[bottom, node]
    gain = removed[0] + removed[1] - weights[root, bottom] - weights[top, node]
    if gain <= LEAST_GAIN * (abs(removed[0]) + abs(removed[1])):
        return False
    _rehang(parents, top, bottom, root)
    parents[node] = top
    return True


@kernel(allocates=False)
def _rehang(parents: Integers, top: int, member: int, parent: int) -> None:
    """Cut off the subtree under `top`, and hang it from `parent` by another of its members."""
    parents[top] = top
    _make_root(parents, member)
    parents[member] = parent
