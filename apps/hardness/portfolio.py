"""A fitted choice among solvers: a few short runs first, then the one that suits the instance."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .blend import TREES, Blend
from .encoding import Floats

Picks = NDArray[np.intp]
Presolvers = list[tuple[int, float]]
"""Solvers, by their column, each with the seconds that it gets."""

PENALTY = 10
"""PAR10: an unsolved instance counts as this many cut-offs."""
PRESOLVING_SHARES = (0.0, 0.02, 0.05)
"""Of the cut-off."""


@dataclass(frozen=True)
class Portfolio:
    """Here a matrix of `seconds` has a column for each solver, and infinity for a time-out."""

    regrets: Blend
    """Predicts each solver's log PAR10, less the mean over the solvers."""
    presolvers: Presolvers

    @classmethod
    def fit(
        cls,
        features: Floats,
        seconds: Floats,
        cutoff: float,
        random: np.random.RandomState,
        presolve: bool = True,
        trees: int = TREES,
    ) -> "Portfolio":
        costs = par10(seconds, cutoff)
        # Differences far below what an instance typically costs are not worth learning.
        negligible = min(cutoff / 1000, costs.mean(axis=0).min() / 100)
        logs = np.log10(costs.clip(max(negligible, 1e-9)))
        regrets = logs - logs.mean(axis=1, keepdims=True)
        blend = Blend.fit(features, regrets, np.zeros(regrets.shape, bool), random, trees)
        picks = blend.held_out.argmin(axis=1)
        shares = PRESOLVING_SHARES if presolve else (0.0,)
        presolvers = min(
            (_presolvers(seconds, share * cutoff) for share in shares),
            key=lambda steps: float(par10(elapsed(seconds, picks, steps), cutoff).mean()),
        )
        return cls(blend, presolvers)

    def pick(self, features: Floats) -> Picks:
        picks: Picks = self.regrets.predict(features)[0].argmin(axis=1)
        return picks


def par10(seconds: Floats, cutoff: float) -> Floats:
    return np.where(seconds < cutoff, seconds, PENALTY * cutoff)


def elapsed(
    seconds: Floats, picks: Picks, presolvers: Presolvers, feature_seconds: Floats | float = 0.0
) -> Floats:
    """The time of the presolvers in turn, then of the features, then of the pick from scratch."""
    total: Floats = feature_seconds + seconds[np.arange(len(picks)), picks]
    for solver, limit in reversed(presolvers):
        total = np.where(seconds[:, solver] <= limit, seconds[:, solver], limit + total)
    return total


def _presolvers(seconds: Floats, budget: float) -> Presolvers:
    """Greedily lengthen the run that solves the most further instances for each second."""
    limits = np.zeros(seconds.shape[1])
    while len(unsolved := np.sort(seconds[(seconds > limits).all(axis=1)], axis=0)):
        extra = unsolved - limits
        solved = np.arange(1, len(unsolved) + 1)[:, None]
        rates = solved / (extra + budget / 20) * (extra <= budget - limits.sum())
        if not rates.any():
            break
        row, solver = np.unravel_index(rates.argmax(), rates.shape)
        limits[solver] = unsolved[row, solver]
    return [(int(solver), float(limits[solver])) for solver in limits.argsort() if limits[solver]]
