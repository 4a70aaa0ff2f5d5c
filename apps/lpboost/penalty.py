"""What a rule must pay for its place, in units of log-likelihood."""

import math
from typing import Any, NamedTuple

from pebblpy.compiled import kernel

EXTRA_CONDITION = 0.15
"""Each condition after the first makes a rule's weight dearer by this share."""
RIDGE_SHARE = 1.5
RIDGE_FADE = 2.0
"""Below this strength the ridge fades, as only classes that separate get there."""
CONDITION_FEE = 0.1


class Penalty(NamedTuple):
    """A rule of weight w costs ``slope * |w| + ridge * w**2 / 2 + fee``.

    The slope plays the part of LPBoost's objective: only a rule whose agreement with the
    residuals exceeds it can enter. The ridge shares weight between alike rules, and the fee
    removes rules and conditions that do next to nothing.
    """

    strength: float

    @property
    def ridge(self) -> float:
        return RIDGE_SHARE * self.strength**2 / (self.strength + RIDGE_FADE)

    def slope(self, length: Any) -> Any:
        return self.strength * (1 + EXTRA_CONDITION * (length - 1)) * (length > 0)

    def fee(self, length: Any) -> Any:
        return CONDITION_FEE * length


@kernel(allocates=False, error_model="numpy", forceinline=True)
def newton_gain(pull: float, stiffness: float, slope: float) -> float:
    """How far one weight can lower a quadratic loss. Below zero, how far it is from doing so."""
    excess = abs(pull) - slope
    return excess * math.fabs(excess) / (2 * stiffness)
