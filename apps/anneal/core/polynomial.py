"""Models with terms of any order, as flat arrays."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import dimod
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from pebblpy.compiled import kernel

from .model import Floats, Model, Spins, check_finite

Indices = NDArray[np.uint32]
"""Unsigned, so that numba does not test each one for counting from the end."""
Starts = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Polynomial(Model):
    """The energy ``offset + Σ coefficient · product of the term's variables``.

    Term t has the variables ``variables[starts[t]:starts[t + 1]]``: at least one, and none twice.
    """

    variable_count: int
    starts: Starts
    variables: Indices
    coefficients: Floats
    binary: bool
    """Whether products are of bits. As spins, a term of 300 bits would be 2**300 terms."""
    offset: float = 0.0

    @classmethod
    def from_matrix(
        cls, terms: Any, coefficients: ArrayLike, binary: bool, offset: float = 0.0
    ) -> "Polynomial":
        """From a dense or sparse matrix with a row for each term, not zero at its variables."""
        rows = sparse.csr_array(terms).astype(bool)
        rows.eliminate_zeros()
        biases = np.asarray(coefficients, np.float64)
        check_finite(biases, offset)
        constant = np.diff(rows.indptr) == 0
        return cls(
            rows.shape[1],
            np.append(0, rows.indptr[1:][~constant]).astype(np.int64),
            rows.indices.astype(np.uint32),
            biases[~constant],
            binary,
            float(offset + biases[constant].sum()),
        )

    @classmethod
    def from_dimod(
        cls, polynomial: dimod.BinaryPolynomial, labels: Sequence[Hashable]
    ) -> "Polynomial":
        index = {label: position for position, label in enumerate(labels)}
        variables = np.array([index[label] for term in polynomial for label in term], np.int64)
        starts = np.cumsum([0, *map(len, polynomial)])
        terms = sparse.csr_array(
            (np.ones(len(variables), bool), variables, starts), (len(polynomial), len(labels))
        )
        return cls.from_matrix(terms, [*polynomial.values()], polynomial.vartype is dimod.BINARY)

    def to_dimod(self) -> dimod.BinaryPolynomial:
        """Its labels are the variables' numbers."""
        variables = self.variables.tolist()
        terms = (variables[start:end] for start, end in pairwise(self.starts.tolist()))
        return dimod.BinaryPolynomial(
            [
                *(((variable,), 0.0) for variable in range(self.size)),
                *zip(terms, self.coefficients.tolist(), strict=True),
                ((), self.offset),
            ],
            dimod.BINARY if self.binary else dimod.SPIN,
        )

    @property
    def size(self) -> int:
        return self.variable_count

    @cached_property
    def incidence(self) -> tuple[Starts, Indices]:
        """`starts` and `terms`: variable v is in the terms ``terms[starts[v]:starts[v + 1]]``."""
        ones = np.ones(len(self.variables), bool)
        shape = len(self.coefficients), self.size
        columns = sparse.csr_array((ones, self.variables, self.starts), shape).tocsc()
        return columns.indptr.astype(np.int64), columns.indices.astype(np.uint32)

    def energies(self, states: Spins) -> Floats:
        values = np.ascontiguousarray(states > 0 if self.binary else states, np.int8)
        sums = np.empty(len(states))
        _sum_terms(self.starts, self.variables, self.coefficients, values, sums)
        return sums + self.offset


@kernel(allocates=False)
def _sum_terms(
    starts: Starts, variables: Indices, coefficients: Floats, values: Spins, sums: Floats
) -> None:
    for row in range(len(values)):
        total = 0.0
        for term in range(len(coefficients)):
            product = 1
            for variable in variables[starts[term] : starts[term + 1]]:
                product *= values[row, variable]
                if not product:
                    break
            total += product * coefficients[term]
        sums[row] = total
