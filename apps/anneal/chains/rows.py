"""Chains that run one by one. They keep their fields, so a flip that is refused costs little."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pebblpy.compiled import kernel

from ..core import xorshift
from ..core.model import Floats, Ising, Spins
from .metropolis import THRESHOLDS, thresholds
from .rounding import Integers, narrowest_type, rounded, sample_of, units_of

TYPICAL_FLIP_RATE = 0.1
SHORT_FIELD = 30_000
"""Fields up to this fit 16 bits, with room for rounding."""
BEYOND_THE_CACHE = 1500**2
"""With more couplings than this, speed is worth more than their last digits."""


class Rows(NamedTuple):
    """Each spin's couplings. In a dense model they are whole rows, with no `neighbours`."""

    starts: NDArray[np.uint64]
    neighbours: NDArray[np.uint32]
    weights: Integers


def row_work(model: Ising) -> float:
    """About the nanoseconds of one sweep of one chain."""
    update = 0.07 * model.size**2 if model.is_dense else 0.7 * model.couplings.nnz
    return float(2 * model.size + TYPICAL_FLIP_RATE * (10 * model.size + update))


class RowChains:
    def __init__(self, model: Ising, count: int, rng: np.random.Generator) -> None:
        self._model, self._rng = model, rng
        self._unit, self._rows = _rows_of(model)
        short = model.is_dense and units_of(model).largest_field / self._unit <= SHORT_FIELD + 1
        self._biases = rounded(model.fields, self._unit).astype(np.int16 if short else np.int32)
        self._thresholds = thresholds(rng)
        self.count, self.work = count, count * row_work(model)
        self._spins = np.zeros((count, model.size), np.int8)
        self._fields = np.tile(self._biases, (count, 1))

    def randomise(self) -> None:
        states = self._model.random_states(self.count, self._rng)
        for change, fields in zip(states - self._spins, self._fields, strict=True):
            _add_rows(self._rows, change, fields)
        self._spins = states

    def sweep(self, temperatures: Floats) -> None:
        scaled = (temperatures.T / (2 * self._unit)).astype(np.float32, order="C")
        random = xorshift.seed(self._rng)
        _sweep(self._rows, self._spins, self._fields, scaled, self._thresholds, random)

    def energies(self) -> Floats:
        doubled: Floats = np.vecdot(self._fields + self._biases.astype(float), self._spins)
        return doubled * (self._unit / 2)

    def states(self) -> Spins:
        return self._spins.copy()

    def gaps(self) -> Floats:
        return np.asarray(-2 * self._unit * self._spins[0] * self._fields[0])


def _rows_of(model: Ising) -> tuple[float, Rows]:
    couplings, size = model.couplings, model.size
    largest = max(couplings.data.max(initial=0), -couplings.data.min(initial=0))
    unit, widest = units_of(model)
    starts, neighbours = couplings.indptr.astype(np.uint64), couplings.indices
    if not model.is_dense:
        weights = rounded(couplings.data, unit).astype(np.int32)
        return unit, Rows(starts, neighbours.astype(np.uint32), weights)
    unit = max(unit, _coarse_unit(couplings.data, largest, widest))
    matrix = np.zeros((size, size), narrowest_type(largest / unit))
    _fill(matrix, starts, neighbours, couplings.data, 1 / unit)
    row_starts = np.arange(size + 1, dtype=np.uint64) * np.uint64(size)
    return unit, Rows(row_starts, np.empty(0, np.uint32), matrix.ravel())


def _coarse_unit(couplings: Floats, largest: float, widest: float) -> float:
    """One that lets rows be shorter in memory, if it leaves even the small couplings distinct."""
    small = np.quantile(np.abs(sample_of(couplings)), 0.1)
    if len(couplings) > BEYOND_THE_CACHE and small >= 2 * largest / 127:
        return max(largest / 127, widest / SHORT_FIELD if widest / SHORT_FIELD < small / 2 else 0)
    return largest / 32767 if small >= 256 * largest / 32767 else 0.0


@kernel(allocates=False)
def _fill(matrix: Integers, starts: Any, neighbours: Any, couplings: Floats, scale: float) -> None:
    for spin in range(len(matrix)):
        for edge in range(starts[spin], starts[spin + 1]):
            matrix[spin, np.uint32(neighbours[edge])] = np.rint(couplings[edge] * scale)


@kernel(allocates=False)
def _sweep(
    rows: Rows, spins: Spins, fields: Integers, temperatures: Any, table: Any, random: int
) -> None:
    for chain in range(len(spins)):
        state, field = spins[chain], fields[chain]
        for temperature in temperatures[chain]:
            random = xorshift.advance(random)
            place, stride = random, (random >> 32) | 1
            for spin in range(len(state)):
                place = (place + stride) & (THRESHOLDS - 1)
                if np.float32(-state[spin] * field[spin]) < temperature * table[place]:
                    state[spin] = -state[spin]
                    add_row(rows, spin, 2 * state[spin], field)


@kernel(allocates=False)
def _add_rows(rows: Rows, multiples: Spins, field: Integers) -> None:
    for spin in range(len(multiples)):
        if multiples[spin]:
            add_row(rows, spin, multiples[spin], field)


@kernel(allocates=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
def add_row(rows: Rows, spin: int, multiple: int, field: Integers) -> None:
    start, end = rows.starts[spin], rows.starts[spin + 1]
    if len(rows.neighbours):
        for edge in range(start, end):
            field[rows.neighbours[edge]] += multiple * rows.weights[edge]
    else:
        weights = rows.weights[start:end]
        for other in range(len(weights)):
            field[other] += multiple * weights[other]
