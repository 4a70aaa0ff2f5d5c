"""What still holds of a fit's checkpoint of format 1, which does not say what its rules meant.

Those fits took every row and every whole weight as observations, and dates as categories.
"""

import numpy as np

from .columns import is_ordered
from .dataset import Dataset
from .examples import Examples
from .features import FEWEST_THRESHOLDS, Features
from .folds import SHARED_FEATURES_FROM
from .observations import Observed
from .settings import Settings


def was_read_otherwise(table: Dataset) -> bool:
    """If so, the table's digest of that time cannot be computed."""
    has_file_weights = table.schema.origin is not None and np.ptp(table.sample_weights) > 0
    return bool(has_file_weights) or any(map(is_ordered, table.columns.values()))


def had_these_examples(
    table: Dataset, observed: Observed, examples: Examples, settings: Settings
) -> bool:
    """Whether such a fit had the same features, the same folds and weights to the same effect."""
    if observed.identifiers or not np.array_equal(table.copies, table.weights):
        return False
    if settings.refit or settings.holdout:
        rows = len(table)
        is_unchanged = len(np.unique(observed.data.groups)) == rows and (table.weights == 1).all()
        # The folds of a large table were dealt from its examples, and are now from its rows.
        return bool(is_unchanged) and (rows < SHARED_FEATURES_FROM or len(examples) == rows)
    former = Examples.merging(table, Features.learn(table, FEWEST_THRESHOLDS))
    # The LP's state does not depend on the scale of the weights.
    theirs, ours = (each.weights / each.weights.sum() for each in (former, examples))
    return (
        np.array_equal(former.ranges, examples.ranges)
        and np.array_equal(former.codes, examples.codes)
        and np.allclose(theirs, ours, rtol=1e-13, atol=0)
    )
