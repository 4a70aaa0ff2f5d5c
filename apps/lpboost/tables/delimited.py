"""CSV and its relatives. The csv module checks the rows and numbers them; pandas converts them."""

import csv
import io
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any

import pandas as pd

from pebblpy import InputError

from .column import Column
from .header import HEAD_ROWS, Record, columns_of, read_header, skip_unnamed, tidy
from .notation import GAPS_AMONG_NUMBERS, Notation, decimal_mark, is_number
from .reading import Reading
from .table import Table

SEPARATORS = "\t;|,"
"""The earlier wins a tie, since commas also occur inside numbers."""
NO_DECIMAL_MARK = "\a"
"""With this, pandas leaves any cell that has a point or a comma as text."""


def read_delimited(source: str, lines: list[str], reading: Reading) -> Table:
    start = (reading.header_line or 1) - 1
    separator = reading.separator or _likeliest_separator(lines[start : start + HEAD_ROWS])
    text = DelimitedText(source, lines, separator)
    names, rows = read_header(source, text.head(start), reading)
    return text.table(names, rows[0].line - 1, reading)


@dataclass(frozen=True)
class DelimitedText:
    source: str
    lines: list[str]
    separator: str
    quote: str = '"'
    escape: str | None = None

    def head(self, start: int) -> list[Record]:
        return tidy([record for record, _ in islice(self._records(start), HEAD_ROWS)])

    def table(self, names: list[str], start: int, reading: Reading) -> Table:
        """The rows that follow the first `start` lines."""
        while not names[-1] and any(names):  # a separator at the end of the header
            names = names[:-1]
        body, starts = self._body(len(names), start)
        samples = columns_of(self.head(start))
        notation = Notation(
            frozenset(reading.missing),
            reading.decimal or decimal_mark(samples),
            point_is_usual=self.separator != ";" and not reading.doubt_points,
        )
        gaps = GAPS_AMONG_NUMBERS | notation.missing
        positions = range(len(names))
        numeric = {at for at in positions if all(map(is_number, set(samples[at]) - gaps))}
        read = partial(self._read, body)
        parsed = read(
            usecols=positions,
            dtype={at: object for at in positions if at not in numeric},
            na_values=dict.fromkeys(numeric, gaps),
            decimal=notation.decimal or ("." if notation.point_is_usual else NO_DECIMAL_MARK),
        )

        # Where pandas has met a cell that it cannot convert, it may still have converted others.
        if mixed := {at for at in numeric if parsed[at].dtype.kind not in "iuf"}:
            parsed |= read(usecols=mixed, dtype=object)
            numeric -= mixed

        def reread(position: int) -> pd.Series:
            return read(usecols=[position], dtype=object)[position]

        columns = {}
        for at, name in enumerate(names):
            column = Column(parsed[at], notation, partial(reread, at) if at in numeric else None)
            if name:
                columns[name] = column
            else:
                skip_unnamed(self.source, at, is_empty=not any(column.cells.spellings))
        return Table(self.source, columns, starts)

    @property
    def _dialect(self) -> dict[str, Any]:
        return {
            "delimiter": self.separator,
            "quotechar": self.quote,
            "escapechar": self.escape,
            "skipinitialspace": True,
        }

    def _records(self, start: int) -> Iterator[tuple[Record, list[str]]]:
        """The rows that are not blank, each with the lines that it takes up."""
        # A quote that is never closed swallows the extra line, which gives it away.
        lines = chain(islice(self.lines, start, None), [""])
        reader = csv.reader((f"{line}\n" for line in lines), **self._dialect)
        done = start
        with suppress(csv.Error):
            for cells in reader:
                if (end := start + reader.line_num) > len(self.lines) and cells:
                    break
                is_lone_gap = cells == [""] and self.quote in self.lines[done]
                if is_lone_gap or any(map(str.strip, cells)):
                    yield Record(done + 1, cells), self.lines[done:end]
                done = end
        if done < len(self.lines):
            raise InputError(
                f"{self.source}, line {done + 1}: a quote is never closed, "
                f"or a cell has over {csv.field_size_limit():,} characters"
            )

    def _body(self, width: int, start: int) -> tuple[bytes, list[int]]:
        """The rows and their line numbers. pandas would pad a short row without a word."""
        body, starts = io.BytesIO(), []
        for (line, cells), written in self._records(start):
            if len(cells) < width or any(map(str.strip, cells[width:])):
                raise InputError(
                    f"{self.source}, line {line}: {len(cells)} cells, but the table has {width} "
                    f"columns divided by {self.separator!r}; if that is wrong, use --separator"
                )
            starts.append(line)
            body.write("\n".join([*written, ""]).encode())
        return body.getvalue(), starts

    def _read(self, body: bytes, **options: Any) -> dict[Any, pd.Series]:
        """The columns, by their positions."""
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame: pd.DataFrame = pd.read_csv(
                io.BytesIO(body),
                header=None,
                index_col=False,
                keep_default_na=False,
                skip_blank_lines=False,
                **self._dialect,
                **options,
            )
        return dict(frame.items())


def _likeliest_separator(lines: list[str]) -> str:
    """The one that splits the most lines into the same number of cells."""

    def agreement(separator: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            widths.update(map(len, csv.reader(lines, delimiter=separator, skipinitialspace=True)))
        return max((count for width, count in widths.items() if width > 1), default=0)

    return max(SEPARATORS, key=agreement)
