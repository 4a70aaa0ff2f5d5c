"""The best literal to add to a conjunction, from one pass over the examples that it covers."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .columns import Bits, Floats, Integers
from .examples import NO_LITERAL, Examples, mark_cover, padded
from .features import Literals
from .kernels import compiled, inner
from .penalty import Penalty, newton_gain
from .scales import Codes

SAMPLE_SIZE = 50_000

Pairs = NDArray[np.complex128]
"""A residual and a curvature as one complex number, which one instruction can add."""
Indices = NDArray[np.uint32]
"""Unsigned, so that numba does not test each one for counting from the end."""


class Bins(NamedTuple):
    """A bin is one code of one scale. An example lists its bins, except each scale's commonest."""

    codes: Codes
    ranges: Integers
    efforts: Floats
    first: Integers
    """Each scale's first bin, and lastly the number of bins."""
    commonest: Integers
    starts: NDArray[np.uint64]
    listed: Indices

    @classmethod
    def of(cls, examples: Examples) -> Self:
        codes, ranges = examples.codes, examples.ranges
        sizes = codes.max(axis=1).astype(np.intp) + 1
        np.maximum.at(sizes, ranges[:, 0], ranges[:, 2] + 1)
        first = np.append(0, sizes.cumsum())
        modes = np.array([np.bincount(column).argmax() for column in codes], dtype=np.intp)
        by_row = np.ascontiguousarray(codes.T)
        unusual = by_row != modes.astype(np.uint8)
        starts = np.append(0, unusual.sum(axis=1).cumsum()).astype(np.uint64)
        listed = (
            by_row[unusual] + np.broadcast_to(first[:-1].astype(np.uint32), by_row.shape)[unusual]
        )
        return cls(codes, ranges, examples.efforts, first, first[:-1] + modes, starts, listed)


class Parent(NamedTuple):
    """A conjunction to extend, and how a child of it would stand in the model."""

    literals: Literals
    is_present: bool = False
    """The parent is in the model, so a child is worth the contrast with its sibling."""
    replaced: int = NO_LITERAL
    """The model has the child with this literal, and a new child would take its place."""
    weight: float = 0.0
    """The weight of that child."""


class Children(NamedTuple):
    """Arrays of shape (parents, scales + 1). The last entry is for adding no literal."""

    gains: Floats
    literals: Integers


class Sample(NamedTuple):
    """The examples that the histograms count, and their derivatives."""

    drawn: Bits
    derivatives: Pairs

    @classmethod
    def draw(cls, residuals: Floats, curvatures: Floats, random: np.random.Generator) -> "Sample":
        """Of a large table, some examples by their influence, weighted to stand for them all."""
        derivatives = residuals + 1j * curvatures
        if len(residuals) <= SAMPLE_SIZE:
            return cls(np.ones(len(residuals), dtype=bool), derivatives)
        influence = np.abs(residuals) + curvatures
        chances = np.minimum(influence * (SAMPLE_SIZE / influence.sum()), 1)
        return cls(random.random(len(chances)) < chances, derivatives / chances)


def best_children(
    bins: Bins, parents: Sequence[Parent], sample: Sample, penalty: Penalty
) -> Children:
    conjunctions, present, replaced, weights = zip(*parents, strict=True)
    shape = len(parents), len(bins.first)
    children = Children(np.full(shape, -np.inf), np.full(shape, NO_LITERAL))
    literals = padded(conjunctions)
    prices = _Prices(
        penalty.slope(1.0), penalty.slope(2) - penalty.slope(1), penalty.fee, penalty.ridge
    )
    roles = np.array(present), np.array(replaced), np.array(weights)
    rows, sums = len(sample.drawn), bins.first[-1] + 1
    scratch = np.empty(rows, bool), np.empty(rows, np.uint32), np.empty(sums, np.complex128)
    _rate_all(bins, literals, *roles, *sample, prices, scratch, children)
    return children


class _Prices(NamedTuple):
    """A `Penalty` as the kernels take it."""

    first_slope: float
    extra_slope: float
    fee: float
    ridge: float


@inner
def _gain(pull: float, stiffness: float, length: float, prices: _Prices) -> float:
    slope = prices.first_slope + prices.extra_slope * (length - 1)
    return newton_gain(pull, stiffness + prices.ridge, slope) - prices.fee * length


@compiled
def _rate_all(
    bins: Bins,
    parents: Integers,
    present: Bits,
    replaced: Integers,
    weights: Floats,
    drawn: Bits,
    derivatives: Pairs,
    prices: _Prices,
    scratch: tuple[Bits, Indices, Pairs],
    children: Children,
) -> None:
    cover, rows, below = scratch
    for parent in range(len(parents)):
        mark_cover(bins.codes, bins.ranges, parents[parent], cover)
        count = 0
        for row in range(len(cover)):
            rows[count] = row
            count += cover[row] & drawn[row]
        total = _tally(bins, rows[:count], derivatives, replaced[parent], weights[parent], below)
        length = 0.0
        for literal in parents[parent]:
            length += bins.efforts[literal] * (literal != NO_LITERAL)
        gains, literals = children.gains[parent], children.literals[parent]
        _rate(
            bins, below, total, length, present[parent], replaced[parent], prices, gains, literals
        )


@inner
def _tally(
    bins: Bins,
    rows: Indices,
    derivatives: Pairs,
    replaced: int,
    weight: float,
    below: Pairs,
) -> complex:
    """Sum the derivatives below each bin, as they would be without the replaced child."""
    sums = below[1:]
    for index in range(len(below)):
        below[index] = 0
    scale, first, last = bins.ranges[max(replaced, 0) // 2]
    column, negated, total = bins.codes[scale], replaced % 2 == 1, 0j
    for row in rows:
        holds = ((first <= column[row]) & (column[row] <= last)) != negated
        pair = derivatives[row] + holds * weight * derivatives[row].imag
        total += pair
        for entry in range(bins.starts[row], bins.starts[row + 1]):
            sums[bins.listed[entry]] += pair
    for scale in range(len(bins.commonest)):
        rest = total
        for index in range(bins.first[scale], bins.first[scale + 1]):
            rest -= sums[index]
        sums[bins.commonest[scale]] = rest
    for index in range(len(sums)):
        sums[index] += below[index]
    return total


@inner
def _rate(
    bins: Bins,
    below: Pairs,
    total: complex,
    length: float,
    is_present: bool,
    replaced: int,
    prices: _Prices,
    gains: Floats,
    literals: Integers,
) -> None:
    mean, share = (total.real / total.imag, 1 / total.imag) if is_present else (0.0, 0.0)
    forgone = 0.0
    for feature in range(len(bins.ranges)):
        scale, first, last = bins.ranges[feature]
        inside = below[bins.first[scale] + last + 1] - below[bins.first[scale] + first]
        for negated in range(2):
            pair, literal = total - inside if negated else inside, 2 * feature + negated
            stiffness = pair.imag * (1 - share * pair.imag)
            gain = _gain(
                pair.real - mean * pair.imag, stiffness, length + bins.efforts[literal], prices
            )
            if literal == replaced:
                forgone = gain
            elif gain > gains[scale] and 1e-7 < pair.imag < total.imag - 1e-7:
                gains[scale], literals[scale] = gain, literal
    if replaced != NO_LITERAL and length:
        gains[-1] = _gain(total.real, total.imag, length, prices)
    for scale in range(len(gains)):
        gains[scale] -= forgone
