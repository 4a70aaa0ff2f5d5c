"""Random searches on which the forecasts are judged. None of them may guide a change to those."""

from collections.abc import Callable
from typing import Any, NamedTuple

import dimod
import numpy as np
from numpy.random import Generator, default_rng

import pebblpy
from pebblpy.apps import knapsack, mma
from pebblpy.apps.anneal.problems.unconstrained import Qubo
from pebblpy.apps.qubo.exact import exact_problem

Problem = pebblpy.BaseProblem[Any]
LARGEST_WEIGHT = 10**7


def ordinal_mma(random: Generator, size: int) -> Problem:
    """Thresholds of answers on a scale of four, most of them low."""
    answers = random.choice(4, (1400, size // 3, 1), p=[0.4, 0.3, 0.2, 0.1])
    return _mma(random, (answers > np.arange(3)).reshape(1400, -1), random.gamma(2, size=1400))


def drifting_mma(random: Generator, size: int) -> Problem:
    """Each feature is a noisy copy of the one before."""
    flips = random.random((1600, size)) < np.append(0.5, np.full(size - 1, 0.25))
    return _mma(random, flips.cumsum(axis=1) % 2 == 1, np.ones(1600))


def basket_mma(random: Generator, size: int) -> Problem:
    """Some rows have few features, and some have most."""
    features = random.random((1000, size)) < random.beta(3, 4, (1000, 1))
    return _mma(random, features, random.uniform(0.5, 1, 1000))


def rare_class_mma(random: Generator, size: int) -> Problem:
    return _mma(random, random.random((2500, size)) < 0.45, random.random(2500), positive=0.15)


def _mma(random: Generator, features: Any, weights: Any, positive: float = 0.5) -> Problem:
    labels = random.random(len(weights)) < positive
    surplus = weights[labels].sum() / weights[~labels].sum()
    return mma.DominanceMMA(mma.Instance(features, labels, weights * np.where(labels, 1, surplus)))


def exponential_knapsack(random: Generator, size: int) -> Problem:
    return _knapsack(random, size, np.expm1)


def saturating_knapsack(random: Generator, size: int) -> Problem:
    return _knapsack(random, size, np.tanh)


def wavy_knapsack(random: Generator, size: int) -> Problem:
    return _knapsack(random, size, lambda weights: weights + 0.1 + np.sin(6 * weights) / 20)


def _knapsack(random: Generator, size: int, worth: Callable[[Any], Any]) -> Problem:
    """An item's value is a smooth function of its weight, which makes the search hard."""
    weights = random.integers(1, LARGEST_WEIGHT, size)
    values = np.ceil(LARGEST_WEIGHT * worth(weights / LARGEST_WEIGHT)).astype(int)
    return knapsack.Knapsack(knapsack.Instance(weights.sum() * 2 // 5, weights, values))


def bipartite_qubo(random: Generator, size: int) -> Problem:
    """Couplings only between two halves, as in a restricted Boltzmann machine."""
    side = np.arange(size) % 2
    return _qubo(random.normal(size=(size, size)) * (side != side[:, None]), "SPIN")


def long_range_qubo(random: Generator, size: int) -> Problem:
    """Spins in a row, with couplings that fall off with the distance."""
    apart = np.abs(np.arange(size) - np.arange(size)[:, None])
    return _qubo(random.normal(size=(size, size)) / np.sqrt(1 + apart), "SPIN")


def weighted_cut_qubo(random: Generator, size: int) -> Problem:
    return _qubo(random.geometric(0.6, (size, size)) - 1, "SPIN")


def modular_qubo(random: Generator, size: int) -> Problem:
    """Bits in four groups, with weaker couplings between the groups."""
    group = np.arange(size) % 4
    strength = np.where(group == group[:, None], 1, 0.4)
    return _qubo(random.uniform(-1, 1, (size, size)) * strength, "BINARY")


def _qubo(matrix: Any, vartype: str) -> Problem:
    upper = np.triu(matrix, k=vartype == "SPIN").astype(float)
    return exact_problem(Qubo(dimod.BQM(upper, vartype)))


class Family(NamedTuple):
    make: Callable[[Generator, int], Problem]
    first_size: int
    growth: float
    """From one instance to the next. It about doubles the time, where the size decides that."""

    def __str__(self) -> str:
        return self.make.__name__.replace("_", " ")

    def problem(self, size: float, seed: int) -> Problem:
        return self.make(default_rng(seed), round(size))


FAMILIES = [
    Family(ordinal_mma, 69, 1.1),
    Family(drifting_mma, 66, 1.12),
    Family(basket_mma, 68, 1.12),
    Family(rare_class_mma, 78, 1.15),
    Family(exponential_knapsack, 630, 1.005),
    Family(saturating_knapsack, 640, 1.005),
    Family(wavy_knapsack, 1200, 1.005),
    Family(bipartite_qubo, 103, 1.05),
    Family(long_range_qubo, 126, 1.05),
    Family(weighted_cut_qubo, 112, 1.05),
    Family(modular_qubo, 180, 1.03),
]
