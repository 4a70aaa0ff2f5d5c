"""One monomial for each cover, chosen by looking at the cover alone.

Sets of rows are Python integers. `options` maps each literal to the rows that satisfy it.
"""

from collections.abc import Iterable
from functools import reduce
from operator import and_


def exclude(options: dict[int, int], unwanted: int, limit: int) -> list[int] | None:
    """At most `limit` consistent literals, all of them needed, that leave no unwanted row."""
    literals = _exclude_greedily(options, unwanted)
    if literals is not None and len(literals) <= limit:
        return literals
    literals = _exclude_exactly(options, unwanted, limit)
    return literals and _without_spares(literals, options, unwanted)


def intersection(rows: int, others: Iterable[int]) -> int:
    return reduce(and_, others, rows)


def _exclude_greedily(options: dict[int, int], unwanted: int) -> list[int] | None:
    chosen: list[int] = []
    left = unwanted
    while left:
        kept = {literal: (rows & left).bit_count() for literal, rows in options.items()}
        for literal in chosen:
            kept.pop(literal ^ 1, None)
        best = min(kept, key=kept.__getitem__, default=None)
        if best is None or kept[best] == left.bit_count():
            return None
        chosen.append(best)
        left &= options[best]
    return _without_spares(chosen, options, unwanted)


def _exclude_exactly(options: dict[int, int], unwanted: int, limit: int) -> list[int] | None:
    """Some literal must exclude the first unwanted row, so try each that does."""
    if not unwanted:
        return []
    if limit <= 1:
        return next(([key] for key, rows in options.items() if limit and not rows & unwanted), None)
    first_row = unwanted & -unwanted
    untried = {literal: rows for literal, rows in options.items() if unwanted & ~rows}
    for literal in [literal for literal, rows in untried.items() if not rows & first_row]:
        left = unwanted & untried.pop(literal)
        consistent = untried.copy()
        consistent.pop(literal ^ 1, None)
        if (others := _exclude_exactly(consistent, left, limit - 1)) is not None:
            return [literal, *others]
    return None


def _without_spares(literals: list[int], options: dict[int, int], unwanted: int) -> list[int]:
    for spare in literals:
        others = [literal for literal in literals if literal != spare]
        if not intersection(unwanted, map(options.__getitem__, others)):
            literals = others
    return literals
