"""One round of Leiden's algorithm: Traag, Waltman and van Eck, "From Louvain to Leiden", 2019."""

import numpy as np

import pebblpy

from ..core.run import Run
from .potts import Labels, Network, contracted, refined, renumber, sweep

MOST_GREEDY_SWEEPS = 12
LEVELS_SHARE = 0.3
"""Of the time left. On a huge graph, the coarser levels gain more than further sweeps would."""
BLOCK = 4096
"""Nodes are shuffled only among so many, whose edges then stay in the cache."""


def leiden(network: Network, labels: Labels, run: Run) -> Labels:
    """Move nodes, then groups of them, then groups of groups, and so on."""
    labels = labels.copy()
    levels = []
    while True:
        order = visiting_order(network, run.rng)
        settle(network, labels, order, run)
        if renumber(labels) == len(labels) or run.over:
            break
        groups = refined(network, labels, order)
        if renumber(groups) == len(groups):
            break
        network = contract(network, groups)
        labels, finer = np.empty(len(network.degrees), np.int32), labels
        labels[groups] = finer
        levels.append(groups)
    for groups in reversed(levels):
        labels = labels[groups]
    return labels


def settle(network: Network, labels: Labels, order: Labels, run: Run | None = None) -> None:
    """Move single nodes, in place, while that gains."""
    active = np.ones(len(labels), bool)
    started = pebblpy.clock()
    for _ in range(MOST_GREEDY_SWEEPS):
        moved = sweep(network, labels, order, active, 0.0, 1)
        if not moved or (run and pebblpy.clock() - started >= LEVELS_SHARE * run.seconds_left):
            return


def contract(network: Network, groups: Labels) -> Network:
    by_group = np.argsort(groups).astype(np.int32)
    return contracted(network, groups, int(groups[by_group[-1]]) + 1, by_group)


def singletons(network: Network) -> Labels:
    return np.arange(len(network.degrees), dtype=np.int32)


def visiting_order(network: Network, rng: np.random.Generator) -> Labels:
    order = singletons(network)
    for first in range(0, len(order), BLOCK):
        rng.shuffle(order[first : first + BLOCK])
    return order
