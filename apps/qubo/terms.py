"""Building a QUBO from whole arrays of terms."""

from typing import Any, NamedTuple

import dimod
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pebblpy import InputError

from ..anneal.core.model import Floats, bqm_from

MOST_INTERACTIONS = 10_000_000

Integers = NDArray[np.intp]


class Terms(NamedTuple):
    """``Σ biases · x[first] · x[second]``. The three are broadcast together."""

    first: Any
    second: Any
    biases: Any


def qubo(linear: Floats, offset: float, *parts: Terms) -> dimod.BQM:
    """Over the variables 0, 1, 2, ... Repeated pairs add up."""
    flat = [[np.ravel(column) for column in np.broadcast_arrays(*part)] for part in parts]
    first, second, biases = map(np.concatenate, zip(*flat, strict=True))
    lower = np.maximum(first, second), np.minimum(first, second)
    # In this order dimod only ever appends to a variable's neighbours.
    ordered = sparse.csr_array((biases, lower), shape=(len(linear),) * 2, dtype=float)
    return bqm_from(linear.astype(float), ordered, offset, "BINARY")


def pairs_within(groups: Integers) -> tuple[Integers, Integers]:
    """Each pair of positions that are in the same group, once."""
    order = np.argsort(groups, kind="stable")
    positions = np.arange(len(groups))
    later = np.searchsorted(groups[order], groups[order], side="right") - positions - 1
    first = np.repeat(positions, later)
    return order[first], order[first + 1 + counting_within(later)]


def counting_within(lengths: Integers) -> Integers:
    """``range(length)`` for each length, end to end."""
    counts: Integers = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
    return counts


def check_interactions(count: int, advice: str) -> None:
    if count > MOST_INTERACTIONS:
        raise InputError(
            f"the model would have {count:,} interactions, "
            f"and the limit is {MOST_INTERACTIONS:,}: {advice}"
        )
