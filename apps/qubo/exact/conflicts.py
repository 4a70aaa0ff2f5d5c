"""The graph of an independent set problem, whose variables merge as spins do."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from ...anneal.core.model import Spins
from .spins import Integers, Literals, SpinGraph, signs

TRUE, FALSE = 0, 1
"""The literals of vertex 0, which stands alone and is always in the set."""


@dataclass(frozen=True, eq=False)
class ConflictGraph:
    """A set costs the constant less its weight. A state is +1 for the vertices in the set."""

    edges: sparse.csr_array
    weights: Integers
    constant: int = 0

    @classmethod
    def from_arcs(
        cls, tails: Integers, heads: Integers, weights: Integers, constant: int = 0
    ) -> "ConflictGraph":
        shape = len(weights), len(weights)
        edges = sparse.csr_array((np.ones(len(tails), bool), (tails, heads)), shape=shape)
        return cls(edges, weights, constant)

    @property
    def size(self) -> int:
        return len(self.weights)

    @cached_property
    def degrees(self) -> Integers:
        return np.asarray(np.diff(self.edges.indptr), np.int64)

    @cached_property
    def arcs(self) -> tuple[Integers, Integers]:
        return np.repeat(np.arange(self.size), self.degrees), self.edges.indices.astype(np.int64)

    @property
    def floor(self) -> int:
        return self.constant - int(self.weights.clip(0).sum())

    def costs(self, states: Spins) -> Integers:
        return self.constant - (states > 0) @ self.weights

    def fingerprint(self) -> tuple[Any, ...]:
        return *self.arcs, self.weights

    def graph(self) -> "ConflictGraph":
        """It serves as its own list of terms, since its weights may be of any length."""
        return self

    def induced(self, vertices: Integers) -> "ConflictGraph":
        return ConflictGraph(self.edges[vertices][:, vertices], self.weights[vertices])

    def merged(self, into: Literals) -> "ConflictGraph":
        """The merge must itself satisfy each edge that loses an end, or has one negated."""
        weights = np.zeros(int(into.max()) // 2 + 1, self.weights.dtype)
        np.add.at(weights, into >> 1, self.weights * signs(into))
        constant = self.constant - int(self.weights[into & 1 == 1].sum()) - int(weights[0])
        weights[0] = 0
        tails, heads = (into[ends] for ends in self.arcs)
        kept = (tails | heads) & 1 == 0
        return self.from_arcs(tails[kept] >> 1, heads[kept] >> 1, weights, constant)

    def fixing(self, chosen: Integers, dropped: Integers) -> Literals:
        """The merge that puts some vertices in the set, and others and their neighbours out."""
        free = np.ones(self.size, bool)
        taken = np.zeros(self.size, bool)
        taken[chosen] = taken[0] = True
        free[taken] = free[dropped] = free[self.edges @ taken] = False
        return np.where(free, 2 * free.cumsum(), np.where(taken, TRUE, FALSE)).astype(np.int32)

    def penalised(self) -> SpinGraph:
        """Four times the cost, with a penalty on each edge. Its roof dual is the LP relaxation.

        The weights must be positive, and small enough that the penalties' sum does not overflow.
        """
        tails, heads = (ends[np.less(*self.arcs)] for ends in self.arcs)
        lighter = np.minimum(self.weights[tails], self.weights[heads])
        penalties = lighter + 1  # a conflict never ties
        fields = -2 * self.weights
        np.add.at(fields, tails, penalties)
        np.add.at(fields, heads, penalties)
        constant = int(penalties.sum() - 2 * self.weights.sum())
        vertices = np.arange(self.size)
        first, second = np.append(tails, vertices), np.append(heads, 0 * vertices)
        return SpinGraph.from_edges(
            self.size, first, second, np.append(penalties, fields), constant
        )
