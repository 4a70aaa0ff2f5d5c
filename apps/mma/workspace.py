"""The layout of the dominance method's nodes, and the memory that one worker expands them in."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pebblpy.compiled import Words

from .bits import Indices, inlined
from .covers import Covers
from .repeats import repeat_scratch
from .simd import LANES

# A node is its sign, three sets of columns, and where its parent's table lies in the arena.
SIGN, HINT = 0, -1

# The sign is 1 or -1 for the class that the monomial favours, except in these two nodes.
ROOT, EMPTY_COVER = 0, 2

MAX_CHILDREN = 32
"""Keeps one step short, however many candidates there are."""

ARENA_TABLES = 12
"""How many tables of the root's size fit in the arena. Most tables are far smaller."""


class Sets(NamedTuple):
    imposed: Words
    candidates: Words
    forbidden: Words


@inlined
def sets_of(node: Words) -> Sets:
    sets = node[1:-1]
    words = len(sets) // 3
    return Sets(sets[:words], sets[words : 2 * words], sets[2 * words :])


def blank_node(words: int) -> Words:
    return np.zeros(2 + 3 * words, np.int64)


class Workspace(NamedTuple):
    # The instance, which all workers share.
    root_table: Words
    satisfying: Words
    chain: Words
    all_columns: Words
    unit: float
    limit: int
    limited: bool
    # The tables of the current node and its ancestors.
    arena: Words
    unsorted: Words
    # An entry for each row.
    residual: Words
    line: Words
    rows: Indices
    other_rows: Indices
    keys: Indices
    slots: Indices
    covers: Words
    # An entry for each of the node's candidates, by its position among them.
    column_at: Indices
    chain_at: Indices
    live: Indices
    lost: Words
    shed: Words
    merit: NDArray[np.float64]
    # For each chain, its imposed column or -1.
    holder: Words
    # Two sets of columns or positions.
    sets: Words
    children: Words
    child_bounds: NDArray[np.float64]


def new_workspace(covers: Covers) -> Workspace:
    """The system commits no memory to the scratch arrays until a worker writes to them."""
    columns = covers.columns
    rows, width, words = covers.rows, 64 * columns.words, columns.words
    every_column = np.packbits(np.arange(width) < len(columns.literals), bitorder="little")
    return Workspace(
        root_table=columns.table,
        satisfying=columns.satisfying,
        chain=columns.chain,
        all_columns=every_column.view(np.int64),
        unit=covers.unit,
        limit=covers.limit,
        limited=covers.limited,
        arena=np.empty(ARENA_TABLES * (columns.table.size + words + 2 * LANES), np.int64),
        unsorted=np.empty(columns.table.size, np.int64),
        residual=np.empty(rows, np.int64),
        line=np.empty(rows, np.int64),
        rows=np.empty(rows, np.uint32),
        other_rows=np.empty(rows, np.uint32),
        keys=np.empty(rows, np.uint32),
        slots=np.empty(8 * rows + 2 * width + 16, np.uint32),
        covers=repeat_scratch(columns.satisfying),
        column_at=np.empty(width, np.uint32),
        chain_at=np.empty(width, np.uint32),
        live=np.empty(width, np.uint32),
        lost=np.empty(width, np.int64),
        shed=np.empty(width, np.int64),
        merit=np.empty(width),
        holder=np.empty(width, np.int64),
        sets=np.empty((2, words), np.int64),
        children=np.empty((MAX_CHILDREN, len(blank_node(words))), np.int64),
        child_bounds=np.empty(MAX_CHILDREN),
    )
