"""Which features matter. Many say the same thing, so they are judged within a small subset."""

from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .encoding import Floats, RankScale, encode, levels_of

MAX_ROWS = 3000
LEAST_GAIN = 0.01
"""The share of the error that another feature must remove."""
PENALTY = 0.01
TWINS = 0.99
"""The rank correlation at which two features say the same."""


def cost_of_omission(features: pd.DataFrame, log_times: ArrayLike, size: int = 5) -> pd.Series:
    """Choose up to `size` features, and drop each in turn. The largest loss is scaled to 100.

    The loss is the rise in the leave-one-out RMSE of a ridge on powers and products of ranks.
    Of features that are nearly the same, the first stands for all.
    """
    rows = np.random.default_rng(0).permutation(len(features))[:MAX_ROWS]
    frame, times = pd.DataFrame(features).iloc[rows], np.asarray(log_times, dtype=float)[rows]
    blocks = {}
    for name, levels in levels_of(frame).items():
        matrix = encode(frame, {name: levels})
        blocks[name] = 2 * RankScale(matrix)(matrix) - 1

    def error(names: list[str]) -> float:
        return _held_out_error([blocks[name] for name in names], times)

    subset: list[str] = []
    while len(subset) < min(size, len(blocks)):
        errors = {name: error([*subset, name]) for name in blocks if name not in subset}
        best = min(errors, key=errors.__getitem__)
        if errors[best] >= (1 - LEAST_GAIN) * error(subset):
            break
        subset.append(next(name for name in errors if _are_twins(blocks[name], blocks[best])))
    without = {name: error([other for other in subset if other != name]) for name in subset}
    losses = (pd.Series(without, dtype=float) - error(subset)).clip(lower=0)
    return (losses / losses.max() * 100).sort_values(ascending=False)


def _are_twins(first: Floats, second: Floats) -> bool:
    if first.shape[1] > 1 or second.shape[1] > 1:
        return first is second
    return bool(
        abs(np.vdot(first, second)) > TWINS * np.linalg.norm(first) * np.linalg.norm(second)
    )


def _held_out_error(blocks: list[Floats], times: Floats) -> float:
    powers = [block[:, :1] ** power for block in blocks for power in (2, 3, 4)]
    products = [
        (first[:, :4, None] * second[:, None, :4]).reshape(len(times), -1)
        for first, second in combinations(blocks, 2)
    ]
    basis = np.column_stack([np.ones(len(times)), *blocks, *powers, *products])
    solved = np.linalg.solve(basis.T @ basis + PENALTY * np.eye(basis.shape[1]), basis.T)
    leverages = np.einsum("ij,ji->i", basis, solved)
    centred = times - times.mean()
    return float(np.sqrt(np.mean(((centred - basis @ (solved @ centred)) / (1 - leverages)) ** 2)))
