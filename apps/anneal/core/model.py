"""dimod's models as the arrays that kernels read. A state is a row of ±1, and +1 is the bit 1."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import dimod
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pebblpy import InputError
from pebblpy.compiled import kernel

Spins = NDArray[np.int8]
Floats = NDArray[np.float64]

MOST_COUPLINGS = 2 * 10**9


class Model(ABC):
    """An energy to minimise."""

    @property
    @abstractmethod
    def size(self) -> int:
        """The number of variables."""

    @abstractmethod
    def energies(self, states: Spins) -> Floats:
        """The energy of each row, in double precision."""

    def random_states(self, count: int, rng: np.random.Generator) -> Spins:
        return rng.integers(2, size=(count, self.size), dtype=np.int8) * np.int8(2) - np.int8(1)


@dataclass(frozen=True, eq=False)
class Ising(Model):
    """The energy ``offset + fields·s + s·couplings·s / 2``."""

    fields: Floats
    couplings: sparse.csr_array
    """Symmetric, with an empty diagonal."""
    offset: float = 0.0

    @classmethod
    def from_bqm(cls, bqm: dimod.BQM, labels: Sequence[Hashable]) -> "Ising":
        linear, (rows, columns, biases), offset = bqm.to_numpy_vectors(labels)
        linear, biases = np.asarray(linear, np.float64), np.asarray(biases, np.float64)
        check_finite(linear, biases, offset)
        couplings = symmetric_matrix(len(labels), rows, columns, biases)
        if bqm.vartype is dimod.SPIN:
            return cls(linear, couplings, float(offset))
        couplings.data /= 4
        return OfBits.of(linear, couplings, float(offset))

    def to_dimod(self) -> dimod.BQM:
        """In spins, whose labels are their numbers."""
        return bqm_from(self.fields, sparse.triu(self.couplings), self.offset, "SPIN")

    @property
    def size(self) -> int:
        return len(self.fields)

    @property
    def rows(self) -> tuple[Any, Any, Floats]:
        """For kernels: where each spin's couplings start, their other ends, and their weights."""
        return self.couplings.indptr, self.couplings.indices, self.couplings.data

    @cached_property
    def is_dense(self) -> bool:
        """Whether whole rows are faster to work with than lists of neighbours."""
        return bool(8 * self.couplings.nnz > self.size**2)

    def local_fields(self, states: Spins) -> Floats:
        """For each row, the energy's derivative by each spin."""
        pulls: Floats = (self.couplings @ states.T).T
        return pulls + self.fields

    def gaps(self, state: Spins) -> Floats:
        """The cost of flipping each spin."""
        return -2.0 * state * self.local_fields(state)

    def energies(self, states: Spins) -> Floats:
        halved: Floats = ((self.local_fields(states) + self.fields) * states).sum(axis=1) / 2
        return halved + self.offset


@dataclass(frozen=True, eq=False, kw_only=True)
class OfBits(Ising):
    """A QUBO. Its energies are summed over bits: over spins, large penalties would cost digits."""

    linear: Floats
    constant: float

    @classmethod
    def of(cls, linear: Floats, couplings: sparse.csr_array, constant: float) -> "OfBits":
        """`couplings` are a quarter of the quadratic biases."""
        pulls = couplings @ np.ones(len(linear))
        offset = constant + (linear.sum() + pulls.sum()) / 2
        return cls(linear / 2 + pulls, couplings, offset, linear=linear, constant=constant)

    def energies(self, states: Spins) -> Floats:
        bits = (states > 0).view(np.int8)
        sums: Floats = ((2 * (self.couplings @ bits.T).T + self.linear) * bits).sum(axis=1)
        return sums + self.constant


def bqm_from(linear: Floats, triangle: Any, offset: float, vartype: str, labels: Any = None) -> Any:
    """From a sparse matrix of the quadratic biases. dimod builds fastest if that is sorted."""
    terms = triangle.tocoo()
    quadratic = terms.row, terms.col, terms.data
    return dimod.BQM.from_numpy_vectors(linear, quadratic, offset, vartype, variable_order=labels)


def in_vartype(states: Spins, vartype: Any) -> Spins:
    """The states as a dimod model of that type has them."""
    return (states + 1) // 2 if vartype is dimod.BINARY else states


def symmetric_matrix(size: int, rows: Any, columns: Any, values: Floats) -> sparse.csr_array:
    """From distinct pairs off the diagonal. On a dense model, scipy takes three times as long."""
    if 2 * len(values) > MOST_COUPLINGS:
        raise InputError(f"the model has more than {MOST_COUPLINGS // 2:,} quadratic terms")
    ends = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    starts, count = np.zeros(size + 2, np.int32), 2 * np.count_nonzero(values)
    others, weights = np.empty(count, np.int32), np.empty(count)
    _sort_by_row(*ends, values, starts, others, weights)
    return sparse.csr_array((weights, others, starts[:-1]), shape=(size, size))


@kernel(allocates=False)
def _sort_by_row(
    rows: Any, columns: Any, values: Floats, starts: Any, others: Any, weights: Floats
) -> None:
    """A counting sort. Row r's cursor, ``starts[r + 1]``, ends at the next row's start."""
    for pair in range(len(values)):
        starts[rows[pair] + 2] += values[pair] != 0
        starts[columns[pair] + 2] += values[pair] != 0
    for row in range(2, len(starts)):
        starts[row] += starts[row - 1]
    for pair in range(len(values)):
        if values[pair]:
            for row, other in (rows[pair], columns[pair]), (columns[pair], rows[pair]):
                others[starts[row + 1]], weights[starts[row + 1]] = other, values[pair]
                starts[row + 1] += 1


def check_finite(*coefficients: Any) -> None:
    with np.errstate(over="ignore"):
        total = sum(np.abs(np.asarray(each, np.float64)).sum() for each in coefficients)
    if not np.isfinite(total):
        raise InputError("the model has a coefficient that is NaN or infinite, or their sum is")
