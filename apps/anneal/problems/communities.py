"""The search for a partition of high modularity: a population of annealed Leiden partitions."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core import xorshift
from ..core.model import Floats, Model
from ..core.run import Run
from ..core.sampler import Sampler, Search
from .leiden import contract, leiden, singletons, visiting_order
from .potts import Labels, Network, quality, sweep

STEPS_PER_READ = 1000
RESOLUTION_SPREAD = 0.15
SMALL_GAIN = 1e-4
FIRST_POPULATION = 4
LARGEST_POPULATION = 64
PATIENCE = 10
"""A population is spent once so many children for each member have failed to beat its best."""
BRED_SHARE = 0.3
ANNEALED_SHARE = 0.15
"""Of the children. The others come from dissolving communities."""
HOTTEST = 0.4
"""In mean edge weights."""
COOLING_SWEEPS = 8


@dataclass(frozen=True, eq=False)
class Potts(Model):
    """The energy is minus the modularity, and a state holds the nodes' labels."""

    network: Network
    loops: float
    """The self-loops' share of the weight."""

    @property
    def size(self) -> int:
        return len(self.network.degrees)

    def energies(self, states: NDArray[np.integer[Any]]) -> Floats:
        qualities = [quality(self.network, row) for row in states.astype(np.int32)]
        return np.array([-self.loops - each for each in qualities])


class Partition(NamedTuple):
    quality: float
    labels: Labels


class PottsAnnealer(Sampler):
    """For `minimise` on a `Potts` model. A sweep, in `num_sweeps`, is one round of Leiden."""

    name = "potts"

    def search(self, model: Potts, run: Run) -> Search:
        steps = run.sweeps or (STEPS_PER_READ if run.reads else None)
        while True:
            best = Partition(-math.inf, singletons(model.network))
            for found in islice(_Breeder(model.network, run).partitions(), steps):
                improved = found.quality > best.quality
                best = found if improved else best
                if run.over or -model.loops - best.quality <= run.target:
                    break
                yield found.labels[None] if improved and not run.reads else None  # type: ignore[misc]
            yield best.labels[None]  # type: ignore[misc]


class _Breeder:
    def __init__(self, network: Network, run: Run) -> None:
        self._network = network
        self._run = run
        self._rng = run.rng
        self._edge_weight = network.weights.sum() / max(len(network.weights), 1)

    def partitions(self) -> Iterator[Partition]:
        """Without end. Each population is twice the last, so any length of time is used well."""
        size = FIRST_POPULATION
        while True:
            population = []
            for _ in range(size):
                population.append((yield from self._improved(singletons(self._network))))
            yield from self._evolve(population)
            size = min(2 * size, LARGEST_POPULATION)

    def _improved(self, labels: Labels) -> Generator[Partition, None, Partition]:
        """Rounds of Leiden's algorithm while they pay. For variety the first is off resolution."""
        factor = math.exp(RESOLUTION_SPREAD * self._rng.normal())
        network = self._network._replace(resolution=factor * self._network.resolution)
        before = -math.inf
        while True:
            labels = leiden(network, labels, self._run)
            found = Partition(quality(self._network, labels), labels)
            yield found
            if found.quality < before + SMALL_GAIN and network is self._network:
                return found
            network, before = self._network, found.quality

    def _evolve(self, population: list[Partition]) -> Iterator[Partition]:
        failures, record = 0, max(member.quality for member in population)
        while failures < PATIENCE * len(population):
            child = yield from self._improved(self._varied(population))
            failures = 0 if child.quality > record + 1e-12 else failures + 1
            record = max(record, child.quality)
            _admit(child, population)

    def _varied(self, population: list[Partition]) -> Labels:
        first, second = (population[i].labels for i in self._rng.permutation(len(population))[:2])
        draw = self._rng.random()
        if draw < BRED_SHARE:
            return self._bred(first, second)
        if draw < BRED_SHARE + ANNEALED_SHARE:
            return self._annealed(first)
        return self._dissolved(first)

    def _bred(self, first: Labels, second: Labels) -> Labels:
        """Contract the groups that both parents keep together, and partition those."""
        groups = _numbered(_pairs(first, second))
        small = contract(self._network, groups)
        return leiden(small, leiden(small, singletons(small), self._run), self._run)[groups]

    def _annealed(self, parent: Labels) -> Labels:
        labels, order = parent.copy(), visiting_order(self._network, self._rng)
        hottest = HOTTEST * self._edge_weight * self._rng.random()
        for temperature in np.linspace(hottest, 0, COOLING_SWEEPS, endpoint=False):
            if not self._run.over:
                active = np.ones(len(labels), bool)
                sweep(self._network, labels, order, active, temperature, xorshift.seed(self._rng))
        return labels

    def _dissolved(self, parent: Labels) -> Labels:
        """Break up the communities at the ends of an edge, one between two if that is found."""
        starts, neighbours = self._network.starts, self._network.neighbours
        if len(neighbours) == 0:
            return parent
        edges = self._rng.integers(len(neighbours), size=32)
        ends = parent[np.stack([np.searchsorted(starts, edges, "right") - 1, neighbours[edges]])]
        one, other = ends[:, np.argmax(ends[0] != ends[1])]
        loose = (parent == one) | (parent == other)
        return _numbered(np.where(loose, -1 - singletons(self._network), parent))


def _numbered(keys: Labels) -> Labels:
    return np.unique(keys, return_inverse=True)[1].astype(np.int32)


def _pairs(first: Labels, second: Labels) -> Labels:
    return first * np.int64(len(first)) + second


def _admit(child: Partition, population: list[Partition]) -> None:
    """It takes the place of the most similar member that is no better, which keeps variety."""
    rivals = [i for i, member in enumerate(population) if member.quality <= child.quality + 1e-12]
    if rivals:
        nearest = min(rivals, key=lambda i: _distance(child.labels, population[i].labels))
        population[nearest] = child


def _distance(first: Labels, second: Labels) -> float:
    """How many pairs of nodes are together in one partition only, times two."""
    common = np.unique(_pairs(first, second), return_counts=True)[1]
    sizes = np.concatenate([np.bincount(first), np.bincount(second)])
    return float(sizes @ sizes - 2 * common @ common)
