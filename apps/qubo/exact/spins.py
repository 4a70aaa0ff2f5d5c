"""The form that QUBO and max-cut share, and the one thing done to it: merging spins.

A *literal* is ``2 * spin`` for a spin, and ``2 * spin + 1`` for its negative.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from ...anneal.core.model import Ising, Spins

Integers = NDArray[np.int64]
Literals = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class SpinGraph:
    """The cost ``constant + s·couplings·s / 2`` in whole numbers, which is the same for -s."""

    couplings: sparse.csr_array
    """Symmetric and sorted, with no zeros and an empty diagonal."""
    constant: int = 0

    @classmethod
    def from_edges(
        cls, size: int, first: ArrayLike, second: ArrayLike, weights: Integers, constant: int = 0
    ) -> "SpinGraph":
        half = sparse.csr_array((weights, (first, second)), shape=(size, size))
        return cls(half + half.T, constant)

    @property
    def size(self) -> int:
        return int(self.couplings.shape[0])

    @cached_property
    def arcs(self) -> tuple[Integers, Integers, Integers]:
        """The tails, heads and weights of all edges, in both directions."""
        tails = np.repeat(np.arange(self.size), np.diff(self.couplings.indptr))
        return tails, self.couplings.indices.astype(np.int64), self.couplings.data

    @cached_property
    def starts(self) -> Integers:
        """Where each spin's arcs begin."""
        return np.asarray(self.couplings.indptr, np.int64)

    @cached_property
    def targets(self) -> Integers:
        """For each arc, the literal that it wants to equal its tail."""
        _, heads, weights = self.arcs
        return 2 * heads + (weights > 0)

    @cached_property
    def twins(self) -> Integers:
        """For each arc, the one in the other direction."""
        return np.argsort(self.couplings.indices, kind="stable")

    @cached_property
    def ising(self) -> Ising:
        return Ising(np.zeros(self.size), self.couplings.astype(np.float64))

    @cached_property
    def strengths(self) -> Integers:
        """For each spin, the sum of the sizes of its couplings."""
        return np.diff(np.append(0, np.abs(self.couplings.data).cumsum())[self.starts])

    @cached_property
    def hub(self) -> int:
        """The spin that others are fixed against. In a QUBO it is mostly the one for the fields."""
        return int(self.strengths.argmax())

    @cached_property
    def floor(self) -> int:
        """The cost if every edge could have its way."""
        return self.constant - int(self.strengths.sum()) // 2

    def costs(self, states: Spins) -> Integers:
        doubled: Integers = ((self.couplings @ states.T).T * states).sum(axis=1)
        return self.constant + doubled // 2

    @cached_property
    def step(self) -> int:
        """Any two costs differ by a multiple of this."""
        edges, spins = self.couplings.data, self.strengths
        return math.gcd(4 * int(np.gcd.reduce(edges)), 2 * int(np.gcd.reduce(spins))) or 1

    def round_up(self, bound: int) -> int:
        """The least cost, from the bound up, that is a whole number of steps from the others."""
        return bound + (self._one_cost - bound) % self.step

    @cached_property
    def _one_cost(self) -> int:
        return self.constant + int(self.couplings.data.sum()) // 2

    def fingerprint(self) -> tuple[Any, ...]:
        return self.size, *self.arcs, self.constant

    def induced(self, spins: Integers) -> "SpinGraph":
        return SpinGraph(self.couplings[spins][:, spins].sorted_indices())

    def merged(self, into: Literals) -> "SpinGraph":
        """The smaller graph in which spin i is the literal ``into[i]``."""
        tails, heads, weights = self.arcs
        size = int(into.max()) // 2 + 1
        first, second = into[tails], into[heads]
        weights = weights * signs(first ^ second)
        first, second = first >> 1, second >> 1
        constant, once = self.constant + int(weights[first == second].sum()) // 2, first < second
        return self.from_edges(size, first[once], second[once], weights[once], constant)


@dataclass(frozen=True, eq=False)
class SpinTerms:
    """A `SpinGraph` as a list of edges, whose weights may be integers of any length."""

    size: int
    first: NDArray[Any]
    second: NDArray[Any]
    weights: NDArray[Any]
    constant: int

    def graph(self) -> SpinGraph:
        return SpinGraph.from_edges(self.size, self.first, self.second, self.weights, self.constant)

    def merged(self, into: Literals) -> "SpinTerms":
        """As `SpinGraph.merged`, with parallel edges added up."""
        size, first, second = int(into.max()) // 2 + 1, into[self.first], into[self.second]
        weights = self.weights * signs(first ^ second)
        low, high = np.sort([first >> 1, second >> 1], axis=0).astype(np.int64)
        apart = low != high
        pairs, places = np.unique((low * size + high)[apart], return_inverse=True)
        sums = np.zeros(len(pairs), weights.dtype)
        np.add.at(sums, places, weights[apart])
        constant = self.constant + int(weights[~apart].sum())
        return SpinTerms(size, pairs // size, pairs % size, sums, constant)


def signs(literals: NDArray[np.integer | np.bool_]) -> Spins:
    return (1 - 2 * (literals & 1)).astype(np.int8)


def renamed(literals: NDArray[np.integer], into: Literals) -> Literals:
    """The same literals after a merge."""
    return np.asarray(into[literals >> 1] ^ (literals & 1), np.int32)


def merger(size: int, first: ArrayLike, second: ArrayLike) -> Literals | None:
    """The merge that makes these pairs of literals equal. None if they contradict each other."""
    pairs = np.array(np.broadcast_arrays(first, second)).reshape(2, -1)
    pairs = np.hstack([pairs, pairs ^ 1])
    links = sparse.csr_array((np.ones(pairs.shape[1]), tuple(pairs)), shape=(2 * size, 2 * size))
    own, opposite = connected_components(links, directed=False)[1].reshape(size, 2).T
    if (own == opposite).any():
        return None
    groups = np.unique(np.minimum(own, opposite), return_inverse=True)[1]
    into: Literals = (2 * groups + (own > opposite)).astype(np.int32)
    return into
