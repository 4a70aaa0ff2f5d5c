"""Simulated annealing."""

import math
from collections.abc import Iterator

from ..chains.choice import chains_for
from ..chains.cooling import anneal, longest_seconds, ranked_states
from ..chains.temperatures import Temperatures
from ..core.descent import descended
from ..core.model import Model
from ..core.run import Run
from ..core.sampler import Sampler, Search
from ..core.vectors import LANES


class AnnealingSampler(Sampler):
    """Metropolis sweeps from hot to cold. By default the model sets the two temperatures."""

    name = "sa"
    takes_polynomials = True

    def __init__(self, temperatures: tuple[float, float] | None = None) -> None:
        self.temperatures = Temperatures(*temperatures) if temperatures else None

    def search(self, model: Model, run: Run) -> Search:
        chains = chains_for(model, min(run.reads or 8, LANES), run.rng)
        temperatures = self.temperatures or Temperatures.suited_to(chains)
        lengths = _equal_lengths(run, longest_seconds(model, chains))
        reads_left = run.reads or 0
        for stages in run.schedules(chains.count, chains.work, lengths):
            yield from anneal(chains, temperatures.hot, temperatures.cold, stages)
            reads = chains.states()[:reads_left] if run.reads else ranked_states(chains)[:1]
            yield descended(model, reads)
            reads_left -= chains.count


def _equal_lengths(run: Run, longest: float) -> Iterator[float]:
    """As few as fill the time left."""
    while True:
        yield run.seconds_left / max(math.ceil(run.seconds_left / longest), 1)
