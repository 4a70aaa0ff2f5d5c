"""Chains side by side in vector lanes. They keep only spins, and add up each field afresh."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pebblpy.compiled import kernel

from ..core import xorshift
from ..core.model import Floats, Ising, Spins
from ..core.vectors import (
    LANES,
    Vector,
    accumulate,
    add,
    aligned,
    both,
    differ,
    less,
    load,
    multiply,
    negate_where,
    splat,
    store,
)
from .metropolis import THRESHOLDS, thresholds
from .rounding import Integers, rounded, units_of

BLOCK = 4096
"""Spins are reordered only among so many, which keeps a large lattice's neighbours close."""


class _Graph(NamedTuple):
    """A field is its base, plus the weights of the neighbours that are up. Sums may wrap round."""

    bases: Integers
    starts: NDArray[np.uint32]
    neighbours: NDArray[np.uint32]
    """Flat indices of their first lanes."""
    weights: Integers


def lanes_work(model: Ising) -> float:
    """About the nanoseconds of one sweep."""
    width = np.dtype(units_of(model).field_type).itemsize
    return float(6 * model.size + model.couplings.nnz * (0.2 + 0.22 * width))


class Lanes:
    count = LANES

    def __init__(self, model: Ising, rng: np.random.Generator) -> None:
        self._model, self._rng = model, rng
        self._unit, kind = units_of(model).unit, units_of(model).field_type
        order = _sweep_order(model, rng)
        self._places = np.argsort(order)
        couplings = model.couplings[order]
        starts = couplings.indptr.astype(np.uint32)
        weights = rounded(couplings.data, self._unit)
        self._fields = rounded(model.fields[order], self._unit).astype(kind)
        row_sums = np.diff(np.concatenate([[0], weights.cumsum()])[starts])
        self._graph = _Graph(
            (self._fields - row_sums).astype(kind),
            starts,
            (self._places * LANES).astype(np.uint32)[couplings.indices],
            (2 * weights).astype(kind),
        )
        self._thresholds = np.resize(thresholds(rng), THRESHOLDS + LANES)
        self._up = aligned((model.size, LANES), kind)
        self.work = lanes_work(model)

    def randomise(self) -> None:
        self._up[:] = self._rng.integers(-1, 1, self._up.shape, np.int8)

    def sweep(self, temperatures: Floats) -> None:
        scaled = (temperatures / (2 * self._unit)).astype(np.float32, order="C")
        _sweep(self._graph, self._up, scaled, self._thresholds, xorshift.seed(self._rng))

    def energies(self) -> Floats:
        doubled = np.zeros(LANES)
        _add_doubled_energies(self._graph, self._up, self._fields, doubled)
        return doubled * (self._unit / 2)

    def states(self) -> Spins:
        return np.int8(-2) * self._up[self._places].T.astype(np.int8, order="C") - np.int8(1)

    def gaps(self) -> Floats:
        return self._model.gaps(self.states()[0])


def _sweep_order(model: Ising, rng: np.random.Generator) -> Integers:
    """Equal degrees in a row are predictable, and spins that are not neighbours overlap in time."""
    degrees, blocks = np.diff(model.couplings.indptr), np.arange(model.size) // BLOCK
    return np.argsort(blocks * model.size + degrees + rng.random(model.size))


@kernel(allocates=False)
def _sweep(graph: _Graph, up: Integers, temperatures: Any, table: Any, random: int) -> None:
    for row in range(len(temperatures)):
        temperature = load(temperatures, row * LANES)
        for spin in range(len(up)):
            random = xorshift.advance(random)
            allowed = multiply(temperature, load(table, random & (THRESHOLDS - 1)))
            is_up = load(up, spin * LANES)
            half_cost = negate_where(_field(graph, up, spin), is_up)
            store(up, spin * LANES, differ(is_up, less(half_cost, allowed)))


@kernel(allocates=False)
def _add_doubled_energies(graph: _Graph, up: Integers, fields: Integers, totals: Floats) -> None:
    total, ones = load(totals, 0), splat(up.dtype.type(-1))
    for spin in range(len(up)):
        is_down = differ(load(up, spin * LANES), ones)
        total = accumulate(total, negate_where(_field(graph, up, spin), is_down))
        total = accumulate(total, negate_where(splat(fields[spin]), is_down))
    store(totals, 0, total)


@kernel(allocates=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
def _field(graph: _Graph, up: Integers, spin: int) -> Vector:
    field: Vector = splat(graph.bases[np.uint64(spin)])
    for edge in range(graph.starts[np.uint64(spin)], graph.starts[np.uint64(spin + 1)]):
        at = np.uint64(edge)
        field = add(field, both(splat(graph.weights[at]), load(up, graph.neighbours[at])))
    return field
