"""What a rule must pay for its place, in units of log-likelihood."""

import math
from typing import Any, NamedTuple

from .kernels import inner

EXTRA_CONDITION = 0.25
"""Each condition after the first makes a rule's weight dearer by this share."""
RIDGE_PER_SPARE_RULE = 0.7
MOST_RIDGE = 3.0
RIDGE_FADE = 0.7
"""Below this strength the ridge fades, as only classes that separate get there."""
GROWING_FEE, UNCAPPED_FEE = 0.06, 0.03
PRUNING_STRENGTH = 0.5
"""The share of its strength that a penalty keeps, once fees do the selecting."""


class Penalty(NamedTuple):
    """A rule of weight w costs ``slope * |w| + ridge * w**2 / 2 + fee * length``.

    The slope plays the part of LPBoost's objective: only a rule whose agreement with the
    residuals exceeds it can enter. The ridge shares weight between alike rules, and the fee
    removes rules and conditions that do next to nothing.
    """

    strength: float
    ridge: float
    fee: float

    @classmethod
    def growing(cls, strength: float, rows: float, max_rules: int | None) -> "Penalty":
        """Sharing weight steadies a model but takes rules, which a large table cannot spare."""
        spare = (max_rules or math.inf) / math.sqrt(rows)
        share = min(RIDGE_PER_SPARE_RULE * spare, MOST_RIDGE) * strength / (strength + RIDGE_FADE)
        return cls(strength, share * strength, GROWING_FEE if max_rules else UNCAPPED_FEE)

    def pruning(self, fee: float) -> "Penalty":
        """With next to no ridge, so that alike rules merge."""
        return Penalty(PRUNING_STRENGTH * self.strength, self.ridge / 100, fee)

    def slope(self, length: Any) -> Any:
        return self.strength * (1 + EXTRA_CONDITION * (length - 1)) * (length > 0)


@inner
def newton_gain(pull: float, stiffness: float, slope: float) -> float:
    """How far one weight can lower a quadratic loss. Below zero, how far it is from doing so."""
    excess = abs(pull) - slope
    return excess * math.fabs(excess) / (2 * stiffness)
