"""The path of penalties: which to try next, and which step to keep.

The model first grows under a falling penalty, until validation stops improving. The best step is
then pruned under rising fees, for as long as validation is hardly the worse. With no cap on
the rules only accuracy is wanted, and nothing is pruned.
"""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from .examples import Examples, Votes
from .penalty import Penalty
from .result import PathPoint, Validation
from .validation import Calibration, Scored, calibrate

STRENGTH_RATIO = 0.6
LEAST_STRENGTH = 0.03
PATIENCE = 2
"""Growth ends after this many steps that do not improve validation."""
LEAST_IMPROVEMENT = 1e-3
"""The share by which a grown model must lower the log-loss, to be chosen over an earlier one."""
PRUNING_FEES = (0.4, 1.2, 3.6)
SIZE_SHARE, LEAST_SIZE_PRICE = 5e-3, 1e-3
"""Dropping all conditions would be worth this share of the log-loss, plus a little."""
PRUNING_PATIENCE = 5e-3
"""Pruning ends once it has raised the log-loss by this much more than it could ever be worth."""

Models = list[list[Votes]]
"""The model of all the rows, and then that of each fold."""


class Step(NamedTuple):
    penalty: Penalty
    models: Models
    calibration: Calibration
    point: PathPoint

    @classmethod
    def judged(cls, penalty: Penalty, models: Models, scored: list[Scored]) -> "Step":
        """`scored` is for the first model's own rows, and each other's held-out rows."""
        fitted, *folds = scored
        calibration, validation = Calibration.none(len(fitted.scores)), None
        if folds:
            calibration = calibrate(held_out := Scored.joining(folds))
            held_out = calibration.apply(held_out)
            by_fold = tuple(calibration.apply(fold).accuracy for fold in folds)
            validation = Validation(held_out.accuracy, held_out.log_loss, by_fold)
        lengths = [len(rule) for votes in models[0] for rule in votes if rule]
        point = PathPoint(
            penalty.strength, penalty.fee, len(lengths), sum(lengths), fitted.log_loss, validation
        )
        return cls(penalty, models, calibration, point)

    @property
    def loss(self) -> float:
        return self.point.validation.log_loss if self.point.validation else self.point.train_loss

    @property
    def accuracy(self) -> float:
        return self.point.validation.accuracy if self.point.validation else 0.0

    @property
    def size_price(self) -> float:
        return SIZE_SHARE * self.loss + LEAST_SIZE_PRICE


@dataclass
class Path:
    grown: list[Step] = field(default_factory=list)
    pruned: list[Step] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.grown) + len(self.pruned)

    def add(self, step: Step) -> None:
        (self.pruned if step.penalty.fee in PRUNING_FEES else self.grown).append(step)

    def upcoming(
        self, examples: Examples, max_rules: int | None
    ) -> tuple[Penalty, Step | None] | None:
        """The next penalty, and the step to start from. None at the end of the path."""
        rows = examples.copies.sum()
        if not self.grown:
            return Penalty.growing(_first_strength(examples), rows, max_rules), None
        best = self._best_grown
        stale = sum(step.point.rules > 0 for step in self.grown[best + 1 :])
        strength = STRENGTH_RATIO * self.grown[-1].penalty.strength
        if strength > LEAST_STRENGTH and stale < PATIENCE:
            return Penalty.growing(strength, rows, max_rules), self.grown[-1]
        origin, last = self.grown[best], [self.grown[best], *self.pruned][-1]
        can_prune = max_rules and origin.point.validation and len(self.pruned) < len(PRUNING_FEES)
        hopeless = origin.loss + origin.size_price + PRUNING_PATIENCE
        if can_prune and last.point.rules > 1 and last.loss < hopeless:
            return origin.penalty.pruning(PRUNING_FEES[len(self.pruned)]), last
        return None

    @property
    def chosen(self) -> Step:
        """The best grown step or a pruned one, by log-loss plus a price on size."""
        origin = self.grown[self._best_grown]
        for step in self.pruned:
            if step.point.rules == 1 and step.accuracy >= origin.accuracy:
                return step  # more rules would only soften its edges
        price = origin.size_price / max(origin.point.conditions, 1)
        return min([origin, *self.pruned], key=lambda s: s.loss + price * s.point.conditions)

    @property
    def points(self) -> tuple[PathPoint, ...]:
        return tuple(replace(s.point, chosen=s is self.chosen) for s in self.grown + self.pruned)

    @property
    def _best_grown(self) -> int:
        best = 0
        for index, step in enumerate(self.grown):
            if step.loss < (1 - LEAST_IMPROVEMENT) * self.grown[best].loss:
                best = index
        return best


def _first_strength(examples: Examples) -> float:
    """Enough to keep out noise, and all but the best few rules."""
    totals = examples.class_totals
    variance = float((totals * (1 - totals / totals.sum())).max())
    return max(variance / 10, 1.5 * math.sqrt(variance))
