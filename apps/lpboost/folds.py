"""Folds for validation. They depend on the rows and the seed, and not on the rows' order."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from .columns import Floats, Integers
from .copying import seldom_repeat
from .dataset import Dataset
from .examples import Examples
from .features import Features

FOLDS = 5
FEWEST_ROWS = 25
"""Below this, validation is mostly chance."""
ENOUGH_HELD_OUT = 20_000
SHARED_FEATURES_FROM = 20_000
"""With fewer rows, thresholds chosen by the held-out labels make noise look like rules."""


class Fold(NamedTuple):
    training: Examples
    held_out: Examples


def make_folds(
    data: Dataset, features: Features, examples: Examples, index: Integers, seed: int
) -> Iterator[Fold]:
    """`features` and `examples` are of the whole of `data`, and `index` has each row's example."""
    if data.copies.sum() >= SHARED_FEATURES_FROM:
        order = np.argsort(index, kind="stable")
        data, index = replace(data, columns={}).subset(order), index[order]
        if not data.has_groups and seldom_repeat(examples.labels, examples.copies):
            # As format 1 of the checkpoints dealt them, so that those resume.
            data, index = data.merged(index), np.arange(len(examples))
        for parts in _splits(data, seed):
            yield Fold(*(examples.holding(index[each > 0], data.part(each)) for each in parts))
        return
    data = data.subset(_order_of_contents(data))
    for training, held_out in (map(data.part, parts) for parts in _splits(data, seed)):
        own = Features.learn(training, features.budget)
        own = own if own.scales else features
        yield Fold(Examples.merging(training, own), Examples.merging(held_out, own))


def _order_of_contents(data: Dataset) -> Integers:
    """By ranks, which a change of units or a trip through a CSV file leaves as they are."""
    hashes = pd.util.hash_array(np.arange(max(len(data), len(data.classes)), dtype=np.int64))
    keys = hashes[data.labels]
    for values in data.columns.values():
        _, ranks = np.unique(getattr(values, "codes", values), return_inverse=True)
        keys = keys * np.uint64(1_000_003) + hashes[ranks]
    return np.lexsort((data.weights, keys))


def _splits(data: Dataset, seed: int) -> Iterator[tuple[Floats, Floats]]:
    """For each fold, how many of each row's observations it trains on and holds out.

    Each class's observations are shared evenly between the folds, and a group follows its first
    row. A large table uses only some folds.
    """
    leaders = data.leaders()
    dealt = data.copies * (leaders == np.arange(len(data)))
    if (total := dealt.sum()) < FEWEST_ROWS:
        return
    random = np.random.default_rng(seed)
    order = random.permutation(len(data))
    order = order[np.argsort(data.labels[order], kind="stable")]
    ends = np.empty(len(data))
    ends[order] = dealt[order].cumsum()
    shares = np.array([(ends + f) // FOLDS - (ends - dealt + f) // FOLDS for f in range(FOLDS)])
    if not seldom_repeat(data.labels, dealt):
        # Dealt in turn, every fold would have each pattern's very rates, noise included.
        for label in np.unique(data.labels):
            rows = np.flatnonzero(data.labels == label)
            shares[:, rows] = _shuffled(shares[:, rows], random)
    # With the fit to all rows, an odd number of folds keeps two workers equally busy.
    used = next((n for n in (1, 3) if n * total / FOLDS >= ENOUGH_HELD_OUT), FOLDS)
    learnable = (np.bincount(data.labels, data.copies) > 1)[data.labels]
    for share in shares[:used]:
        if (held := share[leaders] * learnable).any():
            yield data.copies - held, held


def _shuffled(shares: Floats, random: np.random.Generator) -> Floats:
    """The observations drawn at random, with the same total for each fold and for each row."""
    left, drawn = shares.sum(axis=0).astype(np.int64), np.empty_like(shares)
    for fold, size in enumerate(shares.sum(axis=1)):
        drawn[fold] = taken = random.multivariate_hypergeometric(left, int(size))
        left -= taken
    return drawn
