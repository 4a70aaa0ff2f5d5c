"""Lowers a QUBO's penalties to what they need to be, since high ones are barriers to a walk."""

from typing import Any

import numpy as np
from scipy import sparse

from pebblpy.compiled import kernel

from ..core.model import Floats, Ising, OfBits

MARGIN = 1 + 1 / 32
"""Any factor above 1 is safe; small ones anneal best."""


def softened(model: Ising) -> Ising:
    """A model with the same ground states, whose local minima are the original's too.

    If two bits cost more together than one of them can ever gain, no local minimum has both.
    """
    if not isinstance(model, OfBits):
        return model
    starts, others, weights = model.rows
    enough = np.empty(model.size)
    _fill_enough(starts, weights, model.linear, enough)
    if weights.max(initial=0) <= enough.min():
        return model
    lesser = np.minimum(enough.repeat(np.diff(starts)), enough[others])
    lowered = np.minimum(weights, lesser, out=lesser)
    couplings = sparse.csr_array((lowered, others, starts), shape=model.couplings.shape)
    return OfBits.of(model.linear, couplings, model.constant)


@kernel(allocates=False)
def _fill_enough(starts: Any, couplings: Floats, linear: Floats, enough: Floats) -> None:
    """The coupling that outweighs each bit's gain. A bit with none is left to `Reduction`."""
    for bit in range(len(linear)):
        gain = -linear[bit] / 4
        for coupling in couplings[starts[bit] : starts[bit + 1]]:
            gain -= min(coupling, 0.0)
        enough[bit] = MARGIN * gain if gain > 0 else np.inf
