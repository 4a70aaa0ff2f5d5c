"""Random numbers for kernels. The state is an integer that stays in a register."""

from typing import Any

import numpy as np

from pebblpy.compiled import kernel


@kernel(allocates=False)
def advance(state: int) -> int:
    """The next state of Marsaglia's xorshift generator. All 64 bits are usable, and it is not 0."""
    state ^= state << 13
    state ^= (state >> 7) & (2**57 - 1)
    return state ^ (state << 17)


@kernel(allocates=False)
def uniform(state: int) -> float:
    """A number strictly between 0 and 1."""
    return float(np.float64((state >> 12) & (2**52 - 1)) + 0.5) * 2.0**-52


@kernel(allocates=False)
def below(state: int, count: int) -> int:
    """A whole number from 0 to ``count - 1``, for a count under 2**31."""
    return (((state >> 32) & (2**32 - 1)) * count) >> 32


def seed(rng: np.random.Generator) -> Any:
    """A first state. It is never 0, which the generator could not leave."""
    return rng.integers(1, 2**63)  # NumPy's integers wrap round even where nothing is compiled
