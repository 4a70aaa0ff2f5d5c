"""What a fit learns from: a table, and a class and a weight for each of its rows."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pebblpy import InputError

from .columns import Bits, Floats, Integers, Kind, Values, kinds_of, read_columns


@dataclass(frozen=True)
class Dataset:
    columns: dict[str, Values]
    target: str
    classes: list[str]
    labels: Integers
    """For each row, the index of its class."""
    copies: Floats
    """How many observations each row stands for."""
    weights: Floats
    """How much each row matters. They have the same total as `copies`."""

    @classmethod
    def of(
        cls,
        frame: pd.DataFrame,
        labels: ArrayLike,
        weights: ArrayLike | None = None,
        target: str | None = None,
    ) -> Self:
        """Whole-number weights count as repeats of their rows. Any others are relative."""
        indices, classes = pd.factorize(np.asarray(labels), sort=True)
        weights = np.ones(len(frame)) if weights is None else np.asarray(weights, dtype=float)
        _check_rows(len(frame), indices, weights)
        copies = weights if (weights == weights.round()).all() else (weights > 0).astype(float)
        name = target or str(getattr(labels, "name", None) or "class")
        columns = read_columns(frame, kinds_of(frame))
        data = cls(columns, name, list(map(str, classes)), indices, copies, copies)
        return data.weighted(weights)

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {
            name: "category" if isinstance(values, pd.Categorical) else "number"
            for name, values in self.columns.items()
        }

    @property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.columns, index=range(len(self)), copy=False)

    def weighted(self, weights: Floats) -> Self:
        """With these weights, and without the rows that then have none."""
        _check_weights(weights)
        if len(np.unique(self.labels[weights > 0])) < 2:
            raise InputError("the rows that have weight are all of one class; two are needed")
        data = replace(self, weights=weights)
        data = data if weights.all() else data.subset(weights > 0)
        return replace(data, weights=data.weights * (data.copies.sum() / weights.sum()))

    def balanced(self) -> Self:
        """With the same total weight in every class."""
        return self.weighted(self.weights / np.bincount(self.labels, self.weights)[self.labels])

    def subset(self, rows: Bits | Integers) -> Self:
        arrays: Any = {name: getattr(self, name)[rows] for name in ("labels", "copies", "weights")}
        columns = {name: values[rows] for name, values in self.columns.items()}
        return replace(self, columns=columns, **arrays)

    def merged(self) -> Self:
        """With equal rows made one, in an order that depends on their contents alone."""
        keys = pd.util.hash_array(self.labels.astype(np.int64))
        for values in self.columns.values():
            # Ranks, which a change of units or a trip through a CSV file leaves as they are.
            _, ranks = np.unique(getattr(values, "codes", values), return_inverse=True)
            keys = keys * np.uint64(1_000_003) + pd.util.hash_array(ranks.astype(np.int64))
        _, firsts, group = np.unique(keys, return_index=True, return_inverse=True)
        copies, weights = (np.bincount(group, w).astype(float) for w in (self.copies, self.weights))
        return replace(self.subset(firsts), copies=copies, weights=weights)

    def split(self, fraction: float, seed: int) -> tuple[Self, Self]:
        """Rows to train on, and a random `fraction` of each class to hold out."""
        random = np.random.default_rng(seed)
        held = np.zeros(len(self), dtype=bool)
        for label in np.unique(self.labels):
            rows = np.flatnonzero(self.labels == label)
            count = min(round(fraction * len(rows)), len(rows) - 1)
            held[random.choice(rows, count, replace=False)] = True
        if not held.any():
            raise InputError(f"a holdout of {fraction:g} takes none of the {len(self)} rows")
        return self.subset(~held), self.subset(held)

    def digest(self) -> bytes:
        digest = hashlib.sha256(repr((self.kinds, self.target, self.classes)).encode())
        for values in (self.labels, self.copies, self.weights, *self.columns.values()):
            digest.update(pd.util.hash_array(values).tobytes())
        return digest.digest()


def _check_rows(rows: int, labels: Integers, weights: Floats) -> None:
    if not labels.shape == weights.shape == (rows,):
        raise InputError(f"each of the {rows} rows needs one label and one weight")
    if (labels < 0).any():
        raise InputError(f"the class is missing in row {labels.argmin()}, counting from 0")


def _check_weights(weights: Floats) -> None:
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("weights must be finite and not negative")
    if not weights.any():
        raise InputError("at least one row needs a weight above zero")
