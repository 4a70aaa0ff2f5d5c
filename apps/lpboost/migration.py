"""What still holds of a fit's checkpoint of format 1, which does not say what its rules meant.

Those fits took every row and every whole weight as observations, and dates as categories.
"""

import numpy as np

from .columns import is_ordered
from .copying import seldom_repeat
from .dataset import Dataset
from .examples import Examples
from .features import FEWEST_THRESHOLDS, Features
from .folds import SHARED_FEATURES_FROM
from .observations import Observed
from .settings import Settings


def was_read_otherwise(table: Dataset) -> bool:
    """If so, the table's digest of that time cannot be computed."""
    return any(map(is_ordered, table.columns.values()))


def had_these_examples(
    table: Dataset, observed: Observed, examples: Examples, settings: Settings
) -> bool:
    """Whether such a fit had the same features, the same folds and weights to the same effect."""
    if observed.identifiers or not np.array_equal(table.copies, table.weights):
        return False
    if settings.refit or settings.holdout:
        return _had_these_folds(table, observed.data, examples, settings)
    former = Examples.merging(table, Features.learn(table, FEWEST_THRESHOLDS))
    # The LP's state does not depend on the scale of the weights.
    theirs, ours = (each.weights / each.weights.sum() for each in (former, examples))
    return (
        np.array_equal(former.ranges, examples.ranges)
        and np.array_equal(former.codes, examples.codes)
        and np.allclose(theirs, ours, rtol=1e-13, atol=0)
    )


def _had_these_folds(table: Dataset, data: Dataset, examples: Examples, settings: Settings) -> bool:
    """Those fits held out whole rows, and dealt a large table's folds from its examples."""
    total = table.copies.sum()
    if data.copies.sum() != total or (settings.holdout and len(data) != total):
        return False
    dealt = data if total < SHARED_FEATURES_FROM else examples
    return not data.has_groups and seldom_repeat(dealt.labels, dealt.copies)
