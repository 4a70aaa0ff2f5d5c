"""Which reader a source needs."""

import re

from pebblpy import InputError, files

from .arff import is_arff, read_arff
from .delimited import read_delimited
from .frames import read_demo, read_mma, read_parquet
from .reading import Reading
from .table import Table
from .workbooks import read_workbook

PARQUET = (".parquet", ".pq")
SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MMA_LINE = re.compile(r"\s*+([-+.\deE ]+;)?( *[01]){2,}+[ \t]*$", re.MULTILINE)


def read_table(source: files.PathLike, reading: Reading | None = None) -> Table:
    """Read delimited text, ARFF, Parquet, a spreadsheet, an MMA file or ``demo:breast-cancer``."""
    reading = reading or Reading()
    return _read(str(source), reading).with_reading(reading)


def _read(source: str, reading: Reading) -> Table:
    suffix = files.format_suffix(source)
    if source.startswith("demo:"):
        return read_demo(source, reading)
    if suffix in PARQUET:
        return read_parquet(source, reading)
    if suffix in SPREADSHEETS:
        return read_workbook(source, reading)

    text = _text(source, reading.encoding)
    if is_arff(text):
        return read_arff(source, text, reading)
    if MMA_LINE.match(text) and not (reading.separator or reading.no_header or reading.header_line):
        try:
            return read_mma(source, reading)
        except InputError as error:
            advice = "if this is not an MMA file, use --no-header or --header-line"
            raise InputError(f"{error}; {advice}") from None
    return read_delimited(source, text, reading)


def _text(source: str, encoding: str) -> str:
    advice = "name its encoding with --encoding, such as cp1252 or utf-16"
    text = files.read_text(source, encoding, advice)
    if "\0" in text:  # pandas would end a cell there
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{source}, line {line}: a NUL character; if the file is text, {advice}")
    return text.replace("\N{BYTE ORDER MARK}", "")  # joined files have several
