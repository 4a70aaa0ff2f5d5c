"""The energy's gradient at a batch of points between the corners, in single precision.

A batch has a row for each variable and a column for each replica. Each variable's slope is divided
by the length of its coefficients, so that it is about 1 in size whatever the model's scale.
"""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pebblpy.compiled import kernel

from ..core.model import Floats, Ising, Spins
from ..core.polynomial import Polynomial
from ..core.run import Run
from ..core.vectors import add_floats, load, multiply, splat, store
from .batch import check_room
from .processor import Array, own_vectors, processor_for

Singles = NDArray[np.float32]

FINALISTS = 4
"""A dense model's exact energies cost many sweeps, so few states more than the reads get one."""


class Slopes(ABC):
    work: float
    """About the nanoseconds of one call."""

    def __init__(self, size: int, replicas: int, run: Run) -> None:
        check_room(size, replicas)
        self.shape = size, replicas
        self.processor = processor_for(run.device)
        self._slopes = self.zeros()

    @abstractmethod
    def at(self, points: Array) -> Array:
        """The next call overwrites the result."""

    def zeros(self) -> Array:
        return self.processor.put(np.zeros(self.shape, np.float32))

    def signs(self, points: Array) -> Spins:
        """The nearest corners, as a state in each row."""
        positive = self.processor.fetch(points).reshape(self.shape).T > 0
        return np.ascontiguousarray(np.where(positive, np.int8(1), np.int8(-1)))


def slopes_of(model: Ising | Polynomial, replicas: int, run: Run) -> Slopes:
    """`replicas` is a multiple of `LANES`."""
    if isinstance(model, Ising):
        return QuadraticSlopes(model, replicas, run)
    return PolynomialSlopes(model, replicas, run)


class QuadraticSlopes(Slopes):
    def __init__(self, model: Ising, replicas: int, run: Run) -> None:
        super().__init__(model.size, replicas, run)
        couplings = model.couplings
        weights, self._fields, self._lengths = _unit_rows(couplings, model.fields)
        self._wanted = max(run.reads or 0, FINALISTS) if model.is_dense else replicas
        self.matrix: Any = sparse.csr_array(
            (weights, couplings.indices, couplings.indptr), couplings.shape
        )
        self._by_blas = model.is_dense and run.device == "cpu"
        if self._by_blas:
            self.matrix = self.matrix.toarray()
            self.work = 0.03 * replicas * model.size**2
        else:
            rows = couplings.indptr.astype(np.int64), couplings.indices.astype(np.int32)
            self._rows = [self.processor.put(array) for array in (*rows, weights, self._fields)]
            self.work = 0.06 * replicas * (couplings.nnz + 4 * model.size)

    def at(self, points: Array) -> Array:
        if self._by_blas:
            slopes = self._slopes.reshape(self.shape)
            np.matmul(self.matrix, points.reshape(self.shape), out=slopes)
            slopes += self._fields[:, np.newaxis]
        else:
            self.processor.call(_sum_rows, len(points), *self._rows, points, self._slopes)
        return self._slopes

    def signs(self, points: Array) -> Spins:
        states = super().signs(points)
        if self._wanted >= len(states):
            return states
        slopes = self.processor.fetch(self.at(self.processor.put(states.T.astype(np.float32))))
        energies = (states * (slopes.reshape(self.shape).T + self._fields)) @ self._lengths
        return states[np.argsort(energies)[: self._wanted]]


class PolynomialSlopes(Slopes):
    def __init__(self, model: Polynomial, replicas: int, run: Run) -> None:
        super().__init__(model.size, replicas, run)
        orders = np.diff(model.starts)
        biases = np.repeat(model.coefficients, orders)
        biases /= _largest(biases)
        lengths = np.sqrt(np.bincount(model.variables, biases**2, model.size))
        weights = biases / np.where(lengths, lengths, 1)[model.variables]
        stretch_and_shift = [0.5, 0.5] if model.binary else [1, 0]
        prefixes = np.zeros((orders.max(initial=1), replicas))
        singles = (np.asarray(each, np.float32) for each in (weights, stretch_and_shift, prefixes))
        terms: tuple[Array, ...] = model.starts, model.variables.astype(np.int32)
        self._terms = [self.processor.put(array) for array in (*terms, *singles)]
        self.work = 0.2 * replicas * (len(weights) + model.size)

    def at(self, points: Array) -> Array:
        replicas = self.shape[1]
        self.processor.call(_sum_terms, replicas, *self._terms, replicas, points, self._slopes)
        return self._slopes


def _largest(*arrays: Floats) -> float:
    return max(max(each.max(initial=0), -each.min(initial=0)) for each in arrays) or 1.0


def _unit_rows(couplings: sparse.csr_array, fields: Floats) -> tuple[Singles, Singles, Floats]:
    """The couplings' entries and the fields, each over its row's length, and those lengths."""
    largest = _largest(couplings.data, fields)
    weights, fields = couplings.data / largest, fields / largest
    squares = sparse.csr_array((weights**2, couplings.indices, couplings.indptr), couplings.shape)
    lengths = np.sqrt(squares @ np.ones(len(fields)) + fields**2)
    lengths[lengths == 0] = 1
    weights /= np.repeat(lengths, np.diff(couplings.indptr))
    return weights.astype(np.float32), (fields / lengths).astype(np.float32), lengths


@kernel(allocates=False, fastmath={"contract"}, error_model="numpy")
def _sum_rows(
    starts: Array, neighbours: Array, weights: Array, fields: Array, points: Array, slopes: Array
) -> None:
    replicas = len(points) // len(fields)
    for index in own_vectors(len(points)):
        row, replica = divmod(index, replicas)
        total = splat(fields[row])
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            point = load(points, neighbours[entry] * replicas + replica)
            total = add_floats(total, multiply(point, splat(weights[entry])))
        store(slopes, index, total)


@kernel(allocates=False, fastmath={"contract"})
def _sum_terms(
    starts: Array,
    variables: Array,
    weights: Array,
    stretch_and_shift: Array,
    prefixes: Array,
    replicas: int,
    points: Array,
    slopes: Array,
) -> None:
    """A term's slope by a variable is the product of the factors before it and those after it."""
    stretch, shift = splat(stretch_and_shift[0]), splat(stretch_and_shift[1])
    for replica in own_vectors(replicas):
        for index in range(replica, len(slopes), replicas):
            store(slopes, index, splat(np.float32(0)))
        for term in range(len(starts) - 1):
            first, end = starts[term], starts[term + 1]
            before = after = splat(np.float32(1))
            for entry in range(first, end):
                store(prefixes, (entry - first) * replicas + replica, before)
                point = load(points, variables[entry] * replicas + replica)
                before = multiply(before, add_floats(multiply(point, stretch), shift))
            for entry in range(end - 1, first - 1, -1):
                index = variables[entry] * replicas + replica
                others = multiply(load(prefixes, (entry - first) * replicas + replica), after)
                slope = multiply(others, splat(weights[entry]))
                store(slopes, index, add_floats(load(slopes, index), slope))
                after = multiply(after, add_floats(multiply(load(points, index), stretch), shift))
