"""Dynamic programming over the first items: the best value that each weight can buy."""

import numpy as np

from pebblpy.compiled import Words, kernel


@kernel
def pareto_tables(
    weights: Words, values: Words, capacity: int, most_states: int
) -> tuple[Words, Words, Words]:
    """For as many prefixes as `most_states` allows, the subsets that no lighter one matches.

    Returns where each prefix's table starts, then all the subsets' weights and their values.
    Both rise within a table.
    """
    starts = np.zeros(len(weights) + 2, np.int64)
    states = np.empty((2, most_states + 1), np.int64)
    states[0, 0] = states[1, 0] = 0
    starts[1] = 1
    item = 0
    while item < len(weights):
        start, end = starts[item], starts[item + 1]
        if end + 2 * (end - start) > most_states:
            break
        starts[item + 2] = _extend(states, start, end, weights[item], values[item], capacity)
        item += 1
    return starts[: item + 2], states[0], states[1]


@kernel(allocates=False)
def _extend(states: Words, start: int, end: int, weight: int, value: int, capacity: int) -> int:
    """Append the merge of a table with itself plus one item, and return where that ends."""
    without = beside = start
    size = end
    while beside < end or without < end:
        if without == end or (beside < end and states[0, beside] + weight < states[0, without]):
            load, worth = states[0, beside] + weight, states[1, beside] + value
            beside += 1
        else:
            load, worth = states[0, without], states[1, without]
            without += 1
        if load > capacity:
            break
        if size == end or worth > states[1, size - 1]:
            if size == end or load > states[0, size - 1]:
                size += 1
            states[0, size - 1], states[1, size - 1] = load, worth
    return size
