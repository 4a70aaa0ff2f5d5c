"""Which of the records below a header are rows of data."""

import logging
import re
from array import array
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from pebblpy import InputError

from .cells import spelling
from .column import Column
from .footer import FOOTER_ROWS, without_footer
from .header import Header
from .notation import is_number
from .reading import Reading
from .records import MAX_EMPTY_ROWS, Record
from .table import Table

ROW_COUNT = re.compile(r"\(\d+ rows?( affected)?\)|\d+ rows? selected\.")
"""How a database's client ends a table."""

log = logging.getLogger("pebblpy")


class Body:
    """Pass the records through `rows`, make columns of what comes out, and call `table`."""

    def __init__(self, source: str, header: Header, line_word: str = "line") -> None:
        self._source, self._header, self._line_word = source, header, line_word
        self.lines: list[int] = []
        self._empty_lines = array("q")
        self._end = 0
        """The last line that is known to be a row. Empty rows below it are only padding."""
        self._tail: deque[Record] = deque(maxlen=FOOTER_ROWS)

    def rows(self, records: Iterable[Record]) -> Iterator[Record]:
        names = self._header.names
        has_row_names = len(names) > 1 and not names[0]
        for record in records:
            line, cells, _ = record
            if line <= self._header.line:
                continue
            if record.is_empty:
                self._empty_lines.append(line)
                if len(self._empty_lines) > MAX_EMPTY_ROWS:
                    raise InputError(f"{self._source}: it has over {MAX_EMPTY_ROWS:,} empty rows")
            elif has_row_names and len(cells) >= len(names) and not "".join(cells[1:]).strip():
                self._empty_lines.append(line)
                self._end = line
            elif not self._is_skipped(record):
                self.lines.append(line)
                self._tail.append(record)
                self._end = line
                yield record
        if not self.lines:
            raise InputError(f"{self._source}: there are no rows of data")

    def table(self, columns: Sequence[Column], reading: Reading) -> Table:
        while self._empty_lines and self._empty_lines[-1] > self._end:
            self._empty_lines.pop()
        named = self._named(columns)
        table = Table(self._source, named, self.lines, self._line_word, self._empty_lines)
        return table if reading.last_line else without_footer(table, list(self._tail))

    def _is_skipped(self, record: Record) -> bool:
        """Whether it is a comment, a count of the rows, or the header again, as in joined files."""
        names, cells = self._header.names, record.cells
        if len(names) == 1:
            return False
        if len(cells) < len(names):
            return len(cells) == 1 and (record.is_comment or bool(ROW_COUNT.match(cells[0])))
        if cells[len(names) - 1].strip() != names[-1] or all(map(is_number, filter(None, names))):
            return False
        if is_header := list(map(spelling, cells[: len(names)])) == names:
            place = f"{self._source}, {self._line_word} {record.line}"
            log.info("%s: the header is repeated here, and skipped.", place)
        return is_header

    def _named(self, columns: Sequence[Column]) -> dict[str, Column]:
        """Only empty columns and a first one of row names, as pandas and R write, need no name."""
        named: dict[str, Column] = {}
        is_first = True
        for number, (name, column) in enumerate(zip(self._header.names, columns, strict=True), 1):
            if name:
                named[name] = column
            elif not any(column.cells.spellings):
                continue
            elif is_first:
                log.warning(
                    "%s: the first column has no name, so it is skipped as row names", self._source
                )
            else:
                raise InputError(f"{self._source}, column {number}: it has values but no name")
            is_first = False
        return named
