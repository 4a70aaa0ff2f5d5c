"""Hill climbing that adds, drops or swaps one column at a time.

Work is counted in words of the table read, so that every run gives the same answer.
"""

from typing import NamedTuple

import numpy as np

from pebblpy.compiled import Words, kernel

from .bits import (
    WEIGHT_BITS,
    Indices,
    copy,
    find_cover,
    has,
    inner,
    members,
    same,
    size,
    toggle,
    weigh_columns,
)
from .covers import Covers


class Hill(NamedTuple):
    """A climb's input and scratch space."""

    table: Words
    satisfying: Words
    limit: int
    cover: Words
    rows: Indices
    weights: Words
    uncovered: Words


def new_hill(covers: Covers) -> Hill:
    columns = covers.columns
    return Hill(
        columns.table,
        columns.satisfying,
        covers.limit,
        cover=np.empty(columns.satisfying.shape[1], np.int64),
        rows=np.empty(covers.rows, np.uint32),
        weights=np.empty(covers.rows, np.int64),
        uncovered=np.empty(64 * columns.words, np.int64),
    )


@kernel(allocates=False)
def climb_from_each(
    hill: Hill, origins: Words, effort: int, trail: Words, values: Words, steps: int
) -> int:
    """Extend the trail of visited monomials and their values, and return its length."""
    for origin in range(len(origins)):
        sign, monomial = origins[origin, 0], origins[origin, 1:]
        for row in range(len(hill.weights)):
            hill.weights[row] = sign * hill.table[0, row]
        allowance = effort // 2  # so that both signs get a turn
        while steps < len(trail) and allowance > 0:
            copy(monomial, trail[steps])
            values[steps], work = _step_up(hill, monomial)
            allowance, effort = allowance - work, effort - work
            if _was_visited(trail, values, steps):
                break
            steps += 1
            if same(monomial, trail[steps - 1]):
                break
        if effort <= 0:
            break
    return steps


@inner
def _step_up(hill: Hill, monomial: Words) -> tuple[int, int]:
    """Make the first move that gains, if any. Return the value before it, and the work done."""
    value, best, work = _extend(hill, monomial)
    if best >= 0:
        toggle(monomial, best)
        return value, work
    for dropped in range(len(hill.satisfying)):
        if has(monomial, dropped):
            toggle(monomial, dropped)
            without, best, more_work = _extend(hill, monomial)
            work += more_work
            if without >= value or (best >= 0 and _value_with(hill, monomial, best) > value):
                if best >= 0:
                    toggle(monomial, best)
                break
            toggle(monomial, dropped)
    return value, work


@inner
def _extend(hill: Hill, monomial: Words) -> tuple[int, int, int]:
    """A monomial's value, the column that adds most to it or else -1, and the work done."""
    value, rows = _weigh(hill, monomial)
    best, work = -1, 20 + len(hill.cover)
    if size(monomial) < hill.limit:
        columns = len(hill.satisfying)
        weigh_columns(hill.table, columns, hill.weights, rows, 1 << WEIGHT_BITS, hill.uncovered)
        work += (len(rows) + 10) * len(monomial)
        least = 0
        for column in range(columns):
            if hill.uncovered[column] < least:
                best, least = column, hill.uncovered[column]
    # The sums were rounded, so check the gain.
    return value, best if best >= 0 and _value_with(hill, monomial, best) > value else -1, work


@inner
def _value_with(hill: Hill, monomial: Words, column: int) -> int:
    toggle(monomial, column)
    value, _ = _weigh(hill, monomial)
    toggle(monomial, column)
    return value


@inner
def _weigh(hill: Hill, monomial: Words) -> tuple[int, Indices]:
    find_cover(hill.satisfying, monomial, len(hill.rows), hill.cover)
    rows = hill.rows[: members(hill.cover, hill.rows)]
    value = 0
    for index in range(len(rows)):
        value += hill.weights[rows[index]]
    return value, rows


@inner
def _was_visited(trail: Words, values: Words, last: int) -> bool:
    for step in range(last):
        if values[step] == values[last] and same(trail[step], trail[last]):
            return True
    return False
