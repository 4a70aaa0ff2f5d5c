"""A sheet of an Excel or OpenDocument workbook."""

import logging
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import partial
from itertools import filterfalse
from typing import TYPE_CHECKING, Any

import pandas as pd

from pebblpy import InputError, files

from .body import Body
from .cells import spelling
from .column import Column
from .frames import reading_with
from .header import find_header
from .notation import Notation
from .reading import Reading
from .records import Record, head_of
from .table import Table

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

MAX_CELLS = 100_000_000
"""One stray cell far from the others makes a sheet of any size."""

log = logging.getLogger("pebblpy")


def read_workbook(source: str, reading: Reading) -> Table:
    with reading_with("python_calamine", source, "a spreadsheet") as file:
        from python_calamine import CalamineWorkbook

        grid = _grid(source, CalamineWorkbook.from_object(file), reading.sheet)
    mark = reading.decimal or "."  # that of the numbers which the sheet holds as text
    numbered = list(enumerate(grid, start=1))[(reading.header_line or 1) - 1 : reading.last_line]
    records = [Record(line, [_written(value, mark) for value in row]) for line, row in numbered]
    header = find_header(source, head_of(record for record in records if record.filled), reading)
    width = len(grid[0])
    header = replace(header, names=header.names + [""] * (width - len(header.names)))
    body = Body(source, header, line_word="row")
    rows = list(
        body.rows(record if record.filled else Record(record.line, []) for record in records)
    )
    values = zip(*(grid[row.line - 1] for row in rows), strict=True)
    texts = zip(*(row.cells for row in rows), strict=True)
    return body.table(list(map(partial(_column, reading), values, texts)), reading)


def _grid(source: str, book: "CalamineWorkbook", name: str | None) -> list[list[Any]]:
    """The cells from A1 on. A cell that is merged over several rows belongs to each."""
    has_merges = files.format_suffix(source) != ".ods"
    load = partial(book.get_sheet_by_name, load_merged_cells=has_merges)
    if name is None:
        sheet = _first_sheet(source, book, load)
    elif name in book.sheet_names:
        sheet = load(name)
    else:
        raise InputError(f"{source}: no sheet is named {name!r}; there are {book.sheet_names}")
    if (sheet.total_height + 1) * (sheet.total_width + 1) > MAX_CELLS:
        raise InputError(f"{source}: the sheet {sheet.name!r} spans over {MAX_CELLS:,} cells")
    grid: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else ():
        for row in grid[top + 1 : bottom + 1]:
            row[left : left + 1] = grid[top][left : left + 1]
    return grid


def _first_sheet(
    source: str, book: "CalamineWorkbook", load: Callable[[str], "CalamineSheet"]
) -> "CalamineSheet":
    """The first that can be seen and holds more than notes."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]
    if not names:
        raise InputError(f"{source}: no sheet is visible; pick one with --sheet")
    sheet = next(filterfalse(_holds_only_notes, map(load, names)), None) or load(names[0])
    if len(names) > 1:
        log.warning(
            "%s: reading %r of the sheets %s; --sheet picks another", source, sheet.name, names
        )
    return sheet


def _holds_only_notes(sheet: "CalamineSheet") -> bool:
    """Whether it is empty, or one column of phrases."""
    if sheet.width != 1:
        return not sheet.width
    return all(isinstance(cell, str) and len(cell.split()) != 1 for [cell] in sheet.to_python())


def _written(value: Any, mark: str) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else str(value).replace(".", mark)
    if type(value) is date:
        value = datetime.combine(value, time())
    return spelling(value)


def _column(reading: Reading, values: tuple[Any, ...], texts: tuple[str, ...]) -> Column:
    """Numbers, dates and durations keep their type, where the whole column has it."""
    notation = Notation(frozenset(reading.missing), reading.decimal)
    written = pd.Series(texts, dtype=object)
    present = pd.Series(values, dtype=object).mask(written.isin({"", *reading.missing}))
    types = set(map(type, present.dropna()))
    if types and types <= {int, float}:
        return Column(present.astype(float), notation, lambda: written)
    if types and types <= {date, datetime}:
        return Column(pd.to_datetime(present), notation)
    if types == {timedelta}:
        return Column(pd.to_timedelta(present), notation)
    return Column(written, notation)
