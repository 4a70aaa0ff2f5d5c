"""Which line of a file names the columns. Where two lines could, the user has to say."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, pairwise

from pebblpy import InputError

from .cells import spelling
from .notation import MISSING_AMONG_NUMBERS, is_number, mostly_numbers
from .reading import Reading
from .records import Record, columns_of

MAX_NOTES = 20
"""How far down a second header is looked for."""
TELLING_VALUES = 20
"""So many values show whether a column holds numbers."""

log = logging.getLogger("pebblpy")


@dataclass(frozen=True)
class Header:
    names: list[str]
    """Empty for a column that has none."""
    line: int
    """The rows of data are below it."""


def find_header(source: str, head: list[Record], reading: Reading) -> Header:
    if len(head) < (1 if reading.no_header else 2) or not any(record.filled for record in head):
        raise InputError(f"{source}: there are no rows of data")
    if reading.no_header:
        return _numbered_columns(head)
    at = 0 if reading.header_line else _only_header(source, head, reading)
    line, names = head[at].line, list(map(spelling, head[at].cells))
    if at:
        log.info("%s: the header is line %d, and the lines above it are skipped.", source, line)
    while not names[-1] and any(names):  # a separator at the end of the line
        names.pop()
    check_distinct(f"{source}, line {line}", names)
    return Header(names, line)


def check_distinct(place: str, names: Sequence[str]) -> None:
    for name, count in Counter(filter(None, names)).items():
        if count > 1:
            raise InputError(f"{place}: {count} columns are named {name!r}")


def _numbered_columns(head: list[Record]) -> Header:
    """A title is told from a row by having no separators."""
    first = next((at for at, record in enumerate(head) if len(record.cells) > 1), 0)
    if any(is_number(record.cells[0]) for record in head[:first]) or 2 * first > len(head):
        first = 0
    width = max(at for at, column in enumerate(columns_of(head[first:]), start=1) if any(column))
    line = head[first - 1].line if first else 0
    return Header([f"column{number}" for number in range(1, width + 1)], line)


def _only_header(source: str, head: list[Record], reading: Reading) -> int:
    """Its place in `head`."""
    at = _below_notes(source, head, reading)
    line = head[at].line
    if _Candidate.at(at, head, reading).is_data:
        raise InputError(
            f"{source}, line {line}: this looks like data and not like a header; "
            f"use --no-header, or --header-line {line} if it does name the columns"
        )
    if second := _second_header(head[at:], reading):
        raise InputError(
            f"{source}, line {second.line}: this does not look like the rows below it; if it is "
            f"the header, use --header-line {second.line}; if it holds units, remove it; "
            f"if it is data, use --header-line {line}"
        )
    return at


def _below_notes(source: str, head: list[Record], reading: Reading) -> int:
    """The place of the first record that is not a title, a note or a comment."""
    used = _used_columns(head)
    width = max(len(record.cells) for record in head[len(head) // 2 :])
    places = range(len(head) - 1)

    def names_every_column(at: int) -> bool:
        cells = head[at].cells
        fits = not any(cells[width:])  # a sentence may have more commas than a row
        return fits and all(position < len(cells) and cells[position] for position in used)

    def is_plainly_note(at: int) -> bool:
        if not names_every_column(at):
            return head[at].is_comment or len(head[at].filled) <= 1
        # NumPy writes the header as a comment.
        return head[at].is_comment and (
            head[at + 1].is_comment or _Candidate.at(at + 1, head, reading).is_header
        )

    first = next((at for at in places if not is_plainly_note(at)), 0)
    full = next((at for at in places[first:] if names_every_column(at)), first)
    if full == first or (candidate := _Candidate.at(full, head, reading)).is_data:
        return first
    if not candidate.is_header:
        line = head[full].line
        raise InputError(
            f"{source}, line {head[first].line}: this looks like a title, as it does not name "
            f"every column; if the header is line {line}, use --header-line {line}"
        )
    return full


def _used_columns(head: list[Record]) -> list[int]:
    """The positions that need a name. The first does not, as it may hold row names."""
    rows = [record for record in head if len(record.filled) > 1]
    rows = rows[len(rows) // 2 :]  # below any notes
    least = min(2, len(rows))  # a stray cell is blamed on its own line, and not on the header
    columns = enumerate(columns_of(rows))
    return [at for at, column in columns if at > 0 and len(column) - column.count("") >= least]


def _second_header(head: list[Record], reading: Reading) -> Record | None:
    """A later record that could as well be the header: the next, or one below an empty line."""
    if len(head[1].cells) > 1 and set(head[1].filled) == {"-"}:  # units, where there are none
        return head[1]
    steps = [record.lines_to(later) for record, later in pairwise(head[:MAX_NOTES])]
    set_apart = [at for at, (above, below) in enumerate(pairwise(steps), 1) if above > below]
    for at in sorted({1, *set_apart}, reverse=True):
        candidate = _Candidate.at(at, head, reading)
        if head[at].cells != head[0].cells and candidate.is_second_header(at in set_apart):
            return head[at]
    return None


@dataclass(frozen=True)
class _Candidate:
    """A record that may be the header, compared with the rows below it."""

    cells: list[str]
    rows: list[Record]
    missing: frozenset[str]

    @classmethod
    def at(cls, place: int, head: list[Record], reading: Reading) -> "_Candidate":
        return cls(
            head[place].cells, head[place + 1 :], MISSING_AMONG_NUMBERS.union(reading.missing)
        )

    @property
    def is_data(self) -> bool:
        if self._words:
            return False
        numbers = [cell for cell, _ in self._above_numbers if is_number(cell)]
        return self._recurs or (bool(numbers) and not self._numbers_the_columns(numbers))

    @property
    def is_header(self) -> bool:
        """Whether something shows that it is, which is more than that it is not data."""
        if self._above_numbers:
            return 2 * self._words > len(self._above_numbers)
        return self._is_above_categories and not self._recurs

    def is_second_header(self, is_set_apart: bool) -> bool:
        """One odd cell is not enough, since a row of data may have one too."""
        if len(self._above_numbers) > 1:
            return self.is_header
        signs = self._words + self._is_above_categories + is_set_apart
        few_values = sum(10 * len(set(column)) <= len(column) for _, column, _ in self._columns)
        return self.is_header and not self._recurs and max(signs, few_values) > 1

    @cached_property
    def _columns(self) -> list[tuple[str, tuple[str, ...], bool]]:
        """Each cell, the cells below it, and whether those are numbers."""
        others = [row for row in self.rows if row.cells != self.cells]  # as in joined files
        return [
            (cell, column, mostly_numbers(self._last_values(column)))
            for cell, column in zip(self.cells, columns_of(others), strict=False)
        ]

    def _last_values(self, column: tuple[str, ...]) -> set[str]:
        present = (cell for cell in reversed(column) if cell not in self.missing)
        return set(islice(present, TELLING_VALUES))

    @cached_property
    def _above_numbers(self) -> list[tuple[str, tuple[str, ...]]]:
        return [(cell, column) for cell, column, is_numeric in self._columns if is_numeric]

    @cached_property
    def _words(self) -> int:
        """How many columns of numbers have a word above them that is not among them too."""
        return sum(
            not (cell in self.missing or cell in column or is_number(cell))
            for cell, column in self._above_numbers
        )

    @property
    def _recurs(self) -> bool:
        """Whether a column of text has its cell again."""
        text = ((cell, column) for cell, column, is_numeric in self._columns if not is_numeric)
        repeated = (row.cells == self.cells for row in self.rows)
        return any(chain((cell and cell in column for cell, column in text), repeated))

    @property
    def _is_above_categories(self) -> bool:
        text = (list(filter(None, column)) for _, column, numeric in self._columns if not numeric)
        return any(len(set(column)) < len(column) for column in text)

    def _numbers_the_columns(self, numbers: list[str]) -> bool:
        """Whether they count 0, 1, 2 as pandas' default names do, and a row of data would not."""
        counts = ([str(start + step) for step in range(len(numbers))] for start in (0, 1))
        if len(numbers) < 2 or numbers not in counts:
            return False
        if any(cell not in self.missing and not is_number(cell) for cell in self.cells):
            return True
        return len(numbers) > 2 and any(
            all(float(cell) > int(below) for below in column if below.isdecimal())
            for cell, column in self._above_numbers
            if cell.isdecimal()
        )
