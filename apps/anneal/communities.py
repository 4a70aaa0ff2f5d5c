"""The search for a partition of high modularity: a population of annealed Leiden partitions."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from .model import Floats, Model, Spins
from .potts import Labels, Network, contracted, quality, refined, renumber, sweep
from .run import Run
from .sampler import Sampler, Search

STEPS_PER_READ = 500
FIRST_POPULATION = 4
LARGEST_POPULATION = 256
PATIENCE = 6
"""A population is spent once so many children for each member have failed to beat its best."""
MUTATED_SHARE = 0.3
HOTTEST = 0.4
"""In mean edge weights."""
COOLING_SWEEPS = 8
MOST_GREEDY_SWEEPS = 12


@dataclass(frozen=True, eq=False)
class Potts(Model):
    """The energy is minus the modularity, and a state holds the nodes' labels."""

    network: Network
    loops: float
    """The self-loops' share of the weight."""

    @property
    def size(self) -> int:
        return len(self.network.degrees)

    def energies(self, states: Spins) -> Floats:
        qualities = [quality(self.network, row) for row in states.astype(np.int32)]
        return -self.loops - np.array(qualities)


class Partition(NamedTuple):
    quality: float
    labels: Labels


class PottsAnnealer(Sampler):
    """For `minimise` on a `Potts` model. A sweep, in `num_sweeps`, is one new partition."""

    name = "potts"

    def search(self, model: Potts, run: Run) -> Search:
        steps = run.sweeps or (STEPS_PER_READ if run.reads else None)
        while True:
            best = None
            for found in islice(_Breeder(model.network, run).partitions(), steps):
                improved = best is None or found.quality > best.quality
                best = found if improved or best is None else best
                if run.over or -model.loops - best.quality <= run.target:
                    break
                yield found.labels[None] if improved and not run.reads else None  # type: ignore[misc]
            assert best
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
                population.append(self._improved(_singletons(self._network)))
                yield population[-1]
            yield from self._evolve(population)
            size = min(2 * size, LARGEST_POPULATION)

    def _improved(self, labels: Labels) -> Partition:
        """Two rounds of Leiden's algorithm."""
        for _ in range(2):
            labels = self._leiden(self._network, labels)
        return Partition(quality(self._network, labels), labels)

    def _evolve(self, population: list[Partition]) -> Iterator[Partition]:
        failures, record = 0, max(member.quality for member in population)
        while failures < PATIENCE * len(population):
            first, second = (population[i] for i in self._rng.permutation(len(population))[:2])
            mutates = self._rng.random() < MUTATED_SHARE
            child = self._improved(self._annealed(first) if mutates else self._bred(first, second))
            failures = 0 if child.quality > record + 1e-12 else failures + 1
            record = max(record, child.quality)
            _admit(child, population)
            yield child

    def _bred(self, first: Partition, second: Partition) -> Labels:
        """Contract the groups that both parents keep together, and partition those."""
        groups = np.unique(_pairs(first.labels, second.labels), return_inverse=True)[1]
        groups = groups.astype(np.int32)
        small = _contract(self._network, groups)
        return self._leiden(small, self._leiden(small, _singletons(small)))[groups]

    def _annealed(self, parent: Partition) -> Labels:
        labels, order = parent.labels.copy(), self._order(self._network)
        hottest = HOTTEST * self._edge_weight * self._rng.random()
        for temperature in np.linspace(hottest, 0, COOLING_SWEEPS, endpoint=False):
            if not self._run.over:
                active = np.ones(len(labels), bool)
                sweep(self._network, labels, order, active, temperature, self._run.seed())
        return labels

    def _leiden(self, network: Network, labels: Labels) -> Labels:
        """Move nodes, then groups of them, then groups of groups, and so on."""
        labels = labels.copy()
        levels = []
        while True:
            order = self._order(network)
            settle(network, labels, order, self._run)
            if renumber(labels) == len(labels) or self._run.over:
                break
            groups = refined(network, labels, order)
            if renumber(groups) == len(groups):
                break
            network = _contract(network, groups)
            labels, finer = np.empty(len(network.degrees), np.int32), labels
            labels[groups] = finer
            levels.append(groups)
        for groups in reversed(levels):
            labels = labels[groups]
        return labels

    def _order(self, network: Network) -> Labels:
        return self._rng.permutation(_singletons(network))


def settle(network: Network, labels: Labels, order: Labels, run: Run | None = None) -> None:
    """Move single nodes, in place, while that gains."""
    active = np.ones(len(labels), bool)
    for _ in range(MOST_GREEDY_SWEEPS):
        if not sweep(network, labels, order, active, 0.0, 1) or (run and run.over):
            return


def _singletons(network: Network) -> Labels:
    return np.arange(len(network.degrees), dtype=np.int32)


def _contract(network: Network, groups: Labels) -> Network:
    by_group = np.argsort(groups).astype(np.int32)
    return contracted(network, groups, int(groups[by_group[-1]]) + 1, by_group)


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
