"""The names of the columns, and the signs that the first row of a file does not hold them."""

import logging
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from pebblpy import InputError

from .cells import spelling
from .notation import GAPS_AMONG_NUMBERS, is_number, mostly_numbers
from .reading import Reading

HEAD_ROWS = 1000
"""How many rows are studied to learn how a file is laid out."""

log = logging.getLogger("pebblpy")


class Record(NamedTuple):
    line: int
    cells: list[str]


def tidy(records: Sequence[Record]) -> list[Record]:
    return [Record(line, list(map(spelling, cells))) for line, cells in records]


def columns_of(records: Sequence[Record]) -> list[tuple[str, ...]]:
    return list(zip_longest(*(record.cells for record in records), fillvalue=""))


def read_header(
    source: str, head: list[Record], reading: Reading
) -> tuple[list[str], list[Record]]:
    """A name for each column, empty where there is none, and the rows of `head` that are data."""
    if len(head) < (1 if reading.no_header else 2) or not any(map(any, columns_of(head))):
        raise InputError(f"{source}: there are no rows of data")
    if reading.no_header:
        width = max(at for at, column in enumerate(columns_of(head), start=1) if any(column))
        return [f"column{number}" for number in range(1, width + 1)], head
    header, *rows = head
    if reading.header_line is None:
        _check_is_header(source, header, rows, reading)
    check_distinct(f"{source}, line {header.line}", header.cells)
    return header.cells, rows


def check_distinct(place: str, names: Sequence[str]) -> None:
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise InputError(f"{place}: {count} columns are named {name!r}")


def skip_unnamed(source: str, position: int, is_empty: bool) -> None:
    """Only an empty column and a leading one of row names, as pandas and R write, need no name."""
    if is_empty:
        return
    if position > 0:
        raise InputError(f"{source}, column {position + 1}: it has values but no name")
    log.warning("%s: the first column has no name, so it is skipped as row names", source)


def _check_is_header(source: str, first: Record, rows: list[Record], reading: Reading) -> None:
    if later := _header_below_title(first, rows):
        raise InputError(
            f"{source}, line {first.line}: this looks like a title, as it does not name every "
            f"column; if the header is line {later.line}, use --header-line {later.line}"
        )
    if _is_data(first, rows):
        raise InputError(
            f"{source}, line {first.line}: this looks like data and not like a header; "
            f"use --no-header, or --header-line {first.line} if it does name the columns"
        )
    second, *rest = rows
    if _is_second_header(second, rest, reading):
        raise InputError(
            f"{source}, line {second.line}: this does not look like the rows below it; "
            f"if it is the header, use --header-line {second.line}; if it holds units, remove it"
        )


def _is_data(first: Record, rows: list[Record]) -> bool:
    """Whether the cells of `first` are like those below them."""
    above_numbers, recurs = [], False
    for cell, column in zip(first.cells, columns_of(rows), strict=False):
        if mostly_numbers(column):
            above_numbers.append(cell)
        elif cell and cell in column:
            recurs = True
    if any(map(_is_word, above_numbers)):
        return False
    numbers = list(filter(is_number, above_numbers))
    counting = [[str(start + step) for step in range(len(numbers))] for start in (0, 1)]
    return recurs or len(numbers) == 1 or numbers not in counting


def _header_below_title(first: Record, rows: list[Record]) -> Record | None:
    """The first row that fills every column, if it is not `first` and could be a header."""
    # Half the rows, so that a stray cell is blamed on its own line and not on the header.
    used = [
        position
        for position, column in enumerate(columns_of(rows))
        if position > 0 and 2 * sum(map(bool, column)) > len(rows)
    ]

    def is_full(record: Record) -> bool:
        return all(position < len(record.cells) and record.cells[position] for position in used)

    at = next((at for at, row in enumerate(rows) if is_full(row)), None)
    if is_full(first) or at is None or _is_data(rows[at], rows[at + 1 :]):
        return None
    return rows[at]


def _is_second_header(second: Record, rows: list[Record], reading: Reading) -> bool:
    above_numbers = [
        _is_word(cell) and cell not in column and cell not in reading.missing
        for cell, column in zip(second.cells, columns_of(rows), strict=False)
        if mostly_numbers(column)
    ]
    has_dashes_for_units = set(second.cells) == {"-", ""}
    return has_dashes_for_units or sum(above_numbers) > max(1, len(above_numbers) / 2)


def _is_word(cell: str) -> bool:
    return not is_number(cell) and cell not in GAPS_AMONG_NUMBERS
