"""Extremely randomised trees as plain arrays, which can be saved and checked."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .encoding import Floats

Indices = NDArray[np.int32]

FEATURE_SHARE = 0.5
MAX_LEAVES = 4000


@dataclass(frozen=True)
class Trees:
    """The nodes of all trees in one list. A leaf is its own child."""

    roots: Indices
    feature: Indices
    threshold: Floats
    children: Indices
    """Left and right."""

    def leaves(self, points: Floats) -> Indices:
        """Where each point ends in each tree."""
        values = points.astype(np.float32)  # as scikit-learn saw them
        nodes = np.tile(self.roots, len(points))
        moving = np.arange(len(nodes))
        while len(moving):
            at = nodes[moving]
            goes_right = values[moving // len(self.roots), self.feature[at]] > self.threshold[at]
            nodes[moving] = self.children[at, goes_right.astype(int)]
            moving = moving[nodes[moving] != at]
        return nodes.reshape(len(points), len(self.roots))

    def are_sound(self, width: int) -> bool:
        """Whether every descent stays within the arrays, and ends."""
        size = len(self.feature)
        return bool(
            len(self.roots)
            and ((self.roots >= 0) & (self.roots < size)).all()
            and ((self.feature >= 0) & (self.feature < width)).all()
            and ((np.arange(size) <= self.children.T) & (size > self.children.T)).all()
        )


def grow(
    points: Floats, targets: Floats, count: int, random: np.random.RandomState
) -> tuple[Trees, Floats]:
    """Trees that serve all the targets at once, and how much each feature helped them."""
    from sklearn.ensemble import ExtraTreesRegressor

    forest = ExtraTreesRegressor(
        count,
        max_features=FEATURE_SHARE,
        min_samples_leaf=math.ceil(len(points) / MAX_LEAVES),
        random_state=random,
    ).fit(points, targets if targets.shape[1] > 1 else targets[:, 0])
    grown = [estimator.tree_ for estimator in forest.estimators_]
    sizes = [tree.node_count for tree in grown]
    roots = np.cumsum([0, *sizes[:-1]])
    local = np.vstack([np.c_[tree.children_left, tree.children_right] for tree in grown])
    children = np.where(
        local < 0, np.arange(len(local))[:, None], local + np.repeat(roots, sizes)[:, None]
    )
    trees = Trees(
        roots.astype(np.int32),
        np.concatenate([tree.feature for tree in grown]).clip(0).astype(np.int32),
        np.concatenate([tree.threshold for tree in grown]),
        children.astype(np.int32),
    )
    return trees, np.nan_to_num(forest.feature_importances_).clip(0)
