"""Kernel regression (a Gaussian process's mean), whose leave-one-out errors come for free."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist, pdist, squareform

from .censoring import impute
from .encoding import Floats, Labels, Mask

BLOCK_ROWS = 2500
"""The cost is cubic in the rows, so more are dealt into blocks, whose fits are averaged."""
NOISE_LEVELS = (0.02, 0.2, 2.0)
TYPICAL_DISTANCE = 1.5


@dataclass(frozen=True)
class Smoothed:
    targets: Floats
    """With the censored ones filled in."""
    held_out: Floats
    """Each row's prediction from the rows of other groups."""
    coefficients: Floats


def feature_weights(points: Floats, importances: Floats) -> Floats:
    """Useful features count for more in a distance."""
    weights = np.sqrt(importances)
    distances = pdist(points[:: len(points) // 300 + 1] * weights, "cityblock")
    return weights * TYPICAL_DISTANCE / (distances.mean() if distances.any() else 1)


def similarities(points: Floats, others: Floats) -> Floats:
    near: Floats = np.exp(-cdist(points, others, "cityblock"))
    return near


def block_count(rows: int) -> int:
    return -(-rows // BLOCK_ROWS)


def smooth(points: Floats, targets: Floats, censored: Mask, groups: Labels) -> Smoothed:
    """The prediction is ``targets.mean(axis=0) + similarities(new, points) @ coefficients``."""
    whole = Smoothed(*np.empty((3, *targets.shape)))
    order = np.random.default_rng(0).permutation(len(points))
    blocks = np.array_split(order, block_count(len(points)))
    for rows in blocks:
        part = _smooth_block(points[rows], targets[rows], censored[rows], groups[rows])
        whole.targets[rows], whole.held_out[rows] = part.targets, part.held_out
        whole.coefficients[rows] = part.coefficients / len(blocks)
    return whole


def _smooth_block(points: Floats, targets: Floats, censored: Mask, groups: Labels) -> Smoothed:
    kernel = np.exp(-squareform(pdist(points, "cityblock")))
    inverse = min(
        (np.linalg.inv(kernel + noise * np.eye(len(points))) for noise in NOISE_LEVELS),
        key=lambda inverse: float(np.square(_held_out(inverse, targets, groups) - targets).sum()),
    )
    filled = impute(targets, censored, lambda times: _given_the_others(inverse, times))
    coefficients = inverse @ (filled - filled.mean(axis=0))
    return Smoothed(filled, _held_out(inverse, filled, groups), coefficients)


def _held_out(inverse: Floats, targets: Floats, groups: Labels) -> Floats:
    """Each row's mean without its group, whose help would make a new instance look predictable."""
    errors: Floats = inverse @ (targets - targets.mean(axis=0))
    for group in np.unique(groups):
        rows = np.flatnonzero(groups == group)
        errors[rows] = np.linalg.solve(inverse[rows[:, None], rows], errors[rows])
    return targets - errors


def _given_the_others(inverse: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """Each row's mean and deviation."""
    precision = inverse.diagonal()[:, None]
    errors = inverse @ (targets - targets.mean(axis=0)) / precision
    return targets - errors, np.sqrt((errors**2 * precision).mean(axis=0) / precision)
