"""A genetic algorithm."""

import math

import numpy as np

from ..core.model import Model
from ..core.walks import Walk, WalkingSampler

POPULATION = 64
ELITE = 4
MOST_GENES = 4_000_000
"""A huge model gets a smaller population, so that a generation stays short."""


class GeneticSampler(WalkingSampler):
    """Tournaments of two, uniform crossover, and one mutation a child. A sweep is a generation."""

    name = "ga"
    takes_polynomials = True

    def walk(self, model: Model, rng: np.random.Generator) -> Walk:
        size = int(np.clip(MOST_GENES // model.size, 2 * ELITE, POPULATION))
        population, lowest = model.random_states(size, rng), math.inf
        children = np.arange(ELITE, size)
        while True:
            energies = model.energies(population)
            population = population[np.argsort(energies)]
            yield 1, population[0].copy() if energies.min() < lowest else None
            lowest = energies.min()
            mothers, fathers = population[rng.integers(size, size=(2, 2, len(children))).min(0)]
            from_mother = rng.integers(2, size=mothers.shape, dtype=bool)
            population[children] = np.where(from_mother, mothers, fathers)
            population[children, rng.integers(model.size, size=len(children))] *= -1
