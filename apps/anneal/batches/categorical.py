"""Models whose variables each take one of several cases."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import dimod
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..core.model import Floats, Model, check_finite
from .slopes import Singles

Cases = NDArray[np.integer[Any]]


@dataclass(frozen=True, eq=False)
class Categorical(Model):
    """A state is a row of case numbers."""

    cases: Cases
    """How many each variable has."""
    gradient: Callable[[Singles], Singles]
    """The energy's derivative by each case's weight, or a fixed positive multiple of it.

    Both arrays have the shape (variables, most cases, replicas).
    """
    energy: Callable[[Cases], Floats]
    """Of each row."""

    @classmethod
    def from_dqm(cls, dqm: dimod.DiscreteQuadraticModel) -> "Categorical":
        starts, linear, (rows, columns, biases), labels, offset = dqm.to_numpy_vectors(
            return_offset=True
        )
        check_finite(linear, biases, offset)
        cases = np.diff(starts.astype(np.int64), append=len(linear))
        present = np.arange(cases.max(initial=1)) < cases[:, np.newaxis]
        places = np.flatnonzero(present)
        largest = np.abs(np.append(linear, biases)).max(initial=0) or 1
        half = sparse.csr_array(
            (biases / largest, (places[rows], places[columns])), (present.size, present.size)
        )
        couplings = (half + half.T).astype(np.float32)
        fields = np.zeros((*present.shape, 1), np.float32)
        fields[present, 0] = linear / largest

        def gradient(weights: Singles) -> Singles:
            pulls: Singles = couplings @ weights.reshape(present.size, -1)
            return pulls.reshape(weights.shape) + fields

        return cls(cases, gradient, lambda states: dqm.energies((states, labels)))

    @property
    def size(self) -> int:
        return len(self.cases)

    def energies(self, states: Cases) -> Floats:
        return self.energy(states)
