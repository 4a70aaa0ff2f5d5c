"""The independent observations in a table, which are all that a fit may count as evidence.

Neither a weight nor a repeat makes a row more evidence, unless `repeats` finds that it does. So
rescaling the weights or repeating the table leaves the observations as they were.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .columns import Floats, Integers
from .copying import seldom_repeat
from .dataset import Dataset, are_whole, numbering
from .identifiers import find_identifiers
from .repeats import Repeats

WEIGHT_BITS = 36
"""Weights are rounded, so that the last digits of a rescaling cannot break a tie differently."""
LIGHTEST = 1e-30
"""As a share of the heaviest weight. Products of lighter ones could underflow."""


class Observed(NamedTuple):
    data: Dataset
    identifiers: tuple[str, ...]
    """The columns that were left out because they only name the rows."""


def observe(table: Dataset) -> Observed:
    """Leave out identifiers, merge equal rows, count their observations and rescale the weights."""
    data, naming = _without_identifiers(replace(table, copies=np.ones(len(table))))
    data = _counted(data, naming)
    weights = _relative(data.weights)
    # A scale of few bits keeps whole weights, and their sums, exact.
    weights *= _rounded(data.copies.sum() / weights.sum(), bits=3)
    data = replace(data, weights=weights, sample_weights=_relative(data.sample_weights))
    return Observed(data, tuple(name for name in naming if name not in data.columns))


def _without_identifiers(data: Dataset) -> tuple[Dataset, list[str]]:
    """The table with its equal rows as groups, and the columns that name rows.

    Once one of those is gone, others may turn out to name rows too.
    """
    naming: list[str] = []
    while True:
        data = replace(data, groups=data.patterns())
        distinct = data.merged(numbering(len(data), [data.groups, data.labels]))
        found = find_identifiers(distinct.without(naming))
        if not found.naming:
            return data, naming
        naming += found.naming
        data = replace(distinct, copies=np.ones(len(distinct))).without(found.useless)


def _counted(data: Dataset, naming: list[str]) -> Dataset:
    """With each set of copies as one observation, and each pattern that does not recur a group."""
    # Observations that differ in weight stay apart, or a held-out one would share out its own.
    weights = _relative(data.sample_weights)
    data = data.merged(numbering(len(data), [data.groups, data.labels, weights]))
    repeats = Repeats(data, ignored=naming)
    recurs, equal = repeats.recurs, data.groups
    if not recurs.any() and (chance := _with_chance_repeats(data, repeats.pattern)):
        return chance
    if repeats.weights_are_counts:
        counted = data.sample_weights if are_whole(data.sample_weights) else repeats.counts
        data = replace(data, rows=np.where(recurs, counted, data.rows))
    data = replace(
        data,
        copies=np.where(recurs, repeats.counts, 0),
        groups=np.where(recurs, repeats.patterns + np.arange(len(data)), repeats.pattern),
    )
    data = data.merged(numbering(len(data), [data.groups, data.labels, equal]))
    return replace(data, copies=np.maximum(data.copies, 1))


def _with_chance_repeats(data: Dataset, pattern: Integers) -> Dataset | None:
    """With every row an observation, if as few are repeated as chance repeats in many tables."""
    counts = _relative(data.sample_weights)
    is_alone = np.bincount(pattern)[pattern] == 1
    if not (are_whole(counts) and seldom_repeat(data.labels, counts, is_alone)):
        return None
    cells = numbering(len(data), [data.groups, data.labels])
    return replace(data, copies=counts, groups=cells).merged(cells)


def _relative(weights: Floats) -> Floats:
    """As multiples of the lightest."""
    shares = np.maximum(weights / weights.max(), LIGHTEST)
    return _rounded(shares / shares.min(), WEIGHT_BITS)


def _rounded(numbers: Floats, bits: int) -> Floats:
    mantissas, exponents = np.frexp(numbers)
    return np.asarray(np.ldexp(np.rint(np.ldexp(mantissas, bits)), exponents - bits))
