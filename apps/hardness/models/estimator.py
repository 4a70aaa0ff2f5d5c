"""What the scikit-learn estimators share: they take arrays, or tables with categories and gaps."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, check_X_y, validate_data

from pebblpy import InputError

from .censoring import tied_at_the_top
from .encoding import Floats, Mask, encode, levels_of


class TableEstimator(BaseEstimator):  # type: ignore[misc]
    def _training_data(self, table: Any, y: ArrayLike, multi_output: bool) -> tuple[Floats, Floats]:
        self.levels_ = levels_of(table) if isinstance(table, pd.DataFrame) else None
        matrix, targets = check_X_y(
            self._matrix(table, reset=True),
            y,
            ensure_all_finite="allow-nan",
            multi_output=multi_output,
            y_numeric=True,
        )
        return matrix, targets.astype(float)

    def _new_data(self, table: Any) -> Floats:
        check_is_fitted(self)
        return self._matrix(table, reset=False)

    def _matrix(self, table: Any, reset: bool) -> Floats:
        if self.levels_ and isinstance(table, pd.DataFrame):
            validate_data(self, table, reset=reset, skip_check_array=True)
            return encode(table.set_axis(list(self.levels_), axis=1), self.levels_)
        matrix: Floats = validate_data(
            self, table, reset=reset, ensure_all_finite="allow-nan", dtype=np.float64
        )
        return matrix

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def censored_among(times: Floats, censored: ArrayLike | None) -> Mask:
    """The caller's flags, or else the runs that look like time-outs."""
    flags = tied_at_the_top(times) if censored is None else np.asarray(censored, dtype=bool)
    if flags.shape != times.shape:
        raise InputError(f"censored has the shape {flags.shape}, but the times have {times.shape}")
    if flags.all():
        raise InputError("every run timed out, so there is nothing to learn; raise the cut-off")
    return flags
