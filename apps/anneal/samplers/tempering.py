"""Parallel tempering, to minimise or to sample at a temperature."""

import math
from typing import Any

import numpy as np

from pebblpy import InputError

from ..chains.choice import chains_for
from ..chains.ladder import FIRST_TUNING, Ladders, temper
from ..chains.metropolis import Chains
from ..chains.temperatures import Temperatures
from ..core.model import Model
from ..core.run import Run
from ..core.sampler import Search
from ..core.walks import Walk, WalkingSampler

CHAINS = 16
WIDEST_RATIO = 12
"""Rungs colder than this would only hold states that a descent finds too."""
BURN_IN_ROUNDS = 8 * FIRST_TUNING
SWEEPS_BETWEEN_SAMPLES = 100


class TemperingSampler(WalkingSampler):
    """Chains on a ladder of temperatures swap with their neighbours. The ladder tunes itself.

    Given a `temperature`, the reads are not minima but Boltzmann samples, `num_sweeps` apart.
    """

    name = "pt"
    takes_polynomials = True

    def __init__(self, temperature: float | None = None) -> None:
        if temperature is not None and not 0 < temperature < math.inf:
            raise InputError(f"temperature must be a number above 0, not {temperature}")
        self.temperature = temperature

    def chains(self, model: Any, rng: np.random.Generator) -> tuple[Chains, Temperatures]:
        chains = chains_for(model, CHAINS, rng)
        return chains, Temperatures.suited_to(chains)

    def walk(self, model: Model, rng: np.random.Generator) -> Walk:
        chains, ends = self.chains(model, rng)
        ends = Temperatures(ends.hot, max(ends.cold, ends.hot / WIDEST_RATIO))
        lowest = math.inf
        for sweeps, energies in temper(chains, Ladders(ends, chains.count, rng)):
            best = energies.argmin()
            yield sweeps, chains.states()[best] if energies[best] < lowest else None
            lowest = min(lowest, energies[best])

    def search(self, model: Model, run: Run) -> Search:
        return self._equilibrium(model, run) if self.temperature else super().search(model, run)

    def _equilibrium(self, model: Model, run: Run) -> Search:
        assert self.temperature
        chains, ends = self.chains(model, run.rng)
        ends = Temperatures(2 * max(ends.hot, self.temperature), self.temperature)
        ladders = Ladders(ends, chains.count, run.rng)
        waited = 0
        for rounds, (sweeps, _) in enumerate(temper(chains, ladders)):
            waited += sweeps * (rounds >= BURN_IN_ROUNDS)
            if waited >= (run.sweeps or SWEEPS_BETWEEN_SAMPLES) or run.over:
                waited = 0
                yield chains.states()[ladders.holders[:1, 0]]
            else:
                yield None
