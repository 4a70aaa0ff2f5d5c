"""The lines of a knapsack's file as cells, and the instance that they give."""

import csv
import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from pebblpy import InputError
from pebblpy.files import PathLike, filled_lines, read_text
from pebblpy.input_memory import require_memory
from pebblpy.spreadsheets import as_typed

from .instance import MAX_ITEMS, Instance, ItemError

LARGEST_FILE = 50e6
MOST_LINES = 2 * MAX_ITEMS

NUMERAL = re.compile(r"[-+]?[\d.,]++(e[-+]?\d+)?", re.IGNORECASE)
_PLAIN_NUMBER = re.compile(r"[-+]?[\d.]+(e[-+]?\d+)?", re.IGNORECASE)
_CAPACITY = re.compile(r'"?capacity[\s,;:="]+(.+?)[\s,;"]*', re.IGNORECASE)


class Row(NamedTuple):
    path: PathLike
    line: int
    text: str
    cells: tuple[str, ...]

    def fault(self, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.line}: {cause}")

    def unexpected(self, wanted: str) -> InputError:
        return self.fault(f"expected {wanted}, but found {self.text.strip()[:60]!r}")

    def capacity(self) -> str | None:
        """If it holds one, alone or as in ``capacity: 10``."""
        if len(self.text) < 200 and (labelled := _CAPACITY.fullmatch(self.text.strip())):
            return labelled[1]
        return self.cells[0] if len(self.cells) == 1 else None

    def counts(self, most: int | None = None) -> list[int]:
        """Its first cells as whole numbers, or none unless all of them are."""
        cells = self.cells[:most]
        are_whole = all(re.fullmatch(r"[0-9]{1,100}(\.0*)?", cell) for cell in cells)
        return [int(cell.partition(".")[0]) for cell in cells] if are_whole else []


def read_rows(path: PathLike) -> tuple[list[Row], list[Row]]:
    """Those that hold data, and the comments."""
    text = read_text(path, most=LARGEST_FILE)
    require_memory(path, 30 * len(text))
    lines = islice(filled_lines(as_typed(path, text)), MOST_LINES + 1)
    split = _cells if any(mark in text for mark in '\t;,"') else str.split
    rows = [Row(path, number, line, tuple(split(line))) for number, line in lines]
    if len(rows) > MOST_LINES:
        raise rows[-1].fault(f"there are more than {MAX_ITEMS:,} items")
    comments = {row.line: row for row in rows if "#" in row.text and _is_comment(row)}
    return [row for row in rows if row.cells and row.line not in comments], [*comments.values()]


def assembled(
    heading: Row,
    capacity: str,
    rows: Sequence[Row],
    names: Sequence[str],
    weights: Sequence[str],
    values: Sequence[str],
) -> Instance:
    """An error names the item's row, or the `heading`, which has the capacity."""
    try:
        return Instance(capacity, weights, values, names)
    except ItemError as error:
        raise rows[error.item].fault(error.cause) from None
    except InputError as error:
        raise heading.fault(str(error)) from None


def numbered(count: int, start: int = 1) -> list[str]:
    """Names for items that have none."""
    return list(map(str, range(start, start + count)))


def separated(text: str, separator: str) -> list[str]:
    """The cells of a line of CSV, without empty ones at the end."""
    try:
        row = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # a cell is longer than any name
        return [text]
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_comment(row: Row) -> bool:
    """An item may be named ``#1``, or anything in quotes."""
    if not row.cells[0].startswith("#"):
        return False
    opening = row.text.lstrip()[:2]
    is_like_an_item = len(row.cells) > 2 and all(map(NUMERAL.fullmatch, row.cells[-2:]))
    if not is_like_an_item or opening in ("# ", "#\t", "##"):
        return True
    if opening[0] == "#" and opening[1].isalpha():
        raise row.fault("if this is a comment, put a space after the #; if an item, quote its name")
    return False


def _cells(text: str) -> list[str]:
    """A name may hold any separator, so the one between the last two numbers decides."""
    for separator in ";\t,":
        if separator in text:
            cells = separated(text.strip(), separator)
            numeral = _PLAIN_NUMBER if separator == "," else NUMERAL
            if all(map(numeral.fullmatch, cells[-2:])):
                return cells
    is_quoted = text.lstrip().startswith('"')
    return [word.strip('"') if is_quoted else word for word in text.split()]
