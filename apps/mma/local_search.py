"""A quick heuristic: hill climbing that adds, drops or swaps one literal at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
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
from .covers import Covers, as_words, members_of
from .instance import Instance
from .monomial import Monomial

# Effort is counted in words of the table read, so that every run gives the same answer.
EFFORT = 400_000
LEAST_PASSES = 12
"""On a large table, the effort grows to this many passes over it."""
TRAIL_LENGTH = 4096
LONGEST_CLIMB = 64


class Hill(NamedTuple):
    """A climb's input and scratch space."""

    table: Words
    satisfying: Words
    limit: int
    cover: Words
    rows: Indices
    weights: Words
    uncovered: Words


def local_search(
    instance: Instance, count: int, max_degree: int | None = None, starts: Iterable[Monomial] = ()
) -> list[tuple[float, Monomial]]:
    """Up to `count` good monomials with distinct covers, best first.

    For a fixed effort, it climbs from the `starts` within the degree limit, in order, and then
    from single literals.
    """
    covers = Covers(instance, max_degree)
    best = islice(distinct(climbed_covers(covers, starts)), count)
    return [covers.solution(cover) for cover in best]


def distinct(covers: Iterable[int]) -> Iterator[int]:
    seen = set()
    for cover in covers:
        if cover not in seen:
            seen.add(cover)
            yield cover


def climbed_covers(covers: Covers, starts: Iterable[Monomial] = ()) -> Iterator[int]:
    """The covers that the climbs pass through, best first."""
    columns = covers.columns
    origins = _origins(covers, starts)
    effort = max(EFFORT, LEAST_PASSES * columns.table.size) * (2 if len(origins) else 1)
    trail = np.empty((TRAIL_LENGTH, columns.words), np.int64)
    values = np.empty(TRAIL_LENGTH, np.int64)
    hill = _hill(covers)
    steps = _climb_from_each(hill, origins, effort, trail, values, 0)
    steps = _climb_from_each(hill, _single_literals(covers), effort, trail, values, steps)

    for step in np.argsort(-np.abs(values[:steps]), kind="stable"):
        cover = covers.cover(columns.literals_in(trail[step]))
        if cover or not covers.rows:
            yield cover


def summit(covers: Covers, sign: int, chosen: Iterable[int]) -> list[int]:
    """The columns at the top of one climb from some, which must keep to the degree limit."""
    columns = covers.columns
    start = as_words([sum(1 << column for column in chosen)], len(columns.literals))
    trail, values = (
        np.empty((LONGEST_CLIMB, columns.words), np.int64),
        np.empty(LONGEST_CLIMB, np.int64),
    )
    origin = np.column_stack([[sign], start])
    steps = _climb_from_each(_hill(covers), origin, 2**62, trail, values, 0)
    return members_of(trail[steps - 1])


def _hill(covers: Covers) -> Hill:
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


def _origins(covers: Covers, starts: Iterable[Monomial]) -> Words:
    """The starts as sets of columns, after a first word for the sign to climb towards."""
    columns, satisfying = covers.columns, covers.satisfying
    bit_of = {satisfying[literal]: 1 << column for column, literal in enumerate(columns.literals)}
    sets = [sum({bit_of.get(satisfying[each], 0) for each in start.literals}) for start in starts]
    allowed = [chosen for chosen in sets if chosen.bit_count() <= covers.limit]
    return _with_both_signs(as_words(allowed, len(columns.literals)))


def _single_literals(covers: Covers) -> Words:
    """The empty monomial, then single columns in an order that soon visits all regions."""
    count = len(covers.columns.literals)
    scattered = np.argsort(np.arange(count) * (np.sqrt(5) - 1) / 2 % 1)[:TRAIL_LENGTH].tolist()
    singles = [1 << column for column in scattered if covers.limit]
    return _with_both_signs(as_words([0, *singles], count))


def _with_both_signs(monomials: Words) -> Words:
    return np.column_stack([np.tile([1, -1], len(monomials)), monomials.repeat(2, axis=0)])


@kernel(allocates=False)
def _climb_from_each(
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
