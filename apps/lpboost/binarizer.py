"""The classifier's binary features, as a scikit-learn transformer."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import _check_feature_names_in, check_is_fitted

from pebblpy.checks import check_whole

from .columns import Bits
from .conditions import describe
from .features import Features, feature_bits
from .inputs import TableEstimator
from .observations import observe
from .scales import MOST_CODES
from .sparse import SparseColumns


class Binarizer(TransformerMixin, TableEstimator):  # type: ignore[misc]
    """Turns numbers, categories and dates into conditions that tell the classes apart.

    `max_thresholds` is the budget for each column of numbers. By default it grows with the rows.
    """

    def __init__(self, max_thresholds: int | None = None) -> None:
        self.max_thresholds = max_thresholds

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        return tags

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:  # noqa: N803
        check_whole("max_thresholds", self.max_thresholds, 1, MOST_CODES)
        data, _ = self._training_data(X, y, sample_weight)
        self.features_ = Features.learn(observe(data).data, self.max_thresholds)
        self.schema_ = data.schema.only({scale.name for scale in self.features_.scales})
        return self

    def transform(self, X: Any) -> Bits:  # noqa: N803
        frame = self._new_data(X)
        are_numbers = set(self.schema_.kinds.values()) == {"number"}
        columns = (are_numbers and SparseColumns.of(frame)) or self.schema_.read(frame)
        codes = self.features_.codes(columns, len(frame))
        return feature_bits(codes, self.features_.ranges)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Each feature's condition, such as ``age > 30``."""
        check_is_fitted(self)
        given = _check_feature_names_in(self, input_features, generate_names=False)
        names = dict(
            zip(self.column_names_, self.column_names_ if given is None else given, strict=True)
        )
        conditions = (self.features_.conditions([2 * f]) for f in range(len(self.features_.ranges)))
        renamed = ([replace(c, column=names[c.column]) for c in each] for each in conditions)
        return np.array(list(map(describe, renamed)), dtype=object)
