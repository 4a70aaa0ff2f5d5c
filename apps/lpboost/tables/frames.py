"""Sources that another library reads: Parquet, spreadsheets, MMA files and the demo data."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import pandas as pd

from pebblpy import InputError
from pebblpy.errors import errors_in
from pebblpy.lazy import import_extra

from .cells import spelling
from .column import Column
from .header import HEAD_ROWS, Record, check_distinct, columns_of, read_header, skip_unnamed
from .notation import Notation
from .reading import Reading
from .table import Table

DEMO = "demo:breast-cancer"

log = logging.getLogger("pebblpy")


def read_parquet(source: str, reading: Reading) -> Table:
    with _reading_with("pyarrow", source, "Parquet"):
        frame = pd.read_parquet(source, dtype_backend="numpy_nullable")
    frame = frame.reset_index([name for name in frame.index.names if name and name not in frame])
    for name in frame.columns[frame.dtypes == np.dtype(object)]:  # lists cannot be hashed
        frame[name] = frame[name].map(str, na_action="ignore")
    return _table(source, frame, reading)


def read_spreadsheet(source: str, reading: Reading) -> Table:
    with (
        _reading_with("python_calamine", source, "a spreadsheet"),
        pd.ExcelFile(source, engine="calamine") as book,
    ):
        sheets = book.sheet_names
        sheet = reading.sheet or sheets[0]
        if sheet not in sheets:
            raise InputError(f"{source}: no sheet is named {sheet!r}; there are {sheets}")
        grid = pd.read_excel(book, sheet, header=None, dtype=object, na_filter=False)
    if len(sheets) > 1 and not reading.sheet:
        log.warning("%s: reading the first of the sheets %s; --sheet picks another", source, sheets)

    def written(value: object) -> str:
        mark = reading.decimal or "."  # that of the numbers which the sheet holds as text
        return str(value).replace(".", mark) if isinstance(value, float) else spelling(value)

    numbered = enumerate(grid.fillna("").map(written).to_numpy().tolist(), start=1)
    first_line = reading.header_line or 1
    records = [Record(line, cells) for line, cells in numbered if line >= first_line and any(cells)]
    names, head = read_header(source, records[:HEAD_ROWS], reading)
    rows = records[records.index(head[0]) :]
    columns = {}
    for position, (name, cells) in enumerate(zip(names, columns_of(rows), strict=False)):
        if name:
            columns[name] = cells
        else:
            skip_unnamed(source, position, is_empty=not any(cells))
    return _table(source, pd.DataFrame(columns), reading, [row.line for row in rows])


def read_mma(source: str, reading: Reading) -> Table:
    from ...mma import read_instance

    instance = read_instance(source)
    if np.ptp(instance.weights):
        log.warning("%s: the weights are ignored, and every row counts the same", source)
    frame = pd.DataFrame(instance.features).add_prefix("x")
    return _table(source, frame.assign(**{"class": instance.labels}).astype(np.int8), reading)


def read_demo(source: str, reading: Reading) -> Table:
    if source != DEMO:
        raise InputError(f"{source}: the only demo data is {DEMO}")
    from sklearn.datasets import load_breast_cancer

    data = load_breast_cancer(as_frame=True)
    return _table(source, data.data.assign(diagnosis=data.target_names[data.target]), reading)


@contextmanager
def _reading_with(module: str, source: str, what: str) -> Iterator[None]:
    with errors_in(source):
        import_extra(module, "tables")
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # each library has its own errors for a damaged file
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise InputError(f"{source}: cannot be read as {what}: {cause}") from None


def _table(source: str, frame: pd.DataFrame, reading: Reading, lines: Sequence[int] = ()) -> Table:
    if frame.empty:
        raise InputError(f"{source}: there are no rows of data")
    names = list(map(spelling, frame.columns))
    check_distinct(source, names)
    columns = {}
    for name, (_, values) in zip(names, frame.items(), strict=True):
        decimal = "." if values.dtype.kind in "iuf" else reading.decimal
        notation = Notation(frozenset(reading.missing), decimal)
        columns[name] = Column(values, notation)
        if isinstance(values.dtype, pd.CategoricalDtype):
            columns[name].declared = "category"
    return Table(source, columns, lines or range(1, len(frame) + 1), line_word="row")
