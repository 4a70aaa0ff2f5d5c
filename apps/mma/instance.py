"""An instance of maximum monomial agreement."""

import random
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pebblpy import InputError

MAX_ROWS = 100_000_000
MAX_FEATURES = 100_000

ROUNDING_ERROR = 1e-9
"""How far below zero a weight may lie, as a share of the total. LP duals do that."""
LP_TOLERANCE = 1e-6
"""A weight that is further below zero is meant to be, however large the others are."""


@dataclass(frozen=True, eq=False)
class Instance:
    """Weighted observations of two classes, described by binary features."""

    features: NDArray[np.bool_]
    """One row for each observation."""
    labels: NDArray[np.bool_]
    weights: NDArray[np.float64]

    def __post_init__(self) -> None:
        features, labels = _binary(self.features, "features"), _binary(self.labels, "labels")
        weights = np.asarray(self.weights, dtype=np.float64)
        if features.ndim != 2 or not labels.shape == weights.shape == features.shape[:1]:
            raise InputError(
                "features must be a matrix with a label and a weight for each row, but the "
                f"shapes are {features.shape}, {labels.shape} and {weights.shape}"
            )
        if len(features) > MAX_ROWS or features.shape[1] > MAX_FEATURES:
            raise InputError(f"the limits are {MAX_ROWS:,} rows and {MAX_FEATURES:,} features")
        if fault := weight_fault(weights):
            raise InputError("row {}: {}".format(*fault))
        object.__setattr__(self, "features", features)
        object.__setattr__(self, "labels", labels)
        object.__setattr__(self, "weights", np.maximum(weights, 0.0))


def _binary(values: ArrayLike, name: str) -> NDArray[np.bool_]:
    array = np.asarray(values)
    if array.dtype != np.bool_ and not np.isin(array, (0, 1)).all():
        raise InputError(f"{name} must be 0 or 1")
    return array.astype(np.bool_, copy=False)


def weight_fault(weights: NDArray[np.float64]) -> tuple[int, str] | None:
    """The first row whose weight cannot be used, and why."""
    with np.errstate(over="ignore"):
        totals = np.abs(weights).cumsum()
    faults = {
        "is not a finite number": ~np.isfinite(weights),
        "makes the total too large": totals > 1e308,
        "is negative": weights < -np.minimum(ROUNDING_ERROR * totals[-1:], LP_TOLERANCE),
    }
    for cause, faulty in faults.items():
        if faulty.any():
            row = int(faulty.argmax())
            return row, f"the weight {weights[row]} {cause}"
    return None


def random_instance(rows: int, attributes: int, levels: int, seed: int) -> Instance:
    """An instance with no structure to find, like a late round of boosting.

    Each attribute gives ``levels - 1`` nested threshold features.
    """
    generator = random.Random(seed)  # unlike NumPy's, its stream is the same in every version
    draws = np.array([generator.random() for _ in range(rows * (attributes + 1))])
    draws = draws.reshape(rows, attributes + 1)
    features = (draws[:, :-1] * levels)[:, :, np.newaxis] >= np.arange(1, levels)
    return Instance(
        features.reshape(rows, attributes * (levels - 1)),
        np.arange(rows) % 2 == 1,
        2 * draws[:, -1] / rows,
    )
