"""CSV and its relatives. The csv module checks the rows and numbers them; pandas converts them."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from pebblpy import InputError

from .body import Body
from .header import find_header
from .notation import all_numbers
from .parsing import parse_columns
from .reading import Reading
from .records import Record, columns_of, head_of
from .separators import DECLARATION, FILLED_LINE, find_separator
from .table import Table

TELLING_ROWS = 20
UNDERLINE = re.compile(r" *-+ *")
QUOTED_NUMBER = re.compile(r'"\d+"')


def read_delimited(source: str, text: str, reading: Reading) -> Table:
    declared = DECLARATION.match(text)
    first_line = reading.header_line or (2 if declared else 1)
    end = _after_line(text, reading.last_line) if reading.last_line else len(text)
    text = text[_after_line(text, first_line - 1) : end]
    separator = reading.separator or (declared[1] if declared else find_separator(source, text))
    delimited = DelimitedText(source, text, separator, first_line).with_plain_quotes()
    return (delimited if reading.no_header else delimited.with_usual_header()).table(reading)


def _after_line(text: str, line: int) -> int:
    """The offset of the next line."""
    offset = 0
    for _ in range(line):
        if not (offset := text.find("\n", offset) + 1):
            return len(text)
    return offset


@dataclass(frozen=True)
class DelimitedText:
    source: str
    text: str
    separator: str
    first_line: int

    def table(self, reading: Reading) -> Table:
        head = head_of(self._records())
        header = find_header(self.source, head, reading)
        body, width = Body(self.source, header), len(header.names)
        checked = io.BytesIO()
        for record in body.rows(self._records()):
            if len(record.cells) != width:
                self._check_width(record, width, body.lines)
            checked.write(f"{record.written}\n".encode())
        lines = set(body.lines[: len(head)])
        samples = columns_of([record for record in head if record.line in lines], width)[:width]
        columns = parse_columns(checked.getvalue(), self.separator, samples, reading)
        return body.table(columns, reading)

    def with_usual_header(self) -> "DelimitedText":
        """Without the dashes that sqlcmd puts below it, and with a cell above R's row numbers."""
        top = list(islice(self._records(), TELLING_ROWS))
        if len(top) < 2:
            return self
        header, *rows = top
        if all(map(UNDERLINE.fullmatch, rows[0].cells)) and "---" in rows[0].written:
            above, _, below = self.text.partition(f"\n{rows[0].written}")
            return replace(self, text=f"{above}\n{below}")
        is_one_short = all(len(row.cells) == len(header.cells) + 1 for row in rows)
        are_numbered = all(QUOTED_NUMBER.match(row.written) for row in rows)
        if is_one_short and are_numbered and any(row.cells[-1].strip() for row in rows):
            named = f'""{self.separator}{header.written}'
            return replace(self, text=self.text.replace(header.written, named, 1))
        return self

    def with_plain_quotes(self) -> "DelimitedText":
        """With ditto marks quoted, if that gives back whole rows which they had swallowed.

        Many programs write tabs without any quoting, so there a cell may also begin with a quote.
        """
        if '"' not in self.text or (self.separator != "\t" and not self._may_have_lone_quotes()):
            return self
        edge = re.escape(self.separator) + r"\n"
        rest = r'(?!(?:[^"\t\n]|"")*+" *(?![^\t\n]))[^\t\n]*' if self.separator == "\t" else " *"
        stray = rf'"(?:(?<![^{edge}]")|(?<=[{edge}] ")){rest}(?![^{edge}])'
        text, count = re.subn(stray, lambda cell: quoted(cell[0]), self.text)
        if not count:
            return self
        plain = replace(self, text=text)
        regularity = self._regularity()
        is_sound = regularity[0] == 0
        if is_sound and count % 2 and self.separator != "\t":
            return self
        if plain._regularity() <= regularity:
            return self
        # The lines of a quoted cell can look like rows by chance, but then the numbers go astray.
        return self if is_sound and not self._numeric() <= plain._numeric() else plain

    def _may_have_lone_quotes(self) -> bool:
        """Far quicker than a pattern that stops at each quote."""
        cells = f"\n{self.text}\n".replace(" ", "\n").replace(self.separator, "\n")
        return '\n"\n' in cells

    def _numeric(self) -> set[int]:
        """The positions of the columns that hold only numbers below the first record."""
        columns = columns_of(list(self._records())[1:])
        return {at for at, cells in enumerate(columns) if all_numbers(set(map(str.strip, cells)))}

    def _regularity(self) -> tuple[float, int]:
        """Greater if fewer records have an unusual number of cells, then if more have the usual."""
        try:
            widths = Counter(len(record.cells) for record in self._records())
        except InputError:
            return -math.inf, 0
        usual = max(widths.values())
        return usual - widths.total(), usual

    def _check_width(self, record: Record, width: int, lines: list[int]) -> None:
        """pandas would pad a short row without a word."""
        if len(record.cells) < width or "".join(record.cells[width:]).strip():
            advice = "if that is wrong, use --separator"
            if len(lines) > 1 and len(record.cells) < width:
                advice += f"; if the table ends above this line, use --last-line {lines[-2]}"
            elif len(lines) == 1 and len(record.cells) == width + 1:  # as R's write.table has it
                advice += "; if the rows begin with their names, begin the header with a separator"
            raise InputError(
                f"{self.source}, line {record.line}: {len(record.cells)} cells, but the table has "
                f"{width} columns divided by {self.separator!r}; {advice}"
            )

    def _records(self) -> Iterator[Record]:
        """All but the blank lines, which are passed over in bulk, as there may be millions."""
        text, line = self.text, self.first_line
        counted = start = end = 0

        def lines() -> Iterator[str]:
            """The csv module asks for another only while a quote is open."""
            nonlocal start, end
            while start < len(text):
                if (end := text.find("\n", start)) < 0:
                    end = len(text)
                written, start = text[start : end + 1], end + 1
                yield written
            raise csv.Error

        reader = self._reader(lines())
        while found := FILLED_LINE.search(text, end):
            start, end = found.span()
            line, counted, written = line + text.count("\n", counted, start), start, found[0]
            if '"' in written or self.separator == " ":
                try:
                    cells = next(reader)
                    if "\n" in (written := text[counted:end]):
                        # A stray quote is seldom closed at the very end of a cell.
                        next(self._reader([written], strict=True))
                except csv.Error:
                    raise InputError(
                        f"{self.source}, line {line}: a quote is never closed at the end of a "
                        f"cell, or a cell has over {csv.field_size_limit():,} characters"
                    ) from None
            elif len(cells := written.split(self.separator)) == 1 and written.isspace():
                continue
            yield Record(line, cells, written)

    def _reader(self, lines: Iterable[str], strict: bool = False) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)


def quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'
