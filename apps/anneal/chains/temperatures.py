"""The range in which a model freezes, read off the costs of leaving a local minimum."""

from dataclasses import dataclass

import numpy as np

from pebblpy import InputError

from ..core.model import Floats
from ..core.vectors import LANES
from .metropolis import Chains

QUENCH_SWEEPS = 6
HOT_PER_MEAN_GAP = 0.4
COLD_FLIP_RATE = 0.002
LEAST_RATIO = 5
"""Hot is at least so many times cold."""
TRIAL_SPREAD = 0.35
LARGEST_SHIFT = 1.5
"""These two are natural logarithms of a factor."""
LEARNING_RATE = 4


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


class Tuner:
    """Gives each chain its own hot and cold, and moves towards those that end lowest."""

    def __init__(self, chains: Chains, rng: np.random.Generator) -> None:
        self._first_guess = Temperatures.suited_to(chains)
        self._rng = rng
        self._shifts = np.zeros(2)
        self._trials = np.zeros((2, chains.count))

    def propose(self) -> tuple[Floats, Floats]:
        if self._trials.shape[1] > 2:
            self._trials = self._rng.uniform(-TRIAL_SPREAD, TRIAL_SPREAD, self._trials.shape)
        hot, cold = np.exp(self._shifts[:, None] + self._trials)
        hot *= self._first_guess.hot
        return hot, np.minimum(cold * self._first_guess.cold, hot)

    def learn(self, energies: Floats) -> None:
        """Ranks make the step independent of the scale, and ties teach nothing."""
        merits = np.sign(energies - energies[:, None]).mean(axis=1)
        step = LEARNING_RATE * self._trials @ merits / LANES
        self._shifts = np.clip(self._shifts + step, -LARGEST_SHIFT, LARGEST_SHIFT) * 0.95


def _temperature_for(flip_rate: float, gaps: Floats) -> float:
    typical = np.sort(gaps)[:: len(gaps) // 500 + 1]
    candidates = np.geomspace(typical[0] / -np.log(flip_rate), typical[-1], 32)
    rates = np.exp(-typical / candidates[:, None]).mean(axis=1)
    return float(np.interp(np.log(flip_rate), np.log(rates), candidates))
