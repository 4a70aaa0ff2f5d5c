"""A semidefinite bound with triangle inequalities, from vectors of low rank.

The vectors and the triangles' prices are improved together, roughly and in single precision. A
barrier keeps the vectors spread over all their axes, since prices that prove a bound emerge only
then. The bound does not rely on any of that: all prices give one, through a least eigenvalue.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh

from pebblpy import context

from ...anneal.core.model import Floats, Spins
from .spins import Integers, Literals, SpinGraph, renamed, signs
from .vectors import Singles, find_worst_triangles, improve

CALLS_PER_ROUND = 10
PENALTY = 0.2
"""Of the augmented Lagrangian."""
INERTIA, CROWDING, SOFTENING = 0.45, 0.12, 6
"""They keep the steps stable against the couplings, the triangles and the barrier."""
FIRST_BARRIER, LEAST_BARRIER = 0.1, 1e-6
BARRIER_REVIVAL = 4
"""A merge multiplies the barrier by this, so that the vectors can move again."""
NEW_TRIANGLES_PER_SPIN = 10
LEAST_VIOLATION, LEAST_PRICE = 0.02, 2e-4
SLACK = 1e-4
"""Added to the eigenvalues of a matrix before it is inverted."""
EPSILON = 2.0**-50
"""Times a matrix's order and norm, this is well above the rounding error of an eigenvalue."""


class Start(NamedTuple):
    """Where a relaxation ended, for a child to go on from. Many of these wait in the pool."""

    vectors: NDArray[np.float16]
    triangles: NDArray[np.int16]
    prices: Singles
    barrier: float
    rounds: int = 0
    """Since the last merge."""

    def merged(self, into: Literals) -> "Start":
        kept = np.unique(into >> 1, return_index=True)[1]
        triangles = np.sort(renamed(self.triangles, into), axis=1).astype(np.int16)
        whole = np.diff(triangles >> 1).all(axis=1)
        vectors = self.vectors[kept] * signs(into[kept])[:, None]
        return Start(vectors, triangles[whole], self.prices[whole], BARRIER_REVIVAL * self.barrier)


