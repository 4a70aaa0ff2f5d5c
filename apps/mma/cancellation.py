"""The dominance bound.

If a positive row violates every candidate that a negative row does, then covering the positive
row means covering both. So their weights can be set against each other.
"""

import numpy as np

from pebblpy.compiled import Words, lowest_bit

from .bits import inner
from .simd import LANES, supersets
from .table import count_violations

EFFORT = 4_000_000
"""The most blocks of rows that one node compares. Stopping early only weakens the bound."""


@inner
def cancel(table: Words, positives: int, residual: Words, enough: int, unspent: Words) -> int:
    """Cancel weight in `residual` greedily, until that is enough to prune. Return the amount.

    Positive rows that violate little go first. What remains is then uncovered by many
    candidates, which lets probing drop them.
    """
    blocks = (positives + LANES - 1) // LANES
    for block in range(blocks):
        unspent[block] = (1 << min(LANES, positives - block * LANES)) - 1
    cancelled, effort, first_block = 0, EFFORT, max(blocks - 1, 0)
    for negative in range(np.uint64(positives), np.uint64(len(residual))):
        violations = count_violations(table, negative)
        while first_block and count_violations(table, first_block * LANES - 1) > violations:
            first_block -= 1
        left = -residual[negative]
        for block in range(np.uint64(first_block), np.uint64(blocks)):
            start, matches = np.int64(block) * LANES, unspent[block]
            for line in range(1, len(table)):
                if not matches:
                    break
                matches &= supersets(table[line], start, table[line, negative])
                effort -= 1
            while matches and left:
                lane = lowest_bit(matches)
                matches &= matches - 1
                positive = np.uint64(start + lane)
                amount = min(left, residual[positive])
                left -= amount
                residual[positive] -= amount
                unspent[block] ^= np.int64(residual[positive] == 0) << lane
            effort -= 1
            if not left:
                break
        cancelled -= residual[negative] + left
        residual[negative] = -left
        if cancelled >= enough or effort < 0:
            break
    return cancelled
