"""Modularity as a Potts model, in which each node has a community's label, and Leiden's moves."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pebblpy.compiled import kernel

from ..core.model import Floats
from ..core.xorshift import advance, uniform
from .graph import Indices, Mask

Labels = NDArray[np.int32]
"""For each node, a number below the number of nodes."""

NEGLIGIBLE = 1e-12
"""A move must gain this share of the node's degree, or rounding could make moves cycle."""


class Network(NamedTuple):
    """A graph in compressed rows, without self-loops, scaled so that all degrees sum to 1."""

    starts: Indices
    neighbours: Indices
    weights: Floats
    degrees: Floats
    resolution: float


class _Tally(NamedTuple):
    """Weights summed by label, with a list of the labels met."""

    sums: Floats
    met: Labels


@kernel
def quality(network: Network, labels: Labels) -> float:
    """The modularity, but for the self-loops' constant share."""
    inside = 0.0
    for node in range(len(labels)):
        for edge in range(network.starts[node], network.starts[node + 1]):
            inside += network.weights[edge] * (labels[network.neighbours[edge]] == labels[node])
    for total in _totals(network, labels):
        inside -= network.resolution * total * total
    return inside


@kernel
def sweep(
    network: Network, labels: Labels, order: Indices, active: Mask, temperature: float, seed: int
) -> int:
    """Offer each active node its neighbours' communities and a new one. Return how many moved.

    At temperature 0 a node takes the best. Above it, Gumbel noise makes that a heat bath.
    """
    tally, totals = _new_tally(len(labels)), _totals(network, labels)
    moved = vacant = 0
    for node in order:
        if not active[node]:
            continue
        active[node] = False
        own, degree = labels[node], network.degrees[node]
        totals[own] -= degree
        while vacant < len(labels) - 1 and totals[vacant] != 0:
            vacant += 1
        count = _add_edges(network, node, labels, tally, _meet(tally, own, _meet(tally, vacant, 0)))
        best, most = own, -math.inf
        for label in tally.met[:count]:
            gain = tally.sums[label] - network.resolution * degree * totals[label]
            tally.sums[label] = -1
            if label == own:
                gain += NEGLIGIBLE * degree
            if temperature > 0 and gain > most - 12 * temperature:
                seed = advance(seed)
                gain -= temperature * math.log(-math.log(uniform(seed)))
            if gain > most:
                best, most = label, gain
        totals[best] += degree
        if best != own:
            labels[node] = best
            moved += 1
            for other in network.neighbours[network.starts[node] : network.starts[node + 1]]:
                active[other] |= labels[other] != best
    return moved


@kernel
def refined(network: Network, labels: Labels, order: Indices) -> Labels:
    """Split each community into connected groups: a node still alone joins the best one near it."""
    groups = np.empty(len(labels), np.int32)
    for node in range(len(labels)):
        groups[node] = node
    tally, totals = _new_tally(len(labels)), _totals(network, groups)
    joined = np.zeros(len(labels), np.bool_)
    for node in order:
        if joined[node]:
            continue
        degree, best, most = network.degrees[node], node, 0.0
        for group in tally.met[: _add_edges(network, node, groups, tally, 0)]:
            gain = tally.sums[group] - network.resolution * degree * totals[group]
            tally.sums[group] = -1
            if gain > most and labels[group] == labels[node]:
                best, most = group, gain
        groups[node], joined[best] = best, True
        totals[best] += degree
    return groups


@kernel
def renumber(labels: Labels) -> int:
    """Number the labels in order of first appearance, in place. Return how many there are."""
    numbers, count = np.zeros(len(labels), np.int32), 0
    for node in range(len(labels)):
        if numbers[labels[node]] == 0:
            count += 1
            numbers[labels[node]] = count
        labels[node] = numbers[labels[node]] - 1
    return count


@kernel
def contracted(network: Network, groups: Labels, count: int, by_group: Indices) -> Network:
    """The network with a node for each of `count` groups. `by_group` sorts the nodes by group."""
    starts, degrees = np.zeros(count + 1, np.int32), np.zeros(count)
    neighbours = np.empty(len(network.neighbours), np.int32)
    weights = np.empty(len(network.neighbours))
    tally, met, edges = _new_tally(count), 0, 0
    for place in range(len(groups)):
        group = groups[by_group[place]]
        degrees[group] += network.degrees[by_group[place]]
        met = _add_edges(network, by_group[place], groups, tally, met)
        if place + 1 == len(groups) or groups[by_group[place + 1]] != group:
            for other in tally.met[:met]:
                if other != group:
                    neighbours[edges], weights[edges] = other, tally.sums[other]
                    edges += 1
                tally.sums[other] = -1
            starts[group + 1], met = edges, 0
    return Network(starts, neighbours[:edges], weights[:edges], degrees, network.resolution)


@kernel
def _totals(network: Network, labels: Labels) -> Floats:
    totals = np.zeros(len(labels))
    for node in range(len(labels)):
        totals[labels[node]] += network.degrees[node]
    return totals


@kernel
def _new_tally(size: int) -> _Tally:
    """A sum of -1 marks a label that has not been met."""
    return _Tally(np.full(size, -1.0), np.empty(size, np.int32))


@kernel(allocates=False)
def _meet(tally: _Tally, label: int, count: int) -> int:
    if tally.sums[label] >= 0:
        return count
    tally.sums[label], tally.met[count] = 0.0, label
    return count + 1


@kernel(allocates=False)
def _add_edges(network: Network, node: int, labels: Labels, tally: _Tally, count: int) -> int:
    """Add a node's edges to a tally of `count` labels. Return how many it then has."""
    for edge in range(network.starts[node], network.starts[node + 1]):
        label = labels[network.neighbours[edge]]
        count = _meet(tally, label, count)
        tally.sums[label] += network.weights[edge]
    return count
