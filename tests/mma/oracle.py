"""Brute force, and the comparison of both methods with it."""

import itertools
import math

import numpy as np
import pytest

import pebblpy
from pebblpy.apps.mma import DominanceMMA, Instance, Monomial, PublishedMMA

METHODS = [DominanceMMA, PublishedMMA]


def cover_of(instance, monomial):
    return frozenset(np.flatnonzero(monomial.covers(instance.features) & (instance.weights > 0)))


def value_of(instance, cover):
    return abs(
        math.fsum(np.where(instance.labels, 1, -1)[list(cover)] * instance.weights[list(cover)])
    )


def all_covers(instance, max_degree=None):
    """The value of every cover of a consistent monomial, built up one feature at a time."""
    degrees = {cover_of(instance, Monomial()): 0}
    for feature in range(instance.features.shape[1]):
        halves = [cover_of(instance, Monomial((2 * feature + negated,))) for negated in (0, 1)]
        for (cover, degree), half in itertools.product(list(degrees.items()), halves):
            if degree != max_degree:
                degrees[cover & half] = min(degree + 1, degrees.get(cover & half, math.inf))
    return {cover: value_of(instance, cover) for cover in degrees}


def awkward_instance(seed):
    """A small instance with a random mix of the things that trip solvers up."""
    rng = np.random.default_rng(seed)
    wide = rng.random() < 0.15
    rows = rng.integers(1, 8 if wide else 40)
    levels = rng.choice([2, 2, 3, 5])
    attributes = rng.integers(33, 80) if wide else rng.integers(0, 7 if levels == 2 else 4)
    values = rng.integers(levels, size=(rows, attributes, 1))
    features = (values >= np.arange(1, levels)).reshape(rows, -1) ^ (rng.random() < 0.3)
    if rng.random() < 0.3:
        extra = np.column_stack([features[:, :2], ~features[:, -1:], np.arange(rows) >= 0])
        features = rng.permutation(np.column_stack([features, extra]), axis=1)
    if rng.random() < 0.3:
        features = features[rng.integers(rows, size=rows)]
    labels = rng.random(rows) < rng.choice([0, 0.2, 0.5, 0.5, 0.5, 1])
    weights = [np.ones(rows), rng.random(rows), rng.random(rows) ** 30][rng.choice([0, 1, 1, 2])]
    weights[rng.random(rows) < rng.choice([0, 0.3, 1], p=[0.6, 0.38, 0.02])] = 0
    return Instance(features, labels, weights * rng.choice([1, 1 / rows, 1e-200, 1e200]))


def check_solutions(instance, max_degree, solutions):
    """Each is within the limit, consistent, irredundant and rightly valued. None repeats."""
    covers = [cover_of(instance, monomial) for _, monomial in solutions]
    assert len(set(covers)) == len(covers)
    for (value, monomial), cover in zip(solutions, covers, strict=True):
        assert value == near(value_of(instance, cover), instance)
        assert max_degree is None or monomial.degree <= max_degree
        assert len({literal // 2 for literal in monomial.literals}) == monomial.degree
        for dropped in monomial.literals:
            assert cover_of(instance, Monomial(tuple({*monomial.literals} - {dropped}))) != cover


def near(expected, instance):
    return pytest.approx(expected, rel=0, abs=3e-12 * instance.weights.sum())


def unaided(problem):
    """Without the local search, which finds most answers to a small instance by itself."""
    problem.initial_solutions = list
    return problem


def check_against_brute_force(instance, max_degree, best, aided=False, **options):
    """Returns the enumeration, which both methods must give to the last bit."""
    expected = sorted(all_covers(instance, max_degree).values(), reverse=True)
    lists = []
    for method in METHODS:
        problem = method(instance, max_degree)
        problem = problem if aided else unaided(problem)
        plain = pebblpy.solve(problem, **options)
        assert plain.status == "optimal"
        assert plain.value == near(expected[0], instance)
        check_solutions(instance, max_degree, plain.solutions)
        lists.append(pebblpy.solve(problem, best=best, **options).solutions)
        assert [value for value, _ in lists[-1]] == near(expected[:best], instance)
        check_solutions(instance, max_degree, lists[-1])
    assert lists[0] == lists[1]
    return lists[0]
