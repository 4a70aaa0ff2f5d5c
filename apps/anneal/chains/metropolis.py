"""What annealing and tempering drive: replicas that make Metropolis sweeps."""

from typing import Protocol

import numpy as np

from ..core.model import Floats, Spins

THRESHOLDS = 4096
"""A flip is taken if it costs less than the temperature times one of these, picked at random."""
LAZY_SHARE = 1 / 64
"""Some never let a spin flip, or one that costs nothing would alternate for ever."""


class Chains(Protocol):
    count: int
    work: float
    """About the nanoseconds of one sweep of all the chains."""

    def randomise(self) -> None: ...

    def sweep(self, temperatures: Floats) -> None:
        """One sweep for each row, which has a temperature for each chain. At 0 it only descends."""

    def energies(self) -> Floats:
        """Good for comparing the chains: they may be rounded, and lack the offset."""

    def states(self) -> Spins: ...

    def gaps(self) -> Floats:
        """The cost of flipping each variable of the first chain."""


def thresholds(rng: np.random.Generator) -> np.ndarray[tuple[int], np.dtype[np.float32]]:
    """Evenly spaced quantiles of the exponential distribution, in a random order."""
    active = round(THRESHOLDS * (1 - LAZY_SHARE))
    table = np.full(THRESHOLDS, -np.inf, np.float32)
    table[:active] = -np.log((np.arange(active) + 0.5) / active)
    return rng.permutation(table)
