"""Totals and notes below a table, which must not be taken for rows of data."""

import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise, takewhile

import numpy as np

from pebblpy import InputError

from ..columns import Floats
from .records import Record
from .table import Table

FOOTER_ROWS = 20
TOTAL = re.compile(r"((grand|sub)[ -]?)?totals?:?|sum:?", re.IGNORECASE)
MEAN = re.compile(r"(mean|average|avg\.?):?", re.IGNORECASE)
NOTE = re.compile(r"[*#]+ |(sources?|notes?):", re.IGNORECASE)
ROUNDING = 0.005
"""The share by which a printed total may differ from the sum of the printed numbers."""

log = logging.getLogger("pebblpy")


def without_footer(table: Table, tail: list[Record]) -> Table:
    """Skip a row that is called a total and is one, and refuse what may be a footer.

    `tail` holds the last rows, as they were written.
    """
    if len(tail) < 2:
        return table
    if notes := _notes(table, tail):
        raise _doubt(table, len(table) - notes, "a note")
    label = _label(table, tail[-1])
    if TOTAL.fullmatch(label) and _mostly(_last_row_equals(np.sum, table)):
        log.warning("%s: this row holds totals, so it is skipped", table.place(-1))
        return without_footer(_without_last_row(table), tail[:-1])
    if TOTAL.fullmatch(label) or _has_bare_totals(table):
        raise _doubt(table, len(table) - 1, "a row of totals")
    if MEAN.fullmatch(label) and _mostly(_last_row_equals(np.mean, table)):
        raise _doubt(table, len(table) - 1, "a row of averages")
    return table


def _doubt(table: Table, row: int, what: str) -> InputError:
    return InputError(
        f"{table.place(row)}: this looks like {what}; use --last-line {table.lines[row - 1]} "
        f"to leave it out, or --last-line {table.lines[-1]} if it is data"
    )


def _notes(table: Table, tail: list[Record]) -> int:
    """How many of the last rows are one cell of text, below an empty line or marked as notes."""
    if len(table.columns) < 2:
        return 0
    first = min(next(at for at, cell in enumerate(row.cells) if cell.strip()) for row in tail)
    pairs = reversed(list(pairwise(tail)))
    lone = takewhile(lambda pair: pair[1].filled == [pair[1].cells[first].strip()], pairs)
    count = 0
    for number, (above, row) in enumerate(lone, start=1):
        [text] = row.filled
        if NOTE.match(text) or (above.lines_to(row) and len(text.split()) > 2):
            count = number
    return count


def _label(table: Table, row: Record) -> str:
    """The first cell of the last row, if it is a word for a summary and no other row has it."""
    label = next(iter(row.filled), "")
    if len(table.columns) < 2 or not (TOTAL.fullmatch(label) or MEAN.fullmatch(label)):
        return ""
    text = (column for column in table.columns.values() if column.parsed.dtype.kind not in "iuf")
    return "" if any(column.cells.counts().get(label, 0) > 1 for column in text) else label


def _numbers(table: Table) -> Iterator[tuple[Floats, float]]:
    """For each column of numbers that has one in the last row: the others, and that one."""
    for column in table.columns.values():
        if column.parsed.dtype.kind in "iuf":
            values = column.parsed.to_numpy(float, na_value=np.nan)
            above = values[:-1][np.isfinite(values[:-1])]
            if len(above) and np.isfinite(values[-1]):
                yield above, values[-1]


def _last_row_equals(summary: Callable[[Floats], float], table: Table) -> list[bool]:
    return [abs(summary(above) - last) <= ROUNDING * abs(last) for above, last in _numbers(table)]


def _mostly(findings: list[bool]) -> bool:
    return 2 * sum(findings) > len(findings)


def _has_bare_totals(table: Table) -> bool:
    """Whether the last row holds sums that are too many to be chance, whatever it is called."""
    sums = 0
    for above, last in _numbers(table):
        if abs(above.sum() - last) > 1e-9 * abs(last):
            return False
        sums += int(np.count_nonzero(above) > 3)
    return sums > 1


def _without_last_row(table: Table) -> Table:
    rows = np.arange(len(table) - 1)
    return replace(
        table,
        columns={name: column.take(rows) for name, column in table.columns.items()},
        lines=table.lines[:-1],
        empty_lines=[line for line in table.empty_lines if line < table.lines[-2]],
    )
