"""Removes the spins whose best value, given the others, leaves a quadratic model behind."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pebblpy.compiled import kernel

from ..core.model import Floats, Ising, Spins

LEAST_SHARE_REMOVED = 0.01
"""A round that removes fewer is the last."""

Indices = NDArray[np.int64]


class _Edges(NamedTuple):
    """New couplings. A field is a coupling to an extra spin, the last, which is always up."""

    firsts: Indices
    seconds: Indices
    weights: Floats


class _Round(NamedTuple):
    removed: NDArray[np.bool_]
    couplings: sparse.csr_array
    """Of the removed spins to the kept ones."""
    fields: Floats


class Reduction:
    """`model` has the same least energy as the original, and each state extends to one of it."""

    def __init__(self, model: Ising) -> None:
        self.model = model
        self._rounds: list[_Round] = []

    def shrink(self) -> bool:
        """Remove some spins that are not neighbours. Returns whether to go on."""
        model, size = self.model, self.model.size
        removed = np.zeros(size, bool)
        room = _choose(*model.rows, model.fields, removed, np.zeros(size, bool))
        if not removed.any():
            return False
        edges = _Edges(np.zeros(room, np.int64), np.zeros(room, np.int64), np.zeros(room))
        offset = model.offset + _replace(*model.rows, model.fields, np.flatnonzero(removed), edges)
        half = sparse.csr_array((edges.weights, edges[:2]), shape=(size + 1, size + 1))
        added, kept = half + half.T, np.flatnonzero(~removed)
        self._rounds.append(
            _Round(removed, model.couplings[removed][:, kept], model.fields[removed])
        )
        fields = model.fields + added[[size]].toarray()[0, :size]
        self.model = Ising(
            fields[kept], (model.couplings + added[:size, :size])[kept][:, kept], offset
        )
        return bool(removed.mean() >= LEAST_SHARE_REMOVED)

    def extend(self, state: Spins) -> Spins:
        for removed, couplings, fields in reversed(self._rounds):
            whole = np.empty(len(removed), np.int8)
            whole[~removed] = state
            whole[removed] = np.where(couplings @ state + fields > 0, -1, 1)
            state = whole
        return state


@kernel(allocates=False)
def _choose(
    starts: Any, others: Any, weights: Floats, fields: Floats, chosen: Any, barred: Any
) -> int:
    """Those with three couplings, or one that outweighs the rest. Returns the edges to expect."""
    room = 0
    for spin in range(len(fields)):
        start, end = starts[spin], starts[spin + 1]
        total, largest, _ = _weigh(weights[start:end], fields[spin])
        if not barred[spin] and (2 * largest >= total or end - start + (fields[spin] != 0) == 3):
            chosen[spin] = True
            room += end - start + 1
            for other in others[start:end]:
                barred[other] = True
    return room


@kernel(allocates=False)
def _replace(
    starts: Any, others: Any, weights: Floats, fields: Floats, chosen: Indices, edges: _Edges
) -> float:
    """Write -|local field| of each chosen spin as edges, and return the constant."""
    constant, count = 0.0, 0
    for spin in chosen:
        start, end = starts[spin], starts[spin + 1]
        total, largest, leader = _weigh(weights[start:end], fields[spin])
        star = others[start:end], weights[start:end], len(fields), fields[spin]
        degree = end - start + (fields[spin] != 0)
        dominated = 2 * largest >= total
        constant -= largest if dominated else total / 2
        for arm in range(degree):
            first, one = _arm(star, arm)
            second, two = _arm(star, leader if dominated else (arm + 1) % 3)
            if first != second:
                strength = abs(one) if dominated else abs(one) + abs(two) - total / 2
                edges.firsts[count], edges.seconds[count] = first, second
                edges.weights[count] = strength if (one > 0) != (two > 0) else -strength
                count += 1
    return constant


@kernel(allocates=False)
def _weigh(weights: Floats, field: float) -> tuple[float, float, int]:
    """The sum of the sizes, the largest, and its place. The field comes last."""
    total, largest, leader = abs(field), abs(field), len(weights)
    for place in range(len(weights)):
        total += abs(weights[place])
        if abs(weights[place]) >= largest:
            largest, leader = abs(weights[place]), place
    return total, largest, leader


@kernel(allocates=False)
def _arm(star: tuple[Any, Floats, int, float], place: int) -> tuple[int, float]:
    others, weights, extra_spin, field = star
    return (others[place], weights[place]) if place < len(others) else (extra_spin, field)
