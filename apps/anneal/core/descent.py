"""Single flips in double precision, until none gains."""

from typing import Any

from pebblpy.compiled import kernel

from .model import Floats, Ising, Model, Spins

MOST_PASSES = 50
"""Rounding could make two states each look better than the other."""


def descended(model: Model, states: Spins) -> Spins:
    """Local minima below the states of an Ising model. Other models' states stay as they are."""
    if not isinstance(model, Ising):
        return states
    lower = states.copy()
    for state, fields in zip(lower, model.local_fields(states).copy(order="C"), strict=True):
        _descend(model.rows, state, fields)
    return lower


@kernel(allocates=False)
def _descend(rows: Any, state: Spins, fields: Floats) -> None:
    for _ in range(MOST_PASSES):
        settled = True
        for spin in range(len(state)):
            if state[spin] * fields[spin] > 0:
                flip(rows, spin, state, fields)
                settled = False
        if settled:
            return


@kernel(allocates=False)
def flip(rows: Any, spin: int, state: Spins, fields: Floats) -> None:
    starts, neighbours, weights = rows
    state[spin] = -state[spin]
    for edge in range(starts[spin], starts[spin + 1]):
        fields[neighbours[edge]] += 2 * state[spin] * weights[edge]
