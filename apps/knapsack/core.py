"""The instance as the search sees it: a base solution, and items in the order of doubt.

Every solution is the base with some items *flipped*. The cheapest flips, those around the break
item, come first, so each prefix of the order is a core.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pebblpy.compiled import Words

from .pareto import pareto_tables
from .relaxation import Relaxation, fill, relaxations
from .scaling import FLOAT_ERROR, Scaled

NO_ITEM = -1
DOMINANCE_WINDOW = 32
LEAN = 0.999
"""Ordering by slightly less than the best item price lets Dantzig's order settle its ties."""

Floats = NDArray[np.float64]


class Core(NamedTuple):
    """What the kernels read. An array that is indexed by a prefix has one entry more."""

    flip_weights: Words
    flip_values: Words
    flip_counts: Words
    """1 for an item that a flip takes, and -1 for one that it drops from the base."""
    better_flips: Words
    """An earlier item whose flip costs no more weight and gains no less value, or NO_ITEM."""
    base_weights: Words
    base_values: Words
    """Of the base solution's items in each prefix."""
    prices: Floats
    """For each relaxation: the price of weight, the price of an item, and the count."""
    hopes: Floats
    """For each prefix and relaxation: the most that flips in the prefix gain beyond their price."""
    tolls: Floats
    """For each prefix and relaxation: the least that a flip outside the prefix loses."""
    table_starts: Words
    table_weights: Words
    table_values: Words
    fine_weights: Words
    fine_capacity: int
    fine_bits: int
    value_unit: tuple[float, float]


def build_core(items: Scaled, table_states: int) -> tuple[Words, Core]:
    """The order of the items, which depends on the instance alone, and the core in that order."""
    relaxed = relaxations(items)
    order, in_base = _order_of_doubt(items, max(relaxed[1:], key=lambda side: side.bound))
    weights, values, fine = items.weights[order], items.values[order], items.fine_weights[order]
    items = items._replace(weights=weights, values=values, fine_weights=fine)
    signs = np.where(in_base[order], -1, 1)

    gains = np.column_stack([_flip_gains(items, signs, relaxation) for relaxation in relaxed])
    # Summing in floating point can lose a rounding for each term.
    hopes = _prefix_sums(np.maximum(gains, 0)) * (1 + len(order) * FLOAT_ERROR)
    hopes[:, [relaxation.bound == -np.inf for relaxation in relaxed]] = -np.inf
    losses = np.vstack([np.maximum(-gains, 0), np.full(len(relaxed), np.inf)])
    return order, Core(
        signs * weights,
        signs * values,
        signs,
        _better_flips(items, signs),
        _prefix_sums(weights * (signs < 0)),
        _prefix_sums(values * (signs < 0)),
        np.array([relaxation[:3] for relaxation in relaxed], np.float64),
        np.ascontiguousarray(hopes),
        np.minimum.accumulate(losses[::-1])[::-1].copy(),
        *pareto_tables(weights, values, items.capacity, table_states),
        fine,
        items.fine_capacity,
        items.fine_bits,
        items.value_unit,
    )


def _order_of_doubt(items: Scaled, leading: Relaxation) -> tuple[Words, NDArray[np.bool_]]:
    """The items by the cost of their flip, and which of them the base solution holds."""
    item_price = LEAN * leading.item_price
    filling = fill(items, item_price)
    leaning = leading._replace(weight_price=filling.weight_price, item_price=item_price)
    flip_costs = np.abs(leaning.margins(items.weights, items.values))
    past_break = np.argsort(filling.ranking) - filling.whole_items
    return np.lexsort((np.abs(past_break), flip_costs)), past_break < 0


def _flip_gains(items: Scaled, signs: Words, relaxation: Relaxation) -> Floats:
    """What each flip gains beyond its price, rounded up.

    Extra precision keeps the sum of those roundings below one unit for the largest values.
    """
    weights, values = np.array([items.weights, items.values], np.longdouble)
    size = np.abs(values) + relaxation.weight_price * weights + abs(relaxation.item_price)
    gains = signs * relaxation.margins(weights, values) + 4 * np.finfo(np.longdouble).eps * size
    return np.array(gains, np.float64)


def _better_flips(items: Scaled, signs: Words) -> Words:
    weights, fine, values = signs * items.weights, signs * items.fine_weights, signs * items.values
    better = np.full(len(signs), NO_ITEM)
    for distance in range(DOMINANCE_WINDOW, 0, -1):
        late = np.arange(distance, len(signs))
        early = late - distance
        no_heavier = weights[early] + (fine[early] > fine[late]) <= weights[late]
        dominates = no_heavier & (values[early] >= values[late]) & (signs[early] == signs[late])
        better[late[dominates]] = early[dominates]
    return better


def _prefix_sums(terms: NDArray[Any]) -> NDArray[Any]:
    return np.insert(np.cumsum(terms, axis=0), 0, 0, axis=0)
