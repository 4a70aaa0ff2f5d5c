"""The rows of a text file or a worksheet, before it is known what each one is."""

from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest
from typing import NamedTuple

HEAD_ROWS = 1000
"""How many rows are studied to learn how a file is laid out."""
MAX_EMPTY_ROWS = 2_000_000
"""Twice the rows of an Excel sheet. A tiny compressed file can hold any number."""


class Record(NamedTuple):
    line: int
    cells: list[str]
    written: str = ""
    """The record as a text file has it."""

    @property
    def filled(self) -> list[str]:
        return list(filter(None, map(str.strip, self.cells)))

    @property
    def is_empty(self) -> bool:
        """Bare separators are. A lone ``""`` is how a table of one column has a missing value."""
        return len(self.cells) != 1 and not any(map(str.strip, self.cells))

    @property
    def is_comment(self) -> bool:
        return self.cells[0].startswith("#")

    def lines_to(self, later: "Record") -> int:
        """How many lines lie between the two."""
        return later.line - self.line - self.written.count("\n") - 1


def head_of(records: Iterable[Record]) -> list[Record]:
    """The first records that are not empty, without the spaces around their cells."""
    records = islice(records, HEAD_ROWS + MAX_EMPTY_ROWS)
    head = islice((record for record in records if not record.is_empty), HEAD_ROWS)
    return [record._replace(cells=list(map(str.strip, record.cells))) for record in head]


def columns_of(records: Sequence[Record], width: int = 0) -> list[tuple[str, ...]]:
    """At least `width` columns."""
    columns = list(zip_longest(*(record.cells for record in records), fillvalue=""))
    return columns + [()] * (width - len(columns))
