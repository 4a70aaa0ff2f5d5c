"""Simulated annealing."""

import math
from collections.abc import Generator, Iterable
from typing import Any

import numpy as np

from ..chains.lanes import Lanes, lanes_work
from ..chains.metropolis import Chains
from ..chains.rows import RowChains, row_work
from ..chains.temperatures import Temperatures, schedule
from ..core.descent import descended
from ..core.model import Floats, Ising, Model, Spins
from ..core.run import Run
from ..core.sampler import Sampler, Search
from ..core.vectors import LANES

DEFAULT_SWEEPS = 1000
STEPS_PER_STAGE = 128
MOST_SWEEPS_PER_VARIABLE = 200
"""Given more time than this, another read is of more use than a longer one."""


class AnnealingSampler(Sampler):
    """Metropolis sweeps from hot to cold. By default the model sets the two temperatures."""

    name = "sa"
    takes_polynomials = True

    def __init__(self, temperatures: tuple[float, float] | None = None) -> None:
        self.temperatures = Temperatures(*temperatures) if temperatures else None

    def search(self, model: Model, run: Run) -> Search:
        chains = chains_for(model, min(run.reads or 8, LANES), run.rng)
        temperatures = self.temperatures or Temperatures.suited_to(chains)
        reads_left = run.reads or math.inf
        while True:
            if run.sweeps or not run.timed:
                stages = run.stages(run.sweeps or DEFAULT_SWEEPS, chains.work)
            else:
                by_time = run.seconds_left / longest_seconds(model, chains)
                batches = max(math.ceil(reads_left / chains.count if run.reads else by_time), 1)
                stages = run.timed_stages(run.seconds_left / batches, chains.work)
            yield from anneal(chains, temperatures.hot, temperatures.cold, stages)
            reads = chains.states()[: int(reads_left)] if run.reads else ranked_states(chains)[:1]
            yield descended(model, reads)
            reads_left -= chains.count


def chains_for(model: Model, count: int, rng: np.random.Generator) -> Chains:
    """The fastest way to run so many chains, which may be to run more."""
    if not isinstance(model, Ising):
        from ..chains.term_chains import TermChains

        return TermChains(model, count, rng)  # type: ignore[arg-type]
    if count <= LANES and lanes_work(model) < count * row_work(model):
        return Lanes(model, rng)
    return RowChains(model, count, rng)


def longest_seconds(model: Model, chains: Chains) -> float:
    return MOST_SWEEPS_PER_VARIABLE * model.size * chains.work * 1e-9


def anneal(
    chains: Chains, hot: Any, cold: Any, stages: Iterable[Floats]
) -> Generator[None, None, int]:
    """Cool from random states, and return the number of sweeps.

    A temperature is one number, or one for each chain.
    """
    chains.randomise()
    sweeps = 0
    for shares in stages:
        # Sweeps share a temperature in small groups, since a power costs as much as a few flips.
        group = len(shares) // STEPS_PER_STAGE + 1
        steps = schedule(shares[::-group][::-1], hot, cold) * np.ones(chains.count)
        chains.sweep(steps.repeat(group, axis=0)[-len(shares) :])
        sweeps += len(shares)
        yield
    return sweeps


def ranked_states(chains: Chains) -> Spins:
    return chains.states()[np.argsort(chains.energies(), kind="stable")]
