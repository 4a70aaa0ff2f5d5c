"""What scikit-learn's conventions ask of the input, for tables that need not be numeric."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    _check_sample_weight,
    check_array,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from pebblpy import InputError

from .columns import Kind
from .dataset import Dataset
from .sparse import sparse_frame
from .tables.codes import FEW_LEVELS

_OUTCOMES = {"category": "is taken as categories", "number": "the text is taken as missing"}


class TableEstimator(BaseEstimator):  # type: ignore[misc]
    """An estimator of DataFrames, arrays or sparse matrices, which may have missing values."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        tags.target_tags.required = True
        return tags

    def _training_data(self, table: Any, y: Any, sample_weight: Any) -> tuple[Dataset, Any]:
        """The dataset, and its classes as they were given."""
        frame = as_frame(table)
        validate_data(self, table, y, skip_check_array=True)
        self.column_names_ = [str(name) for name in frame.columns]
        # scikit-learn would turn pandas' nullable integers and booleans into floats.
        labels = column_or_1d(y.to_numpy() if isinstance(y, pd.Series) else y, warn=True)
        if (missing := pd.isna(labels)).any():
            raise InputError(f"y contains NaN: the class is missing in row {missing.argmax()}")
        indices, classes = pd.factorize(labels, sort=True)
        if labels.dtype != object or infer_dtype(labels) == "floating":
            check_classification_targets(np.array(labels.tolist()))
        weights = _check_sample_weight(sample_weight, frame, ensure_non_negative=True)
        target = getattr(y, "name", None)
        data = Dataset.of(frame, classes[indices], weights, target and str(target))
        _warn_of_numbers_as_text(frame, data.kinds)
        return data, classes

    def _new_data(self, table: Any) -> pd.DataFrame:
        check_is_fitted(self)
        frame = as_frame(table)
        validate_data(self, table, skip_check_array=True, reset=False)
        return frame.set_axis(self.column_names_, axis=1)


def _warn_of_numbers_as_text(frame: pd.DataFrame, kinds: dict[str, Kind]) -> None:
    for name, column in frame.select_dtypes(exclude="number").items():
        is_text = infer_dtype(column) in ("string", "mixed", "mixed-integer")
        if is_text and (outcome := _OUTCOMES.get(kinds[str(name)])):
            cells = pd.Series(column.iloc[:1000].dropna().astype(str).unique())
            mostly_numbers = pd.to_numeric(cells, errors="coerce").notna().mean() > 0.5
            if len(cells) > FEW_LEVELS and mostly_numbers:
                warnings.warn(
                    f"column {str(name)!r} holds numbers among text, and {outcome}. Convert it "
                    "with pandas.to_numeric, or to the category dtype if categories are meant",
                    stacklevel=4,
                )


def as_frame(table: Any) -> pd.DataFrame:
    if isinstance(table, pd.DataFrame):
        if table.empty:
            raise InputError(f"the table is empty: its shape is {table.shape}")
        return table
    if hasattr(table, "columns") and hasattr(table, "to_pandas"):
        return pd.DataFrame(table.to_pandas())
    array = check_array(table, accept_sparse="csc", dtype=None, ensure_all_finite=False)
    if issparse(array):
        return sparse_frame(array).add_prefix("x")
    if array.dtype.kind in "US":  # NumPy turns the numbers of a mixed list into text
        array = np.asarray(table, dtype=object)
    return pd.DataFrame(array, columns=[f"x{i}" for i in range(array.shape[1])], copy=False)
