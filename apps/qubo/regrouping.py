"""Local search for clusterings. A cluster costs its sum of distances, or that over its size."""

from collections.abc import Iterator

import numpy as np

from pebblpy.compiled import kernel

from ..anneal.core.model import Floats
from ..anneal.problems.graph import Mask
from .terms import Integers

LEAST_GAIN = 1e-10
"""As a share of the cost. Less may be rounding."""
MOST_PASSES = 1000
"""Running sums drift, so that points which coincide could change places for ever."""


def improved(distances: Floats, labels: Integers, by_size: bool) -> Integers:
    """Move single points, and whole clusters, while that helps. `labels` is overwritten."""
    cost = _settle(distances, labels, by_size)
    while True:
        for trial in _relocations(distances, labels, by_size):
            if (trial_cost := _settle(distances, trial, by_size)) < cost * (1 - LEAST_GAIN):
                labels, cost = trial, trial_cost
                break
        else:
            return labels


def outermost(distances: Floats, members: Mask) -> int:
    """The member that is farthest from the others."""
    return int(np.where(members, distances @ members, -1).argmax())


def _relocations(distances: Floats, labels: Integers, by_size: bool) -> Iterator[Integers]:
    """Merge the two clusters that lose least by it, and start a new one in each of the rest."""
    members = np.eye(labels.max() + 1)[labels]
    between, sizes = members.T @ distances @ members, members.sum(axis=0)
    within = between.diagonal() / 2
    rises = between + np.add.outer(within, within)
    if by_size:
        rises, within = rises / np.add.outer(sizes, sizes), within / sizes
    rises -= np.add.outer(within, within)
    np.fill_diagonal(rises, np.inf)
    kept, freed = np.unravel_index(rises.argmin(), rises.shape)
    merged = np.where(labels == freed, kept, labels)
    for split in np.flatnonzero(np.bincount(merged) > 1):
        trial = merged.copy()
        trial[outermost(distances, merged == split)] = freed
        yield trial


def _settle(distances: Floats, labels: Integers, by_size: bool) -> float:
    """Move single points while that helps, and return the cost."""
    members = np.eye(labels.max() + 1)[labels].T
    sums, sizes = members @ distances, members.sum(axis=1)
    within = (sums * members).sum(axis=1) / 2
    for _ in range(MOST_PASSES):
        if not _move_points(distances, labels, sums, within, sizes, by_size):
            break
    return max(float((within / sizes if by_size else within).sum()), 0.0)


@kernel(allocates=False)
def _move_points(
    distances: Floats, labels: Integers, sums: Floats, within: Floats, sizes: Floats, by_size: bool
) -> bool:
    """One pass of Hartigan's method. ``sums[c, i]`` is point i's distance from all of cluster c."""
    moved = False
    for point in range(len(labels)):
        old = new = labels[point]
        if sizes[old] == 1:
            continue
        own = sums[old, point]
        least = _rise(within[old] - own, sizes[old] - 1, own, by_size) * (1 - LEAST_GAIN)
        for cluster in range(len(sizes)):
            rise = _rise(within[cluster], sizes[cluster], sums[cluster, point], by_size)
            if cluster != old and rise < least:
                new, least = cluster, rise
        if new != old:
            labels[point], moved = new, True
            within[old], sizes[old] = within[old] - own, sizes[old] - 1
            within[new], sizes[new] = within[new] + sums[new, point], sizes[new] + 1
            for other in range(len(labels)):
                sums[old, other] -= distances[point, other]
                sums[new, other] += distances[point, other]
    return moved


@kernel(allocates=False)
def _rise(within: float, size: float, added: float, by_size: bool) -> float:
    """What a cluster's cost rises by when a point joins it."""
    return (added - within / size) / (size + 1) if by_size else added
