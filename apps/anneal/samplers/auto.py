"""The sampler that needs only a model and a time limit."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..chains.choice import chains_for
from ..chains.cooling import anneal, longest_seconds, ranked_states
from ..chains.lanes import lanes_work
from ..chains.metropolis import Chains
from ..chains.rows import row_work
from ..chains.temperatures import Tuner
from ..core.descent import descended
from ..core.model import Ising, Model
from ..core.run import Run
from ..core.sampler import Sampler, Search
from ..core.vectors import LANES
from .penalties import softened
from .recombination import Breeder
from .reduction import Reduction

GROWTH = 3
"""Each round is so many times longer than the last."""
SHORTEST_ROUND = 3e-4
FEWEST_SWEEPS = 10
SWEEPS_PER_SPIN = 3
"""Time for more sweeps than this is better spent on more chains."""
LANES_PREMIUM = 2.5
"""All the lanes are worth chains so many times shorter."""
MOST_ROW_CHAINS = 12
LATTICE_DEGREE = 6
CHEAP_TO_REPORT = 100_000
"""So many couplings take no time to evaluate, so a small model reports several states."""


class AutoSampler(Sampler):
    """Reduces the model exactly, anneals it in ever longer rounds, and recombines the results.

    The time left sets the number of chains and their layout. Each round tunes the temperatures.
    """

    name = "auto"
    takes_polynomials = True

    def search(self, model: Model, run: Run) -> Search:
        if not isinstance(model, Ising):
            yield from _search_polynomial(model, run)
            return
        reduction = Reduction(softened(model))
        while not run.over and reduction.shrink():
            yield None
        if reduction.model.size == 0:  # it is solved exactly, and more time cannot help
            yield np.tile(reduction.extend(np.empty(0, np.int8)), (run.reads or 1, 1))
            return
        for batch in _search_ising(reduction.model, run):
            yield None if batch is None else np.array([reduction.extend(each) for each in batch])


def _search_polynomial(model: Any, run: Run) -> Search:
    from ..batches.bit_sliced import is_three_regular
    from .quasi_greedy import QuasiGreedySampler

    if is_three_regular(model):
        yield from QuasiGreedySampler().search(model, run)
        return
    chains = chains_for(model, 4, run.rng)
    tuner = Tuner(chains, run.rng)
    for stages in run.schedules(chains.count, chains.work, _growing_lengths(model, chains, run)):
        yield from anneal(chains, *tuner.propose(), stages)
        tuner.learn(chains.energies())
        yield ranked_states(chains)


def _search_ising(model: Ising, run: Run) -> Search:
    chains = chains_for(model, _chains_wanted(model, run), run.rng)
    tuner, breeder = Tuner(chains, run.rng), Breeder(model, run)
    reported = chains.count if run.reads else 1 + CHEAP_TO_REPORT // (model.couplings.nnz + 1)
    for stages in run.schedules(chains.count, chains.work, _growing_lengths(model, chains, run)):
        sweeps = yield from anneal(chains, *tuner.propose(), stages)
        tuner.learn(chains.energies())
        ranked = ranked_states(chains)
        ranked[0] = yield from breeder.best_child(ranked, sweeps)
        yield descended(model, ranked[:reported])


def _chains_wanted(model: Ising, run: Run) -> int:
    if not run.goes_by_time:
        return 4 if model.is_dense else 8
    sweeps = run.seconds_left * 1e9 / row_work(model)
    wanted = sweeps / (SWEEPS_PER_SPIN * model.size)
    if model.couplings.nnz <= LATTICE_DEGREE * model.size:  # there, recombining many pays most
        wanted = max(wanted, sweeps / 1000)
    if lanes_work(model) < LANES_PREMIUM * min(wanted, LANES / LANES_PREMIUM) * row_work(model):
        return LANES
    return int(np.clip(wanted, 1, MOST_ROW_CHAINS))


def _growing_lengths(model: Model, chains: Chains, run: Run) -> Iterator[float]:
    """The seconds of each round. The last and longest ends at the time limit."""
    shortest = max(SHORTEST_ROUND, FEWEST_SWEEPS * chains.work * 1e-9)
    longest = max(longest_seconds(model, chains), 10 * SHORTEST_ROUND)
    while (left := run.seconds_left - 1.5 * run.aftermath) >= run.aftermath:
        yield _next_length(left, shortest, longest)
        shortest = min(shortest * GROWTH, longest)


def _next_length(left: float, shortest: float, longest: float) -> float:
    """The first of the growing lengths, each at least `shortest`, that add up to what is left."""
    if left > 2 * longest:
        return shortest
    later_rounds = math.floor(math.log(max(left / shortest, 1) * (GROWTH - 1) + 1, GROWTH)) - 1
    return left * (GROWTH - 1) / (math.pow(GROWTH, max(later_rounds, 0) + 1) - 1)
