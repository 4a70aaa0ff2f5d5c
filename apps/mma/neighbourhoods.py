"""Parts of an instance as higher-order binary models, for a sampler.

A variable is 1 if its literal is left out of the monomial. A row is covered if every literal
that it violates is left out, so each row is one term. A model has a few dozen literals: those of
a good monomial, and others at random. That is a node, whose other literals are forbidden.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from pebblpy import context
from pebblpy.compiled import Words

from ..anneal.core.model import Spins
from ..anneal.core.polynomial import Polynomial
from ..anneal.finders.finder import Encoding
from .covers import Covers
from .local_search import summit
from .monomial import Monomial

WIDTH = 48
QUADRATIC_WIDTH = 10
"""For a sampler that needs an added variable for each product."""
MOST_ROWS = 20_000
"""A model of a taller table is made from a sample."""
LITERAL_COSTS = (0.01, 0.06)
"""As a share of the best value. Without a cost, most states would tie, covering nothing."""
SHARE_AFRESH = 0.5
"""Of the models, which have random literals only."""


class Neighbourhoods:
    """An endless series of models for the two signs in turn, which follows what is found."""

    def __init__(self, covers: Covers, polynomial: bool, rng: np.random.Generator) -> None:
        self._covers, self._rng = covers, rng
        self._width = WIDTH if polynomial else QUADRATIC_WIDTH
        self._best: dict[int, tuple[float, list[int]]] = {1: (0.0, []), -1: (0.0, [])}

    def __iter__(self) -> Iterator[Encoding]:
        while self._covers.limit and self._covers.columns.literals:
            for sign in self._best:
                columns = self._choose_columns(sign)
                yield Encoding(self._model(sign, columns), partial(self._decode, sign, columns))

    def _choose_columns(self, sign: int) -> Words:
        rng, total = self._rng, len(self._covers.columns.literals)
        kept = self._best[sign][1] if rng.random() > SHARE_AFRESH else []
        others = rng.choice(total, min(total, self._width), replace=False).tolist()
        chosen = dict.fromkeys(kept[: 3 * self._width // 4] + others)
        return np.sort([*chosen][: self._width])

    def _model(self, sign: int, columns: Words) -> Polynomial:
        """Its energies are shares of the total weight."""
        covers = self._covers
        rows = np.arange(covers.rows)
        if covers.rows > MOST_ROWS:
            rows = self._rng.integers(covers.rows, size=MOST_ROWS)
        packed = covers.columns.satisfying[columns].view(np.uint8)
        violated: NDArray[np.bool_] = np.unpackbits(packed, axis=1, bitorder="little").T[rows] == 0
        gains = covers.weights[rows] * (sign * covers.unit / covers.total_weight)
        gains *= covers.rows / len(rows)
        best = max(value for value, _ in self._best.values()) / covers.total_weight
        scale = best or float(np.linalg.norm(gains))
        costs = np.full(len(columns), scale * self._rng.uniform(*LITERAL_COSTS))
        terms = np.vstack([violated, np.eye(len(columns), dtype=bool)])
        return Polynomial.from_matrix(terms, -np.append(gains, costs), binary=True)

    def _decode(self, sign: int, columns: Words, state: Spins) -> tuple[float, Monomial] | None:
        """Climbs from the sample, with all the instance's literals."""
        covers = self._covers
        strongest = {covers.columns.chain[column]: column for column in columns[state < 0].tolist()}
        start = self._rng.permutation([*strongest.values()])[: covers.limit].tolist()
        top = summit(covers, sign, start)
        cover = covers.cover(covers.columns.literals[column] for column in top)
        value = covers.value(cover)
        if value > self._best[sign][0]:
            self._best[sign] = value, top
        return covers.solution(cover) if cover and context().promising(value) else None
