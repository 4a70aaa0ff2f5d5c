"""The temperatures of parallel tempering: who holds which, and where they stand."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pebblpy.compiled import kernel

from ..core.model import Floats
from .metropolis import Chains
from .temperatures import Temperatures

RUNG_LENGTH = 1.7
"""Rungs with sqrt(Δβ ΔE) = x swap at the rate erfc(x / 2), which is 0.23 here."""
FIRST_TUNING = 16
"""The ladder is tuned after so many rounds, and each time that their number doubles."""
WORK_PER_ROUND = 5e4
"""In nanoseconds. With less, swapping would take longer than sweeping."""


class Ladders:
    """Equal ladders between fixed ends. Where few rungs do, the chains make up several."""

    def __init__(self, ends: Temperatures, chains: int, rng: np.random.Generator) -> None:
        self._rng = rng
        self.rungs = np.geomspace(ends.cold, ends.hot, chains)
        self.holders = np.arange(chains)[None]
        """The chain at each rung of each ladder, coldest first."""
        self.temperatures = self.rungs.copy()
        """Of each chain."""
        self._rounds = self._next_tuning = 0
        self._start_epoch()

    def exchange(self, energies: Floats) -> None:
        """Offer each pair of neighbouring rungs a swap."""
        allowed = self._rng.standard_exponential(self.holders.shape)
        _swap(self.holders, self.rungs, energies, allowed, self._energy_sums)
        self._visits += len(self.holders)
        self._rounds += 1
        if self._rounds == self._next_tuning:
            self._tune()
        self.temperatures[self.holders] = self.rungs

    def _tune(self) -> None:
        """Space the rungs evenly in thermodynamic length, which evens out the swap rates."""
        means = self._energy_sums / self._visits
        lengths = np.sqrt(np.maximum(-np.diff(1 / self.rungs) * np.diff(means), 1e-3))
        along = np.concatenate([[0], lengths.cumsum()])
        chains = self.holders.size
        choices = [count for count in range(2, chains + 1) if chains % count == 0]
        count = min(choices, key=lambda count: abs(along[-1] / (count - 1) - RUNG_LENGTH))
        self.rungs = 1 / np.interp(np.linspace(0, along[-1], count), along, 1 / self.rungs)
        self.holders = self.holders.T.reshape(count, -1).T.copy()
        self._start_epoch()

    def _start_epoch(self) -> None:
        self._next_tuning = max(2 * self._rounds, FIRST_TUNING)
        self._energy_sums = np.zeros(len(self.rungs))
        self._visits = 0


def temper(chains: Chains, ladders: Ladders) -> Iterator[tuple[int, Floats]]:
    """Rounds of sweeps and swaps. Yields the sweeps of each, and the chains' energies."""
    sweeps = int(np.clip(WORK_PER_ROUND / chains.work, 4, 20))
    while True:
        chains.sweep(ladders.temperatures[None].repeat(sweeps, axis=0))
        energies = chains.energies()
        ladders.exchange(energies)
        yield sweeps, energies


@kernel(allocates=False)
def _swap(
    holders: NDArray[np.int64], rungs: Floats, energies: Floats, allowed: Floats, sums: Floats
) -> None:
    for ladder in range(len(holders)):
        for rung in range(len(rungs)):
            sums[rung] += energies[holders[ladder, rung]]
        for rung in range(len(rungs) - 1, 0, -1):
            colder, hotter = holders[ladder, rung - 1], holders[ladder, rung]
            cost = (1 / rungs[rung - 1] - 1 / rungs[rung]) * (energies[hotter] - energies[colder])
            if cost < allowed[ladder, rung]:
                holders[ladder, rung - 1], holders[ladder, rung] = hotter, colder
