"""Answers that share no code with the solver."""

from fractions import Fraction
from itertools import combinations

import numpy as np


def every_packing(capacity, weights, values):
    """Each feasible solution with its exact value."""
    items = range(len(weights))
    subsets = (subset for size in range(len(items) + 1) for subset in combinations(items, size))
    return {
        subset: sum(values[item] for item in subset)
        for subset in subsets
        if sum(weights[item] for item in subset) <= capacity
    }


def best_by_dynamic_programming(instance):
    """For whole, positive weights."""
    best = np.zeros(instance.capacity + 1, np.int64)
    for weight, value in zip(instance.weights, instance.values, strict=True):
        best[weight:] = np.maximum(best[weight:], best[:-weight] + value)
    return best[-1]


def as_reported(value):
    return int(value) if Fraction(value).denominator == 1 else float(value)
