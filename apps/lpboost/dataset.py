"""What a fit learns from: a table, and a class and a weight for each of its rows."""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pebblpy import InputError

from .columns import Bits, Columns, Floats, Integers, Kind, Values
from .profiles import Profile
from .schema import Schema
from .sparse import SparseColumns

_AMOUNTS = ("rows", "copies", "sample_weights", "weights")
"""The arrays that add up when rows are merged."""


@dataclass(frozen=True)
class Dataset:
    """A table as it was given. `observations.observe` finds which of its rows are copies."""

    columns: Columns
    schema: Schema
    target: str
    classes: list[str]
    labels: Integers
    """For each row, the index of its class."""
    rows: Floats
    """How many rows of the given table each row stands for."""
    copies: Floats
    """How many observations each row stands for. A whole weight counts so until `observe`."""
    sample_weights: Floats
    """As they were given."""
    weights: Floats
    """How much each row matters, class weights included. Their total is about that of `copies`."""
    groups: Integers
    """Rows of one group may be copies of each other, so they are held out together."""

    @classmethod
    def of(
        cls,
        frame: pd.DataFrame,
        labels: ArrayLike,
        weights: ArrayLike | None = None,
        target: str | None = None,
    ) -> Self:
        """Weights are relative, unless the table is one of counts."""
        indices, classes = pd.factorize(np.asarray(labels), sort=True)
        ones = np.ones(len(frame))
        weights = ones if weights is None else np.asarray(weights, dtype=float)
        _check_rows(len(frame), indices, weights)
        _check_weights(weights)
        if not 1e-250 < weights.max() < 2**53:  # sums and quotients could overflow
            weights = weights / weights.max()
        schema, columns = _read(frame, classes)
        data = cls(
            columns=columns,
            schema=schema,
            target=target or str(getattr(labels, "name", None) or "class"),
            classes=list(map(str, classes)),
            labels=indices,
            rows=ones,
            copies=weights if are_whole(weights) else (weights > 0).astype(float),
            sample_weights=weights,
            weights=weights,
            groups=np.arange(len(frame)),
        )
        return data.weighted(weights)

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {name: self.schema.profiles[name].kind for name in self.columns}

    @property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(dict(self.columns), index=range(len(self)), copy=False)

    @property
    def has_groups(self) -> bool:
        """Whether any rows must be held out together."""
        return len(np.unique(self.groups)) < len(self)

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
        arrays: Any = {name: getattr(self, name)[rows] for name in ("labels", "groups", *_AMOUNTS)}
        if isinstance(self.columns, SparseColumns):
            return replace(self, columns=self.columns.subset(rows), **arrays)
        columns = {name: values[rows] for name, values in self.columns.items()}
        return replace(self, columns=columns, **arrays)

    def without(self, names: Collection[str]) -> Self:
        if isinstance(self.columns, SparseColumns):
            return replace(self, columns=self.columns.without(names))
        return replace(self, columns={n: v for n, v in self.columns.items() if n not in names})

    def patterns(self, ignored: Collection[str] = ()) -> Integers:
        """A number for each row, shared by those that are equal in all but the `ignored`."""
        columns = (values for name, values in self.columns.items() if name not in ignored)
        return numbering(len(self), (getattr(values, "codes", values) for values in columns))

    def merged(self, sets: Integers) -> Self:
        """With the rows of each set made one. `sets` is a result of `numbering`."""
        if sets.max() + 1 == len(self):
            return self
        totals: Any = {name: np.bincount(sets, getattr(self, name)) for name in _AMOUNTS}
        return replace(self.subset(np.unique(sets, return_index=True)[1]), **totals)

    def leaders(self) -> Integers:
        """For each row, the first row of its group."""
        _, firsts, group = np.unique(self.groups, return_index=True, return_inverse=True)
        return firsts[group]

    def part(self, copies: Floats) -> Self:
        """This many of each row's observations."""
        share = copies / self.copies
        amounts: Any = {name: getattr(self, name) * share for name in _AMOUNTS}
        return replace(self, **amounts | {"copies": copies}).subset(np.flatnonzero(copies))

    def split(self, fraction: float, seed: int) -> tuple[Self, Self]:
        """Observations to train on, and a random `fraction` of each class to hold out."""
        random, leaders = np.random.default_rng(seed), self.leaders()
        leading = leaders == np.arange(len(self))
        held = np.zeros(len(self))
        for label in np.unique(self.labels[leading]):
            rows = np.flatnonzero(leading & (self.labels == label))
            ends = self.copies[rows].cumsum()
            total = int(ends[-1])
            drawn = random.choice(total, min(round(fraction * total), total - 1), replace=False)
            held += np.bincount(rows[np.searchsorted(ends, drawn, "right")], minlength=len(self))
        if not held.any():
            total = int(self.copies.sum())
            raise InputError(f"a holdout of {fraction:g} takes none of the {total} observations")
        return self.part(self.copies - held[leaders]), self.part(held[leaders])

    def digest(self) -> bytes:
        digest = hashlib.sha256(repr((self.kinds, self.target, self.classes)).encode())
        for values in chain([self.labels, self.copies, self.weights], self.columns.values()):
            digest.update(pd.util.hash_array(values).tobytes())
        return digest.digest()


def as_numbers(values: Values) -> Floats:
    """Numbers in the order of the values, with NaN for a missing one."""
    if isinstance(values, pd.Categorical):
        return np.where(values.codes < 0, np.nan, values.codes.astype(float))
    return values


def is_text(values: Values) -> bool:
    return isinstance(values, pd.Categorical) and not values.ordered


def are_whole(numbers: Floats) -> bool:
    return bool((numbers == numbers.round()).all())


def numbering(rows: int, columns: Iterable[Floats | Integers]) -> Integers:
    """Number the distinct rows of these columns from 0, in the order in which they first occur."""
    numbers = np.zeros(rows, dtype=np.intp)
    for column in columns:
        if numbers[-1] == rows - 1:  # all differ already
            break
        codes, levels = pd.factorize(column, use_na_sentinel=False)
        numbers = pd.factorize(numbers * len(levels) + codes)[0]
    return numbers


def _read(frame: pd.DataFrame, classes: ArrayLike) -> tuple[Schema, Columns]:
    if (sparse := SparseColumns.of(frame)) is None:
        return Schema.learn(frame, classes)
    profiles = {name: Profile("number", bool(np.isnan(v).any())) for name, v in sparse.items()}
    schema, _ = Schema.learn(pd.DataFrame(), classes)
    return replace(schema, profiles=profiles, inputs=tuple(sparse)), sparse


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
