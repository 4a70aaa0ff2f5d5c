"""From many rules to a few: stepwise selection, with weights from a logistic regression."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pebblpy import clock

from .examples import Floats

RIDGE = 1.5
RIDGE_PER_RARE_ROW = 0.01
"""The penalty on squared weights is lower for a class with few rows, which it would drown."""
RULE_COST = 0.5
CONDITION_COST = 1.0
"""A rule must raise the log-likelihood by its cost, and by this for each of its conditions."""


class Selection(NamedTuple):
    rules: list[int]
    weights: Floats
    """The intercept, and then one for each rule, as log-odds of the positive class."""
    loss: float


def select_rules(
    covers: NDArray[np.bool_],
    degrees: NDArray[np.intp],
    positive: NDArray[np.bool_],
    counts: Floats,
    max_rules: int,
    deadline: float = math.inf,
) -> Selection:
    """Choose among the rows of `covers`, an array of shape (rules, examples)."""
    return _Stepwise(covers, RULE_COST + CONDITION_COST * degrees, positive, counts).run(
        max_rules, deadline
    )


class _Stepwise:
    def __init__(
        self, covers: NDArray[np.bool_], costs: Floats, positive: NDArray[np.bool_], counts: Floats
    ) -> None:
        self.covers, self.costs = covers.astype(np.float32), costs
        self.positive, self.counts = positive, counts
        rare_rows = min(counts[positive].sum(), counts[~positive].sum())
        self.ridge = min(RIDGE, RIDGE_PER_RARE_ROW * float(rare_rows))

    def run(self, max_rules: int, deadline: float) -> Selection:
        """Add the best rule and drop any that it made needless, for as long as that pays."""
        current = self._fit([], np.zeros(1))
        while len(current.rules) < max_rules:
            if (rule := self._most_promising(current)) is None:
                break
            larger = self._fit([*current.rules, rule], np.append(current.weights, 0))
            # On a handful of rows no rule pays, and yet one is better than none.
            if current.rules and larger.loss >= current.loss:
                break
            current = self._pruned(larger)
            if clock() > deadline:
                break
        return current

    def _most_promising(self, current: Selection) -> int | None:
        """The rule with the best gain in one Newton step, given what the others can explain."""
        design = self._design(current.rules)
        residuals, curvature, hessian = self._derivatives(design, current.weights)
        products = self.covers @ np.vstack([design * curvature, residuals]).T.astype(np.float32)
        overlap, gradient = products[:, :-1], products[:, -1]

        def unexplained(gram: Floats) -> Floats:
            return np.asarray(
                overlap[:, 0] - (overlap @ np.linalg.pinv(gram) * overlap).sum(axis=1)
            )

        gains = gradient**2 / (2 * (unexplained(hessian) + self.ridge)) - self.costs
        # The ridge would reward saying a thing twice, as a rule and its opposite do.
        is_new = unexplained(design * curvature @ design.T) > 1e-4 * overlap[:, 0]
        is_new[current.rules] = False
        return int(np.where(is_new, gains, -math.inf).argmax()) if is_new.any() else None

    def _pruned(self, current: Selection) -> Selection:
        while len(current.rules) > 1:
            *_, hessian = self._derivatives(self._design(current.rules), current.weights)
            worth = (current.weights**2 / (2 * np.linalg.inv(hessian).diagonal()))[1:]
            weakest = int((worth - self.costs[current.rules]).argmin())
            rules = current.rules[:weakest] + current.rules[weakest + 1 :]
            smaller = self._fit(rules, np.delete(current.weights, weakest + 1))
            if smaller.loss >= current.loss:
                break
            current = smaller
        return current

    def _fit(self, rules: list[int], weights: Floats) -> Selection:
        """Newton's method from `weights`, halving a step until it lowers the loss."""
        design = self._design(rules)
        loss = self._loss(design, weights)
        while True:
            residuals, _, hessian = self._derivatives(design, weights)
            descent = design @ residuals - self._ridges(weights) * weights
            step = np.linalg.solve(hessian, descent)
            while step @ descent > 1e-4 and self._loss(design, weights + step) >= loss:
                step /= 2
            if step @ descent <= 1e-4:
                return Selection(rules, weights, loss + self.costs[rules].sum())
            weights = weights + step
            loss = self._loss(design, weights)

    def _design(self, rules: list[int]) -> Floats:
        return np.vstack([np.ones(len(self.counts)), self.covers[rules]])

    def _loss(self, design: Floats, weights: Floats) -> float:
        margins = np.where(self.positive, 1, -1) * (weights @ design)
        return float(
            self.counts @ np.logaddexp(0, -margins) + self._ridges(weights) @ weights**2 / 2
        )

    def _derivatives(self, design: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
        """Each example's residual and curvature, and the Hessian of the loss."""
        probability = (1 + np.tanh(weights @ design / 2)) / 2
        curvature = self.counts * probability * (1 - probability)
        hessian = design * curvature @ design.T + np.diag(self._ridges(weights))
        return self.counts * (self.positive - probability), curvature, hessian

    def _ridges(self, weights: Floats) -> Floats:
        """The intercept goes almost free."""
        return np.append(1e-6, np.full(len(weights) - 1, self.ridge))
