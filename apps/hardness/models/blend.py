"""The fitted forest: trees and a kernel model, averaged. They err differently, so both help."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from .encoding import Floats, Labels, Mask, RankScale
from .smoothing import block_count, feature_weights, similarities, smooth
from .trees import Trees, grow

TREES = 150
CHUNK_CELLS = 10**7
OVERSHOOT = 0.3
"""How far above the cut-off the kernel model may vote, when it is sure of a time-out."""
LEAST_DEVIATION = 0.01


@dataclass(frozen=True)
class Blend:
    """Each matrix has a row for each training row. `targets` has a column for each solver."""

    features: Floats
    targets: Floats
    held_out: Floats
    coefficients: Floats
    ceiling: Floats
    """Each solver's longest time, before any was filled in."""
    weights: Floats
    trees: Trees

    @classmethod
    def fit(
        cls,
        features: Floats,
        targets: Floats,
        censored: Mask,
        random: np.random.RandomState,
        trees: int = TREES,
        groups: Labels | None = None,
    ) -> "Blend":
        """Rows with equal `groups` are held out together. By default each is on its own."""
        groups = np.arange(len(features)) if groups is None else groups
        points = RankScale(features)(features)
        grown, importances = grow(points, targets, trees, random)
        weights = feature_weights(points, importances)
        fit = smooth(points * weights, targets, censored, groups)
        ceiling = targets.max(axis=0)
        return cls(features, fit.targets, fit.held_out, fit.coefficients, ceiling, weights, grown)

    def predict(self, features: Floats, capped: bool = False) -> tuple[Floats, Floats]:
        """Means and deviations. A `capped` mean is that of a run which stops at the cut-off."""
        chunks = np.array_split(features, len(features) * len(self.features) // CHUNK_CELLS + 1)
        means, deviations = zip(*(self._predict(chunk, capped) for chunk in chunks), strict=True)
        return np.vstack(means), np.vstack(deviations)

    def _predict(self, features: Floats, capped: bool) -> tuple[Floats, Floats]:
        points = self._scale(features)
        top = self.ceiling if capped else self.targets.max(axis=0)
        targets = np.minimum(self.targets, top)
        neighbours = self._reached(points) @ self._members / len(self.trees.roots)
        by_trees = neighbours @ targets
        near = similarities(points * self.weights, self.points * self.weights)
        by_kernel = self.targets.mean(axis=0) + near @ self.coefficients
        kernel_share = 0.5 / np.sqrt(block_count(len(targets)))
        mean = by_trees + kernel_share * (np.minimum(by_kernel, top + OVERSHOOT) - by_trees)

        # Doubt is how much the neighbours disagree, and how badly they were predicted themselves.
        misses = (targets - np.minimum(self.held_out, top)) ** 2
        disagreement = (neighbours @ targets**2 - by_trees**2).clip(0)
        variance = 0.5 * disagreement + 0.4 * (neighbours @ misses) + 0.1 * misses.mean(axis=0)
        return mean.clip(targets.min(axis=0), top), np.sqrt(variance).clip(LEAST_DEVIATION)

    @cached_property
    def _scale(self) -> RankScale:
        return RankScale(self.features)

    @cached_property
    def points(self) -> Floats:
        return self._scale(self.features)

    @cached_property
    def _members(self) -> csr_array:
        """Each training row's share of each leaf."""
        reached = self._reached(self.points)
        return csr_array(reached.multiply(1 / reached.sum(axis=0).clip(1)).T)

    def _reached(self, points: Floats) -> csr_array:
        leaves = self.trees.leaves(points)
        starts = np.arange(len(points) + 1) * leaves.shape[1]
        shape = len(points), len(self.trees.feature)
        return csr_array((np.ones(leaves.size), leaves.ravel(), starts), shape)
