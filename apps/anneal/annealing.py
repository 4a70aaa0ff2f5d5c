"""Simulated annealing."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from .descent import descended
from .lanes import Lanes, lanes_work
from .metropolis import Chains
from .model import Floats, Ising, Model
from .rows import RowChains, row_work
from .run import Run
from .sampler import Sampler, Search
from .temperatures import Temperatures
from .vectors import LANES

DEFAULT_SWEEPS = 1000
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
                batches = math.ceil(reads_left / chains.count) if run.reads else 1
                longest = MOST_SWEEPS_PER_VARIABLE * model.size * chains.work * 1e-9
                batches = max(batches, math.ceil(run.seconds_left / longest) * (not run.reads))
                stages = run.timed_stages(run.seconds_left / batches, chains.work)
            yield from anneal(chains, temperatures, stages)
            wanted = (
                slice(min(reads_left, chains.count)) if run.reads else [chains.energies().argmin()]
            )
            yield descended(model, chains.states()[wanted])
            reads_left -= chains.count


def chains_for(model: Model, count: int, rng: np.random.Generator) -> Chains:
    """The fastest way to run so many chains, which may be to run more."""
    if not isinstance(model, Ising):
        from .term_chains import TermChains

        return TermChains(model, count, rng)  # type: ignore[arg-type]
    if count <= LANES and lanes_work(model) < count * row_work(model):
        return Lanes(model, rng)
    return RowChains(model, count, rng)


def anneal(chains: Chains, temperatures: Temperatures, stages: Iterable[Floats]) -> Iterator[None]:
    chains.randomise()
    for shares in stages:
        chains.sweep(temperatures.schedule(shares)[:, None].repeat(chains.count, axis=1))
        yield
