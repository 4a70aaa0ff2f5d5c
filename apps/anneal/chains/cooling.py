"""Takes chains from hot to cold."""

from collections.abc import Generator
from typing import Any

import numpy as np

from ..core.model import Floats, Model, Spins
from ..core.run import Stages
from .metropolis import Chains

CORNERS = [0, 0.02, 0.95, 1]
"""The shares of the way at which a schedule starts, is hot, is cold, and ends."""
STEPS_PER_STAGE = 128
MOST_SWEEPS_PER_VARIABLE = 200
"""Given more time than this, another read is of more use than a longer one."""


def longest_seconds(model: Model, chains: Chains) -> float:
    return MOST_SWEEPS_PER_VARIABLE * model.size * chains.work * 1e-9


def anneal(chains: Chains, hot: Any, cold: Any, stages: Stages) -> Generator[None, None, int]:
    """Cool from random states, and return the number of sweeps.

    A temperature is one number, or one for each chain.
    """
    chains.randomise()
    sweeps = 0
    for shares in stages:
        # Sweeps share a temperature in small groups, since a power costs as much as a few flips.
        group = len(shares) // STEPS_PER_STAGE + 1
        steps = _temperatures(shares[::-group][::-1], hot, cold) * np.ones(chains.count)
        chains.sweep(steps.repeat(group, axis=0)[-len(shares) :])
        sweeps += len(shares)
        yield
    return sweeps


def ranked_states(chains: Chains) -> Spins:
    return chains.states()[np.argsort(chains.energies(), kind="stable")]


def _temperatures(shares: Floats, hot: Floats, cold: Floats) -> Floats:
    """A row for each share of the way, with a column for each chain's pair of temperatures.

    A power of the temperature falls evenly: nearly linear cooling over a narrow range, and nearly
    geometric over many scales. Brief ends reach past the range, and the last sweep is a descent.
    """
    power = 2.5 / np.maximum(np.log(hot / cold), 4)
    way = np.interp(shares, CORNERS, [0, 0, 1, 1])[:, None]
    beyond = np.interp(shares, CORNERS, [2, 1, 1, 0])[:, None]
    cooled: Floats = (1 + way * ((cold / hot) ** power - 1)) ** (1 / power)
    return beyond * hot * cooled
