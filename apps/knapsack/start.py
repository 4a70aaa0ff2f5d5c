"""Start solutions: one or two flips anywhere, and the tables' best answer to them.

Where the bound is tight, an optimum often needs one far-off item of just the right weight,
which a search that works outward would come to last.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pebblpy.compiled import Words, kernel

from .bounds import HOPELESS, complete, flipped, load_of, priced_bound, tabled, tabled_bound
from .core import NO_ITEM, Core
from .nodes import fits, flip

MOST_PAIRS = 500_000


def start_nodes(core: Core, base: Words) -> Iterator[Words]:
    """Nodes with distinct feasible solutions, the best first."""
    values, partners = _score_flips(tuple(core), base)
    for item in np.argsort(-values, kind="stable")[: np.count_nonzero(values > HOPELESS)]:
        node = base.copy()
        if _rebuild(tuple(core), node, item, partners[item]):
            yield node


@kernel
def _score_flips(fields: Any, base: Words) -> tuple[Words, Words]:
    """For each item as the outermost flip: the best value found, and the second flip it took."""
    core = Core(*fields)
    size = len(core.flip_weights)
    values, partners = np.empty(size, np.int64), np.empty(size, np.int64)
    best = HOPELESS
    for item in range(size):
        values[item] = tabled_bound(core, flipped(core, load_of(base), item), tabled(core, item))
        partners[item] = NO_ITEM
        best = max(best, values[item])

    centre, pairs = tabled(core, size), 0
    for item in range(centre, size):
        load = flipped(core, load_of(base), item)
        for partner in range(centre, item):
            pairs += 1
            if pairs > MOST_PAIRS or priced_bound(core, load, item, partner) <= best:
                break
            value = tabled_bound(core, flipped(core, load, partner), centre)
            if value > best:
                best = values[item] = value
                partners[item] = partner
    return values, partners


@kernel(allocates=False)
def _rebuild(fields: Any, node: Words, item: int, partner: int) -> bool:
    core = Core(*fields)
    flip(core, node, item)
    if partner != NO_ITEM:
        flip(core, node, partner)
    complete(core, node, tabled(core, item))
    return fits(core, node)
