"""The binary training rows, and how a rule votes on them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..mma import Instance, Monomial

Floats = NDArray[np.float64]
Votes = NDArray[np.int8]


class Column(NamedTuple):
    """A rule of the LP: where the monomial holds, it votes for the class of this sign."""

    monomial: Monomial
    sign: int


@dataclass(frozen=True)
class Examples:
    features: NDArray[np.bool_]
    positive: NDArray[np.bool_]
    counts: Floats
    """How many rows each example stands for."""

    @classmethod
    def merging(cls, features: NDArray[np.bool_], positive: NDArray[np.bool_]) -> "Examples":
        """Make one example of each set of equal rows."""
        packed = np.packbits(np.column_stack([features, positive]), axis=1)
        keys = np.ascontiguousarray(packed).view(f"V{packed.shape[1]}").ravel()
        _, rows, counts = np.unique(keys, return_index=True, return_counts=True)
        return cls(np.asfortranarray(features[rows]), positive[rows], counts.astype(float))

    def covers(self, monomial: Monomial) -> NDArray[np.bool_]:
        return monomial.covers(self.features)

    def votes(self, monomial: Monomial) -> Votes:
        """1 for each positive example that the monomial covers, -1 for each negative, else 0."""
        return (2 * self.positive.astype(np.int8) - 1) * self.covers(monomial)

    def instance(self, weights: Floats) -> Instance:
        """The pricing problem for these weights, without the examples that do not count in it."""
        rows = np.flatnonzero(weights)
        return Instance(self.features[rows], self.positive[rows], weights[rows])
