"""What the counts of equal rows show about how a table was copied or rescaled."""

import numpy as np

from .columns import Bits, Floats, Integers

NEARLY = 0.9
FEW_REPEATS = 0.02
"""Up to this share of a class, repeats cannot move validation by more than a point or two."""
FEWEST_FOR_A_FACTOR = 8
"""Fewer counts often share a factor by chance."""
LARGEST_TRIED_FACTOR = 20
SMALL_CELL = 10
"""Where the usual count is larger, a class that a pattern lacks is absent for a reason."""
MOST_OBSERVATIONS = 1e7


def seldom_repeat(labels: Integers, counts: Floats, firsts: Bits | int = 1) -> bool:
    """Whether all that the rows count for beyond `firsts` is too little to matter in any class."""
    repeats = np.bincount(labels, np.maximum(counts - firsts, 0))
    return bool((repeats <= FEW_REPEATS * np.bincount(labels, counts)).all())


def are_tallies(weights: Floats) -> bool:
    """Whether most are the lightest and the others multiples of it, as when rows were counted."""
    multiples = weights / weights.min()
    return bool(np.median(multiples) == 1 and np.allclose(multiples, multiples.round(), rtol=1e-9))


def common_factor(counts: Floats) -> int:
    return int(np.gcd.reduce(counts.astype(np.int64)))


def factors_by_class(counts: Floats, labels: Integers) -> Floats:
    """For each row, how often its class was copied, alone or with the whole table."""
    factors = np.full(len(counts), float(common_factor(counts)))
    for label in np.flatnonzero(np.bincount(labels) >= FEWEST_FOR_A_FACTOR):
        own = counts[labels == label]
        factor = common_factor(own)
        if own.max() > factor:  # a few rows that were added or lost must not hide the factor
            trials = (factor * each for each in range(LARGEST_TRIED_FACTOR, 0, -1))
            factor = next(trial for trial in trials if (own % trial == 0).mean() >= NEARLY)
        factors[labels == label] = factor
    return factors


def before_oversampling(counts: Floats, labels: Integers, cell: Integers) -> Floats:
    """The counts, with those of a class that was oversampled at random divided by their median.

    A rare class is in fewer patterns than a common one, and has fewer rows in each. Oversampled, it
    is in as few patterns as before, but has more rows in them. Rows of one pattern and class share
    a `cell`.
    """
    sizes = np.bincount(cell, counts)
    classes = labels[np.unique(cell, return_index=True)[1]]
    spread = np.bincount(classes)
    usual = np.median(sizes[classes == spread.argmax()])
    is_narrow = (spread >= FEWEST_FOR_A_FACTOR) & (spread <= 3 / 4 * spread.max())
    for label in np.flatnonzero(is_narrow):
        own = sizes[classes == label]
        if usual <= SMALL_CELL and (own > usual).mean() >= 2 / 3:
            originals = np.maximum(np.rint(counts / np.median(own)), 1)
            counts = np.where(labels == label, originals, counts)
    return counts


def whole_multiples(weights: Floats) -> Floats:
    """The smallest whole numbers in these proportions or, failing that, multiples of the least."""
    ratios = np.minimum(weights, weights.min() * MOST_OBSERVATIONS) / weights.min()
    trials = np.outer(np.arange(1, 10_001), np.unique(ratios)[:30])
    fitting = np.abs(trials - trials.round()).max(axis=1) < 1e-6
    return np.asarray((ratios * (1 + fitting.argmax())).round())
