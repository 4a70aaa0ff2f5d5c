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
    couplings, lower = model.couplings, states.copy()
    for state, fields in zip(lower, model.local_fields(states).copy(order="C"), strict=True):
        _descend(couplings.indptr, couplings.indices, couplings.data, state, fields)
    return lower


@kernel(allocates=False)
def _descend(starts: Any, neighbours: Any, weights: Floats, state: Spins, fields: Floats) -> None:
    for _ in range(MOST_PASSES):
        settled = True
        for spin in range(len(state)):
            if state[spin] * fields[spin] > 0:
                state[spin], settled = -state[spin], False
                for edge in range(starts[spin], starts[spin + 1]):
                    fields[neighbours[edge]] += 2 * state[spin] * weights[edge]
        if settled:
            return
