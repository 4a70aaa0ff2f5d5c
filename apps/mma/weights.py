"""Signed weights as whole multiples of a unit, so that their sums do not depend on the order."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pebblpy.compiled import Words

from .bits import WEIGHT_BITS

WIDE_RANGE = 2.0**20
TELLING_SHRINKAGE = 2.0**-10
"""Equal rows are netted only if the weights span that range, and then shrink to this share."""
SAMPLED_FEATURES = 16

Floats = NDArray[np.float64]


class WholeWeights(NamedTuple):
    multiples: Words
    unit: float
    total: float
    error: float
    """The most by which the rounding moves the weight of any set of rows."""
    netted: bool


def whole_weights(features: NDArray[np.bool_], signed: Floats) -> WholeWeights:
    total = float(np.abs(signed).sum())
    net = _netted(features, signed, TELLING_SHRINKAGE * total)
    if net is not None:
        signed, total = net, float(np.abs(net).sum()) or total
    unit = max(math.ldexp(1.0, math.frexp(total)[1] - WEIGHT_BITS), math.ulp(0.0))
    multiples = np.rint(signed / unit)
    lost = signed - multiples * unit
    error = float(np.abs(lost).sum() + abs(lost.sum())) / 2
    if error and np.ptp(np.abs(signed)) == 0:
        error = 0.0  # equal weights all change by one factor, which is 1 to 10 digits or more
    return WholeWeights(multiples.astype(np.int64), unit, total, error, net is not None)


def _netted(features: NDArray[np.bool_], signed: Floats, enough: float) -> Floats | None:
    """The weights with equal rows' on the first of them, if their sizes then come to `enough`.

    Every monomial covers all of those rows or none, so huge ones that cancel need not set the unit.
    """
    sizes = np.abs(signed)
    if not len(sizes) or sizes.max() / WIDE_RANGE < sizes.min():
        return None
    if np.abs(signed @ features[:, :SAMPLED_FEATURES]).max(initial=0) > enough:
        return None
    packed = np.packbits(features, axis=1)
    _, firsts, groups = np.unique(packed, axis=0, return_index=True, return_inverse=True)
    groups = groups.ravel()
    by_group = np.split(signed[np.argsort(groups)], np.bincount(groups).cumsum()[:-1])
    net = np.zeros(len(signed))
    net[firsts] = [math.fsum(group) for group in by_group]
    return net if np.abs(net).sum() <= enough else None
