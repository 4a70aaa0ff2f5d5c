"""A fitted choice among solvers: a few short runs first, then the one that suits the instance."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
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
MARGINS = (0.0, 0.1, 0.3)
"""In decades."""
NEVER = 100.0
"""The margin with which the single best is always picked."""
LEAST_EXPLAINED = 0.05
"""Of the variance of held-out regrets. Features that are only noise seldom explain as much."""


@dataclass(frozen=True)
class Portfolio:
    """Here a matrix of `seconds` has a column for each solver, and infinity for a time-out."""

    regrets: Blend
    """Predicts each solver's log PAR10, less the mean over the solvers."""
    presolvers: Presolvers
    single_best: int
    margin: float
    """By how much another solver must look better than the single best, to be picked."""

    @classmethod
    def fit(
        cls,
        features: Floats,
        seconds: Floats,
        cutoff: float,
        random: np.random.RandomState,
        cases: NDArray[Any] | None = None,
        presolve: bool = True,
        trees: int = TREES,
    ) -> "Portfolio":
        """Rows with equal `cases` are repeats. They are averaged, lest one predict another."""
        costs = par10(seconds, cutoff)
        labels = np.arange(len(costs)) if cases is None else cases
        case_of, _ = pd.factorize(labels, use_na_sentinel=False)
        distinct = features[np.unique(case_of, return_index=True)[1]]
        regrets = _regrets(pd.DataFrame(costs).groupby(case_of).mean().to_numpy(), cutoff)
        blend = Blend.fit(distinct, regrets, np.zeros(regrets.shape, bool), random, trees)
        margins = MARGINS if _predicts(blend) else (NEVER,)
        shares = PRESOLVING_SHARES if presolve else (0.0,)
        schedules = [_presolvers(seconds, share * cutoff) for share in shares]
        single_best = int(costs.mean(axis=0).argmin())
        options = [cls(blend, steps, single_best, m) for steps in schedules for m in margins]

        def held_out_cost(option: Portfolio) -> float:
            taken = elapsed(seconds, option._least(blend.held_out)[case_of], option.presolvers)
            return float(par10(taken, cutoff).mean())

        return min(options, key=held_out_cost)

    @property
    def is_constant(self) -> bool:
        return self.margin >= NEVER

    def pick(self, features: Floats) -> Picks:
        return self._least(self.regrets.predict(features)[0])

    def stages(self, features: Floats, seconds: Floats, feature_seconds: Floats) -> Floats:
        """Each row's time: by the pick alone, with the presolvers, and with the features too."""
        picks = self.pick(features)
        alone, presolved = (elapsed(seconds, picks, steps) for steps in ([], self.presolvers))
        whole = elapsed(seconds, picks, self.presolvers, feature_seconds)
        return np.column_stack([alone, presolved, whole])

    def _least(self, regrets: Floats) -> Picks:
        is_single_best = np.arange(regrets.shape[1]) == self.single_best
        picks: Picks = (regrets - self.margin * is_single_best).argmin(axis=1)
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


def _regrets(costs: Floats, cutoff: float) -> Floats:
    # Differences far below what an instance typically costs are not worth learning.
    negligible = min(cutoff / 1000, costs.mean(axis=0).min() / 100)
    logs = np.log10(costs.clip(max(negligible, 1e-9)))
    regrets: Floats = logs - logs.mean(axis=1, keepdims=True)
    return regrets


def _predicts(regrets: Blend) -> bool:
    """PAR10 cannot tell: a few time-outs decide it, so some margin may look good by luck."""
    unexplained = np.mean((regrets.held_out - regrets.targets) ** 2)
    return bool(unexplained < (1 - LEAST_EXPLAINED) * regrets.targets.var(axis=0).mean())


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
