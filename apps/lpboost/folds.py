"""Folds for validation. They depend on the rows and the seed, and not on the rows' order."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from .columns import Floats
from .dataset import Dataset
from .examples import Examples
from .features import Features

FOLDS = 5
FEWEST_ROWS = 25
"""Below this, validation is mostly chance."""
ENOUGH_HELD_OUT = 20_000
SHARED_FEATURES_FROM = 20_000
"""With fewer rows, thresholds chosen by the held-out labels make noise look like rules."""

Rows = TypeVar("Rows", Dataset, Examples)


class Fold(NamedTuple):
    training: Examples
    held_out: Examples


def make_folds(data: Dataset, features: Features, examples: Examples, seed: int) -> list[Fold]:
    """`features` and `examples` are those of the whole of `data`."""
    if data.copies.sum() >= SHARED_FEATURES_FROM:
        return [Fold(*parts) for parts in _splits(examples, seed)]
    folds = []
    for training, held_out in _splits(data.merged(), seed):
        own = Features.learn(training, features.budget)
        own = own if own.scales else features
        folds.append(Fold(Examples.merging(training, own), Examples.merging(held_out, own)))
    return folds


def _splits(rows: Rows, seed: int) -> Iterator[tuple[Rows, Rows]]:
    """Deal each class's observations to the folds in turn. A large table uses only some folds."""
    if (total := rows.copies.sum()) < FEWEST_ROWS:
        return
    order = np.random.default_rng(seed).permutation(len(rows))
    order = order[np.argsort(rows.labels[order], kind="stable")]
    ends = np.empty(len(rows))
    ends[order] = rows.copies[order].cumsum()
    # With the fit to all rows, an odd number of folds keeps two workers equally busy.
    used = next((n for n in (1, 3) if n * total / FOLDS >= ENOUGH_HELD_OUT), FOLDS)
    learnable = (np.bincount(rows.labels, rows.copies) > 1)[rows.labels]
    for fold in range(used):
        held = ((ends + fold) // FOLDS - (ends - rows.copies + fold) // FOLDS) * learnable
        if held.any():
            yield _some_copies(rows, rows.copies - held), _some_copies(rows, held)


def _some_copies(rows: Rows, copies: Floats) -> Rows:
    weights = rows.weights * (copies / rows.copies)
    return replace(rows, copies=copies, weights=weights).subset(np.flatnonzero(copies))
