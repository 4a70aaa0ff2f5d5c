"""The range in which a model freezes, read off the costs of leaving a local minimum."""

from dataclasses import dataclass

import numpy as np

from pebblpy import InputError

from .metropolis import Chains
from .model import Floats

QUENCH_SWEEPS = 6
HOT_PER_MEAN_GAP = 0.3
COLD_FLIP_RATE = 0.002
LEAST_RATIO = 4
"""Hot is at least so many times cold."""


@dataclass(frozen=True)
class Temperatures:
    hot: float
    cold: float

    def __post_init__(self) -> None:
        if not 0 < self.cold <= self.hot < np.inf:
            raise InputError(f"temperatures must be (hot, cold) and above 0, not {self}")

    @classmethod
    def suited_to(cls, chains: Chains) -> "Temperatures":
        chains.randomise()
        chains.sweep(np.zeros((QUENCH_SWEEPS, chains.count)))
        gaps = np.abs(chains.gaps())
        gaps = gaps[gaps > 1e-12 * gaps.max()]
        if not len(gaps):
            return cls(1.0, 1.0)
        hot = HOT_PER_MEAN_GAP * gaps.mean()
        return cls(hot, min(_temperature_for(COLD_FLIP_RATE, gaps), hot / LEAST_RATIO))

    def scaled(self, factor: float) -> "Temperatures":
        return Temperatures(self.hot * factor, self.cold * factor)

    def schedule(self, shares: Floats) -> Floats:
        """Geometric cooling, with brief ends beyond the range in case that is too narrow."""
        corners = np.log([2 * self.hot, self.hot, self.cold, self.cold / 4])
        return np.exp(np.interp(shares, [0, 0.02, 0.95, 1], corners)) * (shares < 1)


def _temperature_for(flip_rate: float, gaps: Floats) -> float:
    typical = np.sort(gaps)[:: len(gaps) // 500 + 1]
    candidates = np.geomspace(typical[0] / -np.log(flip_rate), typical[-1], 32)
    rates = np.exp(-typical / candidates[:, None]).mean(axis=1)
    return float(np.interp(np.log(flip_rate), np.log(rates), candidates))