class Relaxation:
    """Inside, costs are in a unit that makes a typical row of the couplings about 1 long."""

    bound: int
    estimate: int
    """Of the bound that the present triangles will give in the end."""

    def __init__(self, graph: SpinGraph, start: Start | None) -> None:
        self._graph = graph
        self.rounds = start.rounds if start else 0
        self._rng = np.random.default_rng(graph.size)
        couplings = graph.couplings.toarray().astype(np.float64)
        lengths = np.linalg.norm(couplings, axis=1)
        self._unit = float(lengths.mean())
        self._costs, self._lengths = couplings / self._unit, lengths / self._unit + 0.05
        self._masses = INERTIA * self._lengths * -_least_eigenvalue(self._balanced(-self._costs))

        rank = 8 * math.ceil(min(math.sqrt(graph.size) / 2, 10))
        self._barrier = FIRST_BARRIER * graph.size / rank
        if start:
            vectors = start.vectors + self._rng.normal(0, 0.01, start.vectors.shape)
            self._triangles = start.triangles.astype(np.int32)
            self._prices = start.prices / np.float32(self._unit)
            self._barrier = min(self._barrier, start.barrier / self._unit)
        else:
            vectors = self._rng.standard_normal((graph.size, rank))
            self._triangles, self._prices = np.empty((0, 3), np.int32), np.empty(0, np.float32)
        self._vectors = (vectors / np.linalg.norm(vectors, axis=1)[:, None]).astype(np.float32)
        self._speeds = np.zeros_like(self._vectors)
        self._is_random = not start

    @property
    def start(self) -> Start:
        vectors, triangles = self._vectors.astype(np.float16), self._triangles.astype(np.int16)
        prices = self._prices * np.float32(self._unit)
        return Start(vectors, triangles, prices, self._barrier * self._unit, self.rounds)

    def tighten(self) -> None:
        if not self._is_random:
            self._add_triangles()
        self._improve()
        self._certify()
        self.rounds, self._is_random = self.rounds + 1, False

    def rounded(self, count: int) -> Spins:
        """States from random hyperplanes."""
        normals = self._rng.standard_normal((count, self._vectors.shape[1]), np.float32)
        return signs(normals @ self._vectors.T < 0)

    def forced_pairs(self, cutoff: int) -> Integers:
        """Two rows of literals that agree in every state that costs less than the cutoff.

        A state s costs at least the bound plus s·S·s / 2, for the certificate S. If spins i and j
        differ, then by Cauchy and Schwarz that excess is at least 2 / (a·S⁻¹·a), for a = eᵢ - eⱼ.
        """
        size, roots = self._graph.size, np.sqrt(self._lengths)
        matrix = self._certificate + SLACK * np.eye(size)
        inverse = np.linalg.inv(matrix) / roots / roots[:, None]
        error = 4 * size * EPSILON * np.linalg.norm(matrix) / SLACK**2 / self._lengths.min()
        dearest = self._graph.round_up(cutoff) - self._graph.step
        room = (dearest - self._graph.constant) / self._unit - self._value
        room += SLACK * self._lengths.sum() / 2
        both = inverse.diagonal() + inverse.diagonal()[:, None] + error
        pairs = []
        for side, sign in enumerate((1, -1)):
            first, second = np.nonzero(np.triu((both - 2 * sign * inverse) * room < 1.99, 1))
            pairs.append([2 * first, 2 * second + side])
        return np.hstack(pairs)

    def _balanced(self, matrix: Floats) -> Floats:
        roots = np.sqrt(self._lengths)
        balanced: Floats = matrix / roots / roots[:, None]
        return balanced

    def _spreading(self) -> Singles:
        """Times this, and its row's length, a vector gives the barrier's push on it."""
        weighted = self._vectors.T * (self._lengths / self._barrier)
        gram = weighted @ self._vectors
        gram.flat[:: len(gram) + 1] += SOFTENING
        return np.linalg.inv(gram).astype(np.float32)

    def _improve(self) -> None:
        crowds = np.bincount(self._triangles.ravel() >> 1, minlength=self._graph.size)
        masses = (self._masses + CROWDING * PENALTY * crowds).astype(np.float32)
        costs, lengths = self._costs.astype(np.float32), self._lengths.astype(np.float32)
        for _ in range(CALLS_PER_ROUND):
            if context().seconds_left:
                balls = self._vectors, self._speeds, masses, lengths
                improve(costs, balls, self._spreading(), self._triangles, self._prices, PENALTY)
        used = self._prices > LEAST_PRICE
        self._triangles, self._prices = self._triangles[used], self._prices[used]

    def _certify(self) -> None:
        """Shift the priced costs' diagonal until no eigenvalue is negative."""
        graph, vectors, prices = self._graph, self._vectors, self._prices.astype(np.float64)
        first, second = self._triangles[:, [0, 0, 1]], self._triangles[:, [1, 2, 2]]
        cells = (first >> 1) * graph.size + (second >> 1)
        amounts = signs(first ^ second) * prices[:, None]
        half = np.bincount(cells.ravel(), amounts.ravel(), graph.size**2).reshape(graph.size, -1)
        costs = self._costs - half - half.T

        pulls = (costs @ vectors * vectors).sum(axis=1)
        shifts = pulls - self._lengths * (vectors @ self._spreading() * vectors).sum(axis=1)
        matrix = self._balanced(costs - np.diag(shifts))
        least, total = _least_eigenvalue(matrix), self._lengths.sum()
        error = graph.size * EPSILON * (np.linalg.norm(matrix) * total + total + prices.sum())
        self._certificate = matrix - least * np.eye(graph.size)
        self._value = (shifts.sum() + least * total) / 2 - prices.sum() - error

        self.bound = graph.round_up(graph.constant + math.ceil(self._value * self._unit))
        self.estimate = graph.constant + int((pulls.sum() / 2 - prices.sum()) * self._unit)
        # The barrier costs the bound its weight on each axis, and too little of it costs `least`.
        needed = -least * total / vectors.shape[1] / 2
        self._barrier = max(min(needed, self._barrier), self._barrier / 2, LEAST_BARRIER)

    def _add_triangles(self) -> None:
        products, size = self._vectors @ self._vectors.T, self._graph.size
        slacks, thirds = np.zeros_like(products), np.zeros(products.shape, np.int32)
        find_worst_triangles(products, slacks, thirds)
        i, j = np.nonzero(slacks < -LEAST_VIOLATION)
        worst = np.argsort(slacks[i, j])[: NEW_TRIANGLES_PER_SPIN * size]
        i, j = i[worst], j[worst]
        k = thirds[i, j]
        ij, ik, jk = products[i, j], products[i, k], products[j, k]
        flip_j = -ij - abs(ik - jk) < ij - abs(ik + jk)
        flip_k = np.where(flip_j, ik - jk, ik + jk) > 0
        new = np.column_stack([2 * i, 2 * j + flip_j, 2 * k + flip_k])

        triangles = np.vstack([self._triangles, new])
        keys = (triangles ^ (triangles[:, :1] & 1)) @ (2 * size) ** np.arange(2, -1, -1)
        _, firsts, copies = np.unique(keys, return_index=True, return_inverse=True)
        self._triangles = triangles[firsts].astype(np.int32)
        prices = np.append(self._prices, np.zeros(len(new)))
        self._prices = np.bincount(copies, prices).astype(np.float32)


def _least_eigenvalue(matrix: Floats) -> float:
    return float(eigh(matrix, eigvals_only=True, subset_by_index=(0, 0))[0])
