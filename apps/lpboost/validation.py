"""What the scores of held-out examples say about a model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .columns import Floats, Integers
from .examples import Examples, Votes
from .model import softmax

LEAST_SCALE = 0.5
"""Rules that need more damping than this should lose the validation, and not be hidden."""
PRIOR = 20.0
"""How firmly a calibration is held at changing nothing."""


class Scored(NamedTuple):
    scores: Floats
    """An array of shape (classes, examples)."""
    labels: Integers
    weights: Floats

    @classmethod
    def of(cls, examples: Examples, votes: Sequence[Votes]) -> "Scored":
        return cls(examples.scores(votes), examples.labels, examples.weights)

    @classmethod
    def joining(cls, parts: Sequence["Scored"]) -> "Scored":
        scores, labels, weights = zip(*parts, strict=True)
        return cls(np.hstack(scores), np.hstack(labels), np.hstack(weights))

    @property
    def accuracy(self) -> float:
        return float(np.average(self.scores.argmax(axis=0) == self.labels, weights=self.weights))

    @property
    def log_loss(self) -> float:
        likelihoods = softmax(self.scores)[self.labels, np.arange(len(self.labels))]
        return float(-np.average(np.log(likelihoods + 1e-300), weights=self.weights))


class Calibration(NamedTuple):
    """Undoes the shrinkage of the weights: a score becomes ``scale * score + shift``."""

    scale: float
    shifts: Floats

    @classmethod
    def none(cls, classes: int) -> "Calibration":
        return cls(1.0, np.zeros(classes))

    def apply(self, scored: Scored) -> Scored:
        return scored._replace(scores=self.scale * scored.scores + self.shifts[:, np.newaxis])


def calibrate(scored: Scored, shifting: bool = True) -> Calibration:
    """The likeliest calibration, by Newton's method."""
    scores, labels, weights = scored
    classes = len(scores)
    truth = labels == np.arange(classes)[:, np.newaxis]
    priors = np.append(PRIOR, np.full(classes, PRIOR if shifting else 1e12))

    def objective(change: Floats) -> float:
        loss = Calibration(1 + change[0], change[1:]).apply(scored).log_loss * weights.sum()
        return float(loss + priors @ change**2 / 2)

    change = np.zeros(1 + classes)
    for _ in range(20):
        shares = softmax((1 + change[0]) * scores + change[1:, np.newaxis])
        centred, mass = scores - (shares * scores).sum(axis=0), shares * weights
        errors = truth * weights - mass
        hessian = np.diag(priors + np.append((mass * centred**2).sum(), mass.sum(axis=1)))
        hessian[1:, 1:] -= mass @ shares.T
        hessian[0, 1:] = hessian[1:, 0] = (mass * centred).sum(axis=1)
        descent = np.append((errors * scores).sum(), errors.sum(axis=1)) - priors * change
        step = np.linalg.solve(hessian, descent)
        if step @ descent < 1e-3:
            break
        while step @ descent > 1 and objective(change + step) > objective(change):
            step /= 2
        change += step
    return Calibration(max(1 + float(change[0]), LEAST_SCALE), change[1:])
