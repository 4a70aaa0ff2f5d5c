"""Extremal optimisation."""

from typing import Any

import numpy as np

from pebblpy import InputError
from pebblpy.compiled import kernel

from ..core.descent import flip
from ..core.model import Floats, Ising, Spins
from ..core.walks import Walk, WalkingSampler

FLIPS_PER_SWEEP = 16
WEIGHINGS_PER_STRETCH = 200_000


class ExtremalSampler(WalkingSampler):
    """Ranks the spins, least fit first, and flips rank k with a probability ∝ k ** -tau."""

    name = "eo"

    def __init__(self, tau: float = 1.3) -> None:
        if not 0 <= tau < np.inf:
            raise InputError(f"tau must be a number from 0 up, not {tau}")
        self.tau = tau

    def walk(self, model: Ising, rng: np.random.Generator) -> Walk:
        state = model.random_states(1, rng)[0]
        best, fields = state.copy(), model.local_fields(state)
        odds = np.cumsum(np.arange(1.0, model.size + 1) ** -self.tau)
        sweeps = int(np.clip(WEIGHINGS_PER_STRETCH // (FLIPS_PER_SWEEP * model.size), 1, 50))
        excess = 0.0
        yield 0, state.copy()
        while True:
            ranks = np.searchsorted(odds, odds[-1] * rng.random(sweeps * FLIPS_PER_SWEEP))
            before, order = best.copy(), rng.permutation(model.size)
            excess = _flip_ranks(model.rows, state, fields, ranks, order, best, excess)
            yield sweeps, best.copy() if (best != before).any() else None


@kernel(allocates=False)
def _flip_ranks(
    rows: Any, state: Spins, fields: Floats, ranks: Any, order: Any, best: Spins, excess: float
) -> float:
    """Keeps `best` up to date, and returns how far above it the state ends."""
    for rank in ranks:
        spin = _select(order, rank, state, fields)
        excess -= 2 * state[spin] * fields[spin]
        flip(rows, spin, state, fields)
        if excess < 0:
            excess = 0.0
            for each in range(len(state)):
                best[each] = state[each]
    return excess


@kernel(allocates=False)
def _select(order: Any, rank: int, state: Spins, fields: Floats) -> int:
    """Hoare's selection. It leaves `order` partly sorted, which speeds up the next one."""
    first, last = 0, len(order) - 1
    while first < last:
        middle = order[(first + last) // 2]
        pivot, low, high = state[middle] * fields[middle], first, last
        while low <= high:
            while state[order[low]] * fields[order[low]] > pivot:
                low += 1
            while state[order[high]] * fields[order[high]] < pivot:
                high -= 1
            if low <= high:
                order[low], order[high] = order[high], order[low]
                low, high = low + 1, high - 1
        first, last = (low if rank > high else first), (high if rank < low else last)
    return int(order[rank])
