"""The training rows as the searches see them: coded, merged where equal, in a fixed order."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..mma import Instance
from .columns import Bits, Floats, Integers
from .dataset import Dataset
from .features import Features, Literals, feature_bits
from .kernels import compiled, inner
from .scales import Codes

NO_LITERAL = -1
MOST_ENGINE_FEATURES = 50_000

Votes = dict[Literals, float]
"""The weights of a class's rules. The first is the empty conjunction, for the intercept."""


@dataclass(frozen=True)
class Examples:
    codes: Codes
    """An array of shape (scales, examples)."""
    ranges: Integers
    efforts: Floats
    classes: int
    labels: Integers
    copies: Floats
    weights: Floats

    @classmethod
    def merging(cls, data: Dataset, features: Features) -> Self:
        """Make one example of each set of rows that look alike and share a class."""
        return cls.indexing(data, features)[0]

    @classmethod
    def indexing(cls, data: Dataset, features: Features) -> tuple[Self, Integers]:
        """As `merging`, and the index of each row's example."""
        codes = features.codes(data.columns, len(data))
        label_bytes = data.labels.astype(">u4").view(np.uint8).reshape(-1, 4)
        table = np.ascontiguousarray(np.hstack([label_bytes, codes.T]))
        keys = table.view(f"V{table.shape[1]}").ravel()
        _, rows, example = np.unique(keys, return_index=True, return_inverse=True)
        totals = (np.bincount(example, each).astype(float) for each in (data.copies, data.weights))
        coding = codes.take(rows, axis=1), features.ranges, features.efforts
        return cls(*coding, len(data.classes), data.labels[rows], *totals), example

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def scored_classes(self) -> range:
        """The classes that have rules. Of two, one is enough."""
        return range(self.classes == 2, self.classes)

    @property
    def class_totals(self) -> Floats:
        """A class without weight gets a trace of it, so that its log-odds are finite."""
        return np.maximum(np.bincount(self.labels, self.weights, self.classes), 1e-9)

    @property
    def fits_engine(self) -> bool:
        return len(self.ranges) <= MOST_ENGINE_FEATURES

    def digest(self) -> bytes:
        digest = hashlib.sha256()
        for array in (self.codes, self.ranges, self.labels, self.copies, self.weights):
            digest.update(np.ascontiguousarray(array).data)
        return digest.digest()

    def minority_share(self, label: int) -> float:
        share = float(self.class_totals[label] / self.class_totals.sum())
        return min(share, 1 - share)

    def subset(self, rows: Integers) -> Self:
        return replace(
            self,
            codes=self.codes.take(rows, axis=1),
            labels=self.labels[rows],
            copies=self.copies[rows],
            weights=self.weights[rows],
        )

    def holding(self, index: Integers, data: Dataset) -> Self:
        """With only the rows of `data`, which belong to the examples in `index`."""
        copies = np.bincount(index, data.copies, len(self)).astype(float)
        weights = np.bincount(index, data.weights, len(self)).astype(float)
        return replace(self, copies=copies, weights=weights).subset(np.flatnonzero(copies))

    def covers(self, conjunctions: Sequence[Literals]) -> Bits:
        """An array of shape (conjunctions, examples)."""
        covers = np.empty((len(conjunctions), len(self)), dtype=bool)
        _mark_covers(self.codes, self.ranges, padded(conjunctions), covers)
        return covers

    def lengths(self, conjunctions: Sequence[Literals]) -> Floats:
        """The number of conditions in each, where one that is harder to read counts for more."""
        return np.asarray(np.append(self.efforts, 0)[padded(conjunctions)].sum(axis=1))

    def scores(self, votes: Sequence[Votes]) -> Floats:
        """An array of shape (classes, examples)."""
        weighted = ((self.covers(list(each)), np.array(list(each.values()))) for each in votes)
        return np.array([weighted_sum(covers, weights) for covers, weights in weighted])

    def instance(self, signed_weights: Floats) -> Instance:
        """The pricing problem for these weights, without the examples that do not count in it."""
        rows = np.flatnonzero(signed_weights)
        bits = feature_bits(self.codes.take(rows, axis=1), self.ranges)
        return Instance(bits, signed_weights[rows] > 0, np.abs(signed_weights[rows]))


def weighted_sum(covers: Bits, weights: Floats) -> Floats:
    scores = np.zeros(covers.shape[1])
    _add_weights(covers, weights, scores)
    return scores


def padded(conjunctions: Sequence[Literals]) -> Integers:
    width = max(map(len, conjunctions), default=0)
    rows = [each + (NO_LITERAL,) * (width - len(each)) for each in conjunctions]
    return np.array(rows, dtype=np.intp).reshape(len(rows), width)


@inner
def mark_cover(codes: Codes, ranges: Integers, literals: Integers, cover: Bits) -> None:
    for row in range(len(cover)):
        cover[row] = True
    for literal in literals:
        if literal != NO_LITERAL:
            scale, first, last = ranges[literal // 2]
            column, negated = codes[scale], literal % 2 == 1
            start, width = np.uint8(first), np.uint8(last - first)
            for row in range(len(cover)):
                cover[row] &= (np.uint8(column[row] - start) <= width) != negated


@compiled
def _mark_covers(codes: Codes, ranges: Integers, conjunctions: Integers, covers: Bits) -> None:
    for index in range(len(covers)):
        mark_cover(codes, ranges, conjunctions[index], covers[index])


@compiled
def _add_weights(covers: Bits, weights: Floats, scores: Floats) -> None:
    for rule in range(len(covers)):
        cover, weight = covers[rule], weights[rule]
        for row in range(len(scores)):
            scores[row] += weight * cover[row]
