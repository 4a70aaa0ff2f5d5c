"""Keeps the tables of a depth-first path in the arena, so that no node starts from scratch.

A frame is the always covered weight, the number of rows, the candidates, and then the table.
"""

from typing import NamedTuple

from pebblpy.compiled import Words, kernel

from .bits import copy, inlined, size
from .simd import LANES
from .table import covered_rows, extract, gather, locate, merge_equal, sort_rows
from .workspace import HINT, SIGN, Workspace, sets_of


class Frame(NamedTuple):
    table: Words
    columns: int
    base: int
    """The weight that no candidate can uncover."""
    positives: int
    weighted: int
    """Rows from here on weigh nothing, but tell covers apart in an enumeration."""
    hint: int
    """For the node's children."""


@inlined
def build_frame(work: Workspace, node: Words, keep_weightless: bool) -> Frame:
    candidates = sets_of(node).candidates
    source, source_columns, base, start = _source(work, node[HINT])
    locate(sets_of(node).imposed, source_columns, work.sets[0])
    locate(candidates, source_columns, work.sets[1])
    count = covered_rows(source, work.sets[0], work.rows)

    columns = size(candidates)
    unsorted = _table_at(work.unsorted, columns, count)
    extract(source, work.rows[:count], work.sets[1], unsorted, work.line[:count])
    if not node[HINT]:
        for row in range(count):
            unsorted[0, row] *= node[SIGN]
    count, always_covered = merge_equal(unsorted, work.rows, work.slots)
    order = work.other_rows
    positives, weighted = sort_rows(
        unsorted, columns, work.rows[:count], work.keys, work.slots, order
    )
    count = count if keep_weightless else weighted

    frame = work.arena[start:]
    frame[0], frame[1] = base + always_covered, count
    copy(candidates, frame[2 : 2 + len(candidates)])
    table = _table_at(frame[2 + len(candidates) :], columns, count)
    for line in range(len(table)):
        gather(unsorted[line], order[:count], table[line])

    # With no room for another frame, the children start from this node's source as well.
    has_room = len(frame) >= 2 * (2 + len(candidates) + work.root_table.size) + LANES
    return Frame(table, columns, frame[0], positives, weighted, start if has_room else node[HINT])


@inlined
def _source(work: Workspace, hint: int) -> tuple[Words, Words, int, int]:
    """The table that a hint points to, its columns and base, and where the next frame starts."""
    if not hint:
        return work.root_table, work.all_columns, 0, 1
    table_start = hint + 2 + len(work.all_columns)
    columns = work.arena[hint + 2 : table_start]
    table = _table_at(work.arena[table_start:], size(columns), work.arena[hint + 1])
    return table, columns, work.arena[hint], table_start + table.size


@kernel(inline="always")  # a call could not return a view without counting references
def _table_at(memory: Words, columns: int, rows: int) -> Words:
    lines = 1 + max(1, (columns + 63) >> 6)
    return memory[: lines * rows].reshape((lines, rows))
