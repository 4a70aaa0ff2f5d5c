"""An instance as the searches see it: sets of rows, and weights that add up exactly."""

from collections import deque
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from pebblpy.checks import check_whole
from pebblpy.compiled import Words, kernel

from .bits import narrows_to, single_bit, words_for
from .canonical import exclude, intersection
from .instance import Instance
from .monomial import Monomial
from .weights import whole_weights


class Covers:
    """The rows of non-zero weight, and what each monomial covers of them.

    Weights are whole multiples of `unit`, negative for the negative class. Their sums do not
    depend on the order of addition, so a cover has one value wherever it is computed.
    """

    def __init__(self, instance: Instance, max_degree: int | None) -> None:
        check_whole("max_degree", max_degree, 0)
        weighty = instance.weights > 0
        features, weights = instance.features[weighty], instance.weights[weighty]
        self.rows, self.features = features.shape

        signed = np.where(instance.labels[weighty], weights, -weights)
        whole = whole_weights(features, signed)
        self.weights, self.unit, self.total_weight, self.rounding_error, self.netted = whole

        # A literal that cannot be dropped has a feature of its own, and excludes a row of its own.
        enough = min(self.rows, self.features)
        self.limit = enough if max_degree is None else min(int(max_degree), enough)
        self.limited = self.limit < enough

        self.everything = (1 << self.rows) - 1
        self.satisfying: list[int] = []
        for packed in np.packbits(np.ascontiguousarray(features.T), axis=1, bitorder="little"):
            rows = int.from_bytes(packed.tobytes(), "little")
            self.satisfying += rows, self.everything ^ rows

    def cover(self, literals: Iterable[int]) -> int:
        """The rows that satisfy all the literals, one bit each."""
        return intersection(self.everything, map(self.satisfying.__getitem__, literals))

    def value(self, cover: int) -> float:
        packed = as_words([cover], self.rows).view(np.uint8)
        covered = np.unpackbits(packed, count=self.rows, bitorder="little")
        return abs(int(self.weights @ covered)) * self.unit

    def solution(self, cover: int) -> tuple[float, Monomial]:
        """A cover's value and canonical monomial.

        The empty cover may have no monomial within the limit. It then gives the empty monomial.
        """
        useful = self.columns.strongest(cover) if cover else range(len(self.satisfying))
        options = {literal: self.satisfying[literal] for literal in useful}
        literals = exclude(options, self.everything ^ cover, self.limit)
        if literals is None:
            return self.value(self.everything), Monomial()
        return self.value(cover), Monomial(tuple(literals))

    @cached_property
    def columns(self) -> "Columns":
        return Columns(self)


class Columns:
    """The distinct literals that split the rows, numbered so that nested ones are adjacent.

    A chain is a run of columns in which each implies the one before, as the thresholds on one
    attribute do. A monomial needs at most one column of a chain.
    """

    def __init__(self, covers: Covers) -> None:
        chains = _chains(covers)
        self.literals = [literal for chain in chains for literal in chain]
        self.rows, self.chains, self.words = covers.rows, len(chains), words_for(len(self.literals))
        self.chain: Words = np.repeat(np.arange(len(chains)), [len(chain) for chain in chains])

        self.satisfying = as_words([covers.satisfying[each] for each in self.literals], covers.rows)
        """For each column, the rows that satisfy it."""

        self.table: Words = np.zeros((1 + self.words, covers.rows), np.int64)
        """The rows' weights in line 0, and below each weight the columns that the row violates."""
        self.table[0] = covers.weights
        _mark_violations(self.satisfying, self.table)

    def strongest(self, cover: int) -> list[int]:
        """From each chain, the last literal that all of a cover's rows satisfy, if any."""
        last = np.full(self.chains, -1)
        _find_strongest(self.satisfying, self.chain, as_words([cover], self.rows)[0], last)
        return sorted(self.literals[column] for column in last.tolist() if column >= 0)

    def literals_in(self, columns: Words) -> list[int]:
        return [self.literals[column] for column in members_of(columns)]


def members_of(words: Words) -> list[int]:
    chosen: list[int] = np.unpackbits(words.view(np.uint8), bitorder="little").nonzero()[0].tolist()
    return chosen


def as_words(sets: Sequence[int], bits: int) -> Words:
    """Sets held in Python integers, as the rows of a matrix of 64-bit words."""
    words = words_for(bits)
    packed = bytearray().join(members.to_bytes(8 * words, "little") for members in sets)
    return np.frombuffer(packed, np.int64).reshape(len(sets), words)


def _chains(covers: Covers) -> list[deque[int]]:
    satisfying = covers.satisfying
    chains: list[deque[int]] = []
    seen = {0, covers.everything}
    for literal in [*range(0, len(satisfying), 2), *range(1, len(satisfying), 2)]:
        rows = satisfying[literal]
        if rows in seen:
            continue
        seen.add(rows)
        if chains and rows & satisfying[chains[-1][-1]] == rows:
            chains[-1].append(literal)
        elif chains and rows | satisfying[chains[-1][0]] == rows:
            chains[-1].appendleft(literal)
        else:
            chains.append(deque([literal]))
    return chains


@kernel(allocates=False)
def _find_strongest(satisfying: Words, chain: Words, cover: Words, last: Words) -> None:
    for column in range(len(satisfying)):
        if narrows_to(cover, satisfying[column], cover):
            last[chain[column]] = column


@kernel(allocates=False)
def _mark_violations(satisfying: Words, table: Words) -> None:
    for column in range(len(satisfying)):
        for word in range(satisfying.shape[1]):
            violating = ~satisfying[column, word]
            line = table[1 + (column >> 6), 64 * word : 64 * word + 64]
            for row in range(len(line)):
                if violating & single_bit(row):
                    line[row] |= single_bit(column)
