"""Kernels of the semidefinite relaxation, in which each spin is a unit vector.

A *triangle* is three literals. Among three spins at least two agree, so the three products of
their vectors should come to -1 or more.
"""

import numpy as np
from numpy.typing import NDArray

from pebblpy.compiled import kernel

from .spins import Literals

Singles = NDArray[np.float32]
Balls = tuple[Singles, Singles, Singles, Singles]
"""The vectors, their speeds, their masses, and the lengths of their rows of costs."""

STEPS = 4
MOMENTUM = 0.85
PACE = 0.1
"""How fast prices follow violations. They swing out of control above 1 - MOMENTUM."""


@kernel
def improve(
    costs: Singles,
    balls: Balls,
    spreading: Singles,
    triangles: Literals,
    prices: Singles,
    penalty: float,
) -> None:
    vectors = balls[0]
    for _ in range(STEPS):
        priced = costs.copy()
        _press(triangles, prices, np.dot(vectors, vectors.T), np.float32(penalty), priced)
        _roll(balls, np.dot(priced, vectors), np.dot(vectors, spreading))


@kernel(allocates=False, fastmath=True, error_model="numpy")
def _press(
    triangles: Literals, prices: Singles, products: Singles, penalty: np.float32, costs: Singles
) -> None:
    """Add the triangles' augmented Lagrangian to the costs, and raise violated ones' prices."""
    for row in range(len(triangles)):
        a, b, c = triangles[row, 0], triangles[row, 1], triangles[row, 2]
        i, j, k = np.uint32(a >> 1), np.uint32(b >> 1), np.uint32(c >> 1)
        ij, ik = np.float32(1 - 2 * ((a ^ b) & 1)), np.float32(1 - 2 * ((a ^ c) & 1))
        total = ij * products[i, j] + ik * products[i, k] + ij * ik * products[j, k]
        price = max(prices[row] - penalty * (total + np.float32(1)), np.float32(0))
        prices[row] += np.float32(PACE) * (price - prices[row])
        costs[i, j] = costs[j, i] = costs[i, j] - price * ij
        costs[i, k] = costs[k, i] = costs[i, k] - price * ik
        costs[j, k] = costs[k, j] = costs[j, k] - price * ij * ik


@kernel(allocates=False, fastmath=True, error_model="numpy")
def _roll(balls: Balls, slopes: Singles, pushes: Singles) -> None:
    """One step of a heavy ball on each vector's sphere."""
    vectors, speeds, masses, lengths = balls
    for i in range(len(vectors)):
        along = squares = np.float32(0)
        for axis in range(vectors.shape[1]):
            slopes[i, axis] -= lengths[i] * pushes[i, axis]
            along += slopes[i, axis] * vectors[i, axis]
        step = np.float32(1) / (masses[i] + abs(along))
        for axis in range(vectors.shape[1]):
            across = slopes[i, axis] - along * vectors[i, axis]
            speeds[i, axis] = np.float32(MOMENTUM) * speeds[i, axis] - step * across
            vectors[i, axis] += speeds[i, axis]
            squares += vectors[i, axis] * vectors[i, axis]
        shrink = np.float32(1) / np.sqrt(squares)
        for axis in range(vectors.shape[1]):
            vectors[i, axis] *= shrink


@kernel(allocates=False, fastmath=True)
def find_worst_triangles(products: Singles, slacks: Singles, thirds: Literals) -> None:
    """For each pair i < j, the spin after j whose triangles with them have the least slack."""
    for i in range(len(products)):
        for j in range(i + 1, len(products)):
            ij, least, third = products[i, j], np.float32(-1), 0
            for k in range(np.uint32(j + 1), np.uint32(len(products))):
                ik, jk = products[i, k], products[j, k]
                total = min(ij - abs(ik + jk), -ij - abs(ik - jk))
                if total < least:
                    least, third = total, k
            slacks[i, j], thirds[i, j] = 1 + least, third
