"""Coefficients as narrow integers, which are faster than floats and whose sums never drift."""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from pebblpy.compiled import kernel

from ..core.model import Floats, Ising

Integers = NDArray[np.signedinteger[Any]]

LARGEST_SUM = 2**30
SAMPLE = 4096


class Units(NamedTuple):
    unit: float
    """What to count in. It is exact where it can be."""
    largest_field: float
    """The most that a local field can be, and 1 for a model of zeros."""

    @property
    def field_type(self) -> type[np.signedinteger[Any]]:
        return narrowest_type(self.largest_field / self.unit)


_known: WeakKeyDictionary[Ising, Units] = WeakKeyDictionary()


def units_of(model: Ising) -> Units:
    """Found once for each model, since it takes a pass over all the couplings."""
    if model not in _known:
        largest = _largest_field(model.fields, model.couplings.indptr, model.couplings.data) or 1.0
        _known[model] = Units(max(_exact_unit(model) or 0, largest / LARGEST_SUM), largest)
    return _known[model]


def narrowest_type(largest: float) -> type[np.signedinteger[Any]]:
    return np.int8 if largest < 127.5 else np.int16 if largest < 32767.5 else np.int32


def rounded(coefficients: Floats, unit: float) -> Integers:
    return np.rint(coefficients / unit).astype(np.int64)


def sample_of(values: Floats) -> Floats:
    return values[:: len(values) // SAMPLE + 1]


def _exact_unit(model: Ising) -> float | None:
    """A number of which all coefficients are multiples, if a likely one is."""
    coefficients = model.fields, model.couplings.data
    sizes = np.abs(np.concatenate([sample_of(each) for each in coefficients]))
    smallest = sizes[sizes > 0].min(initial=np.inf) if sizes.any() else 1.0
    for unit in sorted({base / parts for base in (smallest, 1.0) for parts in (1, 2, 4, 8)})[::-1]:
        if all(_are_multiples(each, unit) for each in coefficients):
            return float(unit)
    return None


@kernel(allocates=False)
def _are_multiples(values: Floats, unit: float) -> bool:
    for value in values:
        multiple = value / unit
        if not abs(multiple - np.rint(multiple)) <= 1e-10 * abs(multiple):
            return False
    return True


@kernel(allocates=False, fastmath=True)
def _largest_field(fields: Floats, starts: Integers, couplings: Floats) -> float:
    largest = 0.0
    for spin in range(len(fields)):
        total = abs(fields[spin])
        for coupling in couplings[starts[spin] : starts[spin + 1]]:
            total += abs(coupling)
        largest = max(largest, total)
    return largest
