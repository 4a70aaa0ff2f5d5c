"""The states that can be pieced together from a few good ones, as a smaller model."""

from collections.abc import Generator

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ..chains.choice import chains_for
from ..chains.cooling import anneal, ranked_states
from ..chains.temperatures import Temperatures
from ..core.model import Ising, Spins
from ..core.run import Run
from .reduction import Reduction

PARENTS = 8
FEWEST_SWEEPS = 300
"""After a shorter anneal, recombining would take longer than annealing again."""
MOST_SWEEPS = 1000
"""For the model of the blocks."""
MOST_DEGREE = 16
"""With more neighbours than this, the spins on which parents differ form one block."""


class Breeder:
    """Recombines the states of each round, and then the result with those of earlier rounds."""

    def __init__(self, model: Ising, run: Run) -> None:
        self._model, self._run = model, run
        self._elite = np.empty((0, model.size), np.int8)
        self._applies = not model.is_dense and model.couplings.nnz <= MOST_DEGREE * model.size

    def best_child(self, ranked: Spins, sweeps: int) -> Generator[None, None, Spins]:
        """A state that is no worse than the first of these, which took so many sweeps."""
        if not self._applies or sweeps < FEWEST_SWEEPS:
            return ranked[0]  # type: ignore[no-any-return]
        effort, families = min(sweeps // 10, MOST_SWEEPS), -(-len(ranked) // PARENTS)
        children = []
        for family in range(families):
            children.append((yield from self._child_of(ranked[family::families], effort)))
        parents = np.concatenate([children, self._elite])
        parents = parents[np.argsort(self._model.energies(parents), kind="stable")]
        child = yield from self._child_of(parents, effort)
        self._elite = np.concatenate([[child], parents[1 : PARENTS // 2]])
        return child

    def _child_of(self, parents: Spins, sweeps: int) -> Generator[None, None, Spins]:
        first: Spins = parents[0]
        if len(parents) == 1 or self._run.over:
            return first
        blocks = Blocks(self._model, parents)
        if 3 * blocks.model.size > 2 * self._model.size:
            return first
        reduction = Reduction(blocks.model)
        while reduction.shrink():
            yield
        core = np.empty(0, np.int8)
        if reduction.model.size:
            chains = chains_for(reduction.model, 2 * PARENTS, self._run.rng)
            ends = Temperatures.suited_to(chains)
            yield from anneal(chains, ends.hot, ends.cold, self._run.stages(sweeps, chains.work))
            core = ranked_states(chains)[0]
        child = blocks.extend(reduction.extend(core))
        new, old = self._model.energies(np.array([child, first]))
        return child if new <= old else first


class Blocks:
    """Connected spins that all parents flip together become one spin of `model`.

    Every parent is a state of it, and the first has all its spins up.
    """

    def __init__(self, whole: Ising, parents: Spins) -> None:
        self._first = parents[0]
        patterns = (1 << np.arange(len(parents))) @ (parents != self._first)
        edges = whole.couplings.tocoo()
        inside = patterns[edges.row] == patterns[edges.col]
        ends = edges.row[inside], edges.col[inside]
        links = sparse.csr_array((np.ones(len(ends[0])), ends), shape=edges.shape)
        count, self._blocks = connected_components(links, directed=False)
        weights = edges.data * self._first[edges.row] * self._first[edges.col]
        ends = self._blocks[edges.row[~inside]], self._blocks[edges.col[~inside]]
        couplings = sparse.csr_array((weights[~inside], ends), shape=(count, count))
        couplings.eliminate_zeros()
        fields = np.bincount(self._blocks, whole.fields * self._first, count).astype(np.float64)
        self.model = Ising(fields, couplings, whole.offset + weights[inside].sum() / 2)

    def extend(self, state: Spins) -> Spins:
        whole: Spins = self._first * state[self._blocks]
        return whole
