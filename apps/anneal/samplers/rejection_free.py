"""Rejection-free tempering, the method of Fujitsu's Digital Annealer."""

from typing import Any

import numpy as np

from pebblpy.compiled import kernel

from ..chains.choice import chains_for
from ..chains.metropolis import THRESHOLDS, Chains
from ..chains.rounding import Integers
from ..chains.rows import RowChains, Rows, add_row
from ..chains.temperatures import Temperatures
from ..core import xorshift
from ..core.model import Floats, Ising, Spins
from .tempering import CHAINS, TemperingSampler

MOST_FLIPS_PER_SWEEP = 32
WEIGHINGS_PER_SWEEP = 100_000
"""Each flip weighs every spin, so a large model's sweep has fewer."""
KEY_STEPS = np.float32(2**16)
LARGEST_COST = np.float32(2**14)


class RejectionFreeSampler(TemperingSampler):
    """Tempering whose every step flips a spin, drawn in proportion to min(1, exp(-ΔE / T))."""

    name = "rf"
    takes_polynomials = False

    def __init__(self) -> None:
        super().__init__()  # its chains linger too briefly in low states to give Boltzmann samples

    def chains(self, model: Ising, rng: np.random.Generator) -> tuple[Chains, Temperatures]:
        chains = RacingChains(model, CHAINS, rng)
        chains.randomise()
        return chains, Temperatures.suited_to(chains_for(model, 1, rng))


class RacingChains(RowChains):
    """The least of ΔE / T plus the log of an exponential is such a draw, with no exp to take."""

    def __init__(self, model: Ising, count: int, rng: np.random.Generator) -> None:
        super().__init__(model, count, rng)
        self._flips = int(np.clip(WEIGHINGS_PER_SWEEP // model.size, 1, MOST_FLIPS_PER_SWEEP))
        self._noise = -rng.gumbel(size=model.size + 4 * THRESHOLDS).astype(np.float32)
        self.work = count * self._flips * (30 + 0.5 * model.size)

    def sweep(self, temperatures: Floats) -> None:
        betas = (2 * self._unit / temperatures.T).astype(np.float32).repeat(self._flips, axis=1)
        _race(self._rows, self._spins, self._fields, betas, self._noise, xorshift.seed(self._rng))


@kernel(allocates=False)
def _race(rows: Rows, spins: Spins, fields: Integers, betas: Any, noise: Any, random: int) -> None:
    for chain in range(len(spins)):
        state, field = spins[chain], fields[chain]
        for beta in betas[chain]:
            random = xorshift.advance(random)
            spin = _winner(state, field, beta, noise[xorshift.below(random, 4 * THRESHOLDS) :])
            state[spin] = -state[spin]
            add_row(rows, spin, 2 * state[spin], field)


@kernel(allocates=False, fastmath=True)
def _winner(state: Spins, field: Integers, beta: Any, noise: Any) -> int:
    """The key and the spin share a word, since a plain minimum vectorises and argmin does not."""
    least = 2**62
    for spin in range(len(state)):
        cost = np.float32(state[spin]) * np.float32(field[spin]) * -beta
        key = np.int32((min(max(cost, np.float32(0)), LARGEST_COST) + noise[spin]) * KEY_STEPS)
        least = min(least, (int(key) << 31) | spin)
    return least & (2**31 - 1)
