"""A quick heuristic: the best monomials that climbs from many starts pass through."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from pebblpy.compiled import Words

from .climbing import climb_from_each, new_hill
from .covers import Covers, as_words, members_of
from .instance import Instance
from .monomial import Monomial

EFFORT = 400_000
"""In words of the table read."""
LEAST_PASSES = 12
"""On a large table, the effort grows to this many passes over it."""
TRAIL_LENGTH = 4096
LONGEST_CLIMB = 64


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
    hill = new_hill(covers)
    steps = climb_from_each(hill, origins, effort, trail, values, 0)
    steps = climb_from_each(hill, _single_literals(covers, effort), effort, trail, values, steps)

    for step in np.argsort(-np.abs(values[:steps]), kind="stable"):
        cover = covers.cover(columns.literals_in(trail[step]))
        if cover or not covers.rows:
            yield cover


def summit(covers: Covers, sign: int, chosen: Iterable[int]) -> list[int]:
    """The columns at the top of one climb from some, which must keep to the degree limit."""
    columns = covers.columns
    start = as_words([sum(1 << column for column in chosen)], len(columns.literals))
    trail = np.empty((LONGEST_CLIMB, columns.words), np.int64)
    values = np.empty(LONGEST_CLIMB, np.int64)
    origin = np.column_stack([[sign], start])
    steps = climb_from_each(new_hill(covers), origin, 2**62, trail, values, 0)
    return members_of(trail[steps - 1])


def _origins(covers: Covers, starts: Iterable[Monomial]) -> Words:
    """The starts as sets of columns, after a first word for the sign to climb towards."""
    columns, satisfying = covers.columns, covers.satisfying
    column_of = {satisfying[literal]: column for column, literal in enumerate(columns.literals)}
    found = ({column_of.get(satisfying[each]) for each in start.literals} for start in starts)
    sets = (sum(1 << column for column in each if column is not None) for each in found)
    allowed = [chosen for chosen in sets if chosen.bit_count() <= covers.limit]
    return _with_both_signs(as_words(allowed, len(columns.literals)))


def _single_literals(covers: Covers, effort: int) -> Words:
    """The empty monomial, then single columns in an order that soon visits all regions."""
    count = len(covers.columns.literals)
    # A climb is charged at least ten rows of the table for each sign, so more would go unused.
    most = min(TRAIL_LENGTH, effort // (20 * max(covers.columns.words, 1)) + 1)
    scattered = np.argsort(np.arange(count) * (np.sqrt(5) - 1) / 2 % 1)[:most].tolist()
    singles = [1 << column for column in scattered if covers.limit]
    return _with_both_signs(as_words([0, *singles], count))


def _with_both_signs(monomials: Words) -> Words:
    return np.column_stack([np.tile([1, -1], len(monomials)), monomials.repeat(2, axis=0)])
