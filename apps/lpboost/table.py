"""Tables as they are in files: delimited text, MMA files and the demo data."""

import csv
import io
import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pebblpy import InputError, files

DEMO = "demo:breast-cancer"
SEPARATORS = ",;\t|"
OTHER_FORMATS = (".arff", ".parquet", ".xls", ".xlsx")
GAPS = frozenset({"", "?", "NA", "N/A", "n/a", "NaN", "nan"})
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
MMA_LINE = re.compile(r"([^;]*;)?( *[01]){2,}\s*")

log = logging.getLogger("pebblpy")


@dataclass(frozen=True)
class Table:
    """Named columns of cells. A column is interpreted only when it is asked for."""

    source: str
    cells: dict[str, Sequence[Any] | NDArray[Any]]
    lines: Sequence[int]
    """The line of the file on which each row ends."""

    def numbers(self, name: str) -> NDArray[np.float64]:
        cells = self._column(name)
        try:
            return np.asarray_chkfinite(cells, dtype=np.float64)
        except ValueError:
            row = next(row for row, cell in enumerate(cells) if not _is_number(cell))
            raise self.error(row, name, _why_not_a_number(cells[row].strip())) from None

    def labels(self, name: str) -> NDArray[np.object_]:
        labels = [str(cell).strip() for cell in self._column(name)]
        if gaps := GAPS.intersection(labels):
            raise self.error(min(map(labels.index, gaps)), name, "the class is missing")
        return np.array(labels, dtype=object)

    def error(self, row: int, name: str, cause: str) -> InputError:
        return InputError(f"{self.source}, line {self.lines[row]}, column {name!r}: {cause}")

    def require(self, names: Sequence[str]) -> None:
        """Refuse a table that lacks any of these columns."""
        if missing := [name for name in names if name not in self.cells]:
            close = get_close_matches(missing[0], self.cells, n=1)
            hint = f" (there is one named {close[0]!r})" if close else ""
            listed = ", ".join(map(repr, missing))
            raise InputError(f"{self.source}: no column is named {listed}{hint}")

    def _column(self, name: str) -> Sequence[Any] | NDArray[Any]:
        self.require([name])
        return self.cells[name]


def read_table(source: files.PathLike) -> Table:
    """Read a delimited text file with a header, an MMA file, or ``demo:breast-cancer``."""
    name = str(source)
    if name.startswith("demo:"):
        return _demo(name)
    if name.lower().endswith(OTHER_FORMATS):
        raise InputError(f"{name}: this format is not supported; save the table as CSV")
    text = files.read_text(source)
    first_line = text.lstrip().partition("\n")[0]
    if MMA_LINE.fullmatch(first_line):
        return _mma_table(name)
    return _delimited_table(name, text, _separator(first_line))


def _demo(name: str) -> Table:
    if name != DEMO:
        raise InputError(f"{name}: the only demo data is {DEMO}")
    from sklearn.datasets import load_breast_cancer

    data = load_breast_cancer()
    cells = dict(zip(map(str, data.feature_names), data.data.T, strict=True))
    cells["diagnosis"] = data.target_names[data.target]
    return Table(name, cells, range(1, len(data.target) + 1))


def _mma_table(path: str) -> Table:
    from ..mma import read_instance

    instance = read_instance(path)
    if np.ptp(instance.weights):
        log.warning("%s: the weights are ignored, and every row counts the same", path)
    cells: dict[str, Any] = {f"x{index}": bits for index, bits in enumerate(instance.features.T)}
    cells["class"] = instance.labels.astype(int)
    return Table(path, cells, range(1, len(instance.labels) + 1))


def _separator(header: str) -> str:
    unquoted = re.sub(r'"[^"]*"', "", header)
    return max(SEPARATORS, key=unquoted.count)


def _delimited_table(path: str, text: str, separator: str) -> Table:
    records = dict(_records(path, text, separator))
    if len(records) < 2:
        raise InputError(f"{path}: a table needs a header line and at least one row")
    header_line = next(iter(records))
    header = [name.strip() for name in records.pop(header_line)]
    for line, record in records.items():
        if len(record) != len(header):
            hint = "; remove any title above the header" if line == min(records) else ""
            raise InputError(
                f"{path}, line {line}: {len(record)} cells, but the header on line "
                f"{header_line} has {len(header)}{hint}"
            )
    columns = list(zip(*records.values(), strict=True))
    _check_header(f"{path}, line {header_line}", header, columns)
    named = {name: column for name, column in zip(header, columns, strict=True) if name}
    return Table(path, dict(named), list(records))


def _records(path: str, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not blank, each with its line number."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for record in reader:
            if any(cell.strip() for cell in record):
                yield reader.line_num, record
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from None


def _check_header(place: str, header: list[str], columns: Sequence[Sequence[str]]) -> None:
    for position, (name, column) in enumerate(zip(header, columns, strict=True), start=1):
        if not name and any(cell.strip() for cell in column):
            raise InputError(
                f"{place}, column {position}: it has no name; the first line must name every column"
            )
    names = [name for name in header if name]
    if _looks_like_data(names):
        raise InputError(f"{place}: this looks like data; add a first line that names the columns")
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(f"{place}: {count} columns are named {name!r}")


def _looks_like_data(names: list[str]) -> bool:
    """Whether all names, except perhaps a label, are numbers that do not count the columns."""
    numbers = [float(name) for name in names if NUMBER.fullmatch(name)]
    counting = any(numbers == list(range(first, first + len(numbers))) for first in (0, 1))
    return len(numbers) >= len(names) - 1 and not counting


def _is_number(cell: str) -> bool:
    try:
        return bool(np.isfinite(float(cell)))
    except ValueError:
        return False


def _why_not_a_number(cell: str) -> str:
    if cell in GAPS:
        return "the value is missing; fill it in or remove the row"
    if NUMBER.fullmatch(cell.replace(",", "")):
        return f"{cell!r} has a comma; write numbers with a decimal point and no grouping"
    return f"{cell!r} is not a finite number; only numeric columns are supported"
