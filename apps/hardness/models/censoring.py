"""A run that was cut off gives only a lower bound. These fill in how long it might have taken."""

from collections.abc import Callable

import numpy as np
from scipy.special import erfcx

from .encoding import Floats, Mask

ROUNDS = 3
REACH = 1.0
"""No run is taken to last more than this many decades beyond the longest one seen."""


def impute(
    times: Floats, censored: Mask, predict: Callable[[Floats], tuple[Floats, Floats]]
) -> Floats:
    """Schmee and Hahn's iteration: refit, and move each bound to the mean of the tail above it.

    `predict` fits to log times, and returns a mean and a deviation for each of them.
    """
    filled = times
    for _ in range(ROUNDS if censored.any() else 0):
        mean, deviation = predict(filled)
        deviation = np.maximum(deviation, 1e-6)
        excess = np.sqrt(2 / np.pi) / erfcx((times - mean) / deviation / np.sqrt(2))
        tail = np.clip(mean + deviation * excess, times, times.max(axis=0) + REACH)
        filled = np.where(censored, tail, times)
    return filled


def tied_at_the_top(times: Floats) -> Mask:
    """Which runs look like time-outs: several that share the longest time, but not all."""
    top: Mask = times == times.max()
    return top if 2 < top.sum() < top.size else np.zeros_like(top)
