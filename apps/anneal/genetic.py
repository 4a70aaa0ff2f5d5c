"""A genetic algorithm."""

import math

import numpy as np

from .model import Model
from .walks import Walk, WalkingSampler

POPULATION = 64
ELITE = 4


class GeneticSampler(WalkingSampler):
    """Tournaments of two, uniform crossover, and one mutation a child. A sweep is a generation."""

    name = "ga"
    takes_polynomials = True

    def walk(self, model: Model, rng: np.random.Generator) -> Walk:
        population, lowest = model.random_states(POPULATION, rng), math.inf
        children = np.arange(ELITE, POPULATION)
        while True:
            energies = model.energies(population)
            population = population[np.argsort(energies)]
            yield 1, population[0].copy() if energies.min() < lowest else None
            lowest = energies.min()
            mothers, fathers = population[
                rng.integers(POPULATION, size=(2, 2, len(children))).min(0)
            ]
            population[children] = np.where(
                rng.integers(2, size=mothers.shape, dtype=bool), mothers, fathers
            )
            population[children, rng.integers(model.size, size=len(children))] *= -1
