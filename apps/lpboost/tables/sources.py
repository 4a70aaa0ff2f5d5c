"""Which reader a source needs."""

import re
from pathlib import Path

from pebblpy import InputError, files

from .arff import read_arff
from .delimited import read_delimited
from .frames import read_demo, read_mma, read_parquet, read_spreadsheet
from .reading import Reading
from .table import Table

PARQUET = (".parquet", ".pq")
SPREADSHEETS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MMA_LINE = re.compile(r"([-+.\deE ]+;)?( *[01]){2,}\s*")


def read_table(source: files.PathLike, reading: Reading | None = None) -> Table:
    """Read delimited text, ARFF, Parquet, a spreadsheet, an MMA file or ``demo:breast-cancer``."""
    reading = reading or Reading()
    table = _read(str(source), reading)
    for name in table.find(reading.text).values():
        table.columns[name].declared = "category"
    return table


def _read(source: str, reading: Reading) -> Table:
    suffix = Path(source).suffix.lower()
    if source.startswith("demo:"):
        return read_demo(source, reading)
    if suffix in PARQUET:
        return read_parquet(source, reading)
    if suffix in SPREADSHEETS:
        return read_spreadsheet(source, reading)

    lines = _lines(source, reading.encoding)
    first = next((line.strip() for line in lines if line.strip()[:1] not in ("", "%")), "")
    if first.lower().startswith("@relation"):
        return read_arff(source, lines, reading)
    if MMA_LINE.fullmatch(first) and not (reading.separator or reading.no_header):
        return read_mma(source, reading)
    return read_delimited(source, lines, reading)


def _lines(source: str, encoding: str) -> list[str]:
    advice = "name its encoding with --encoding, such as cp1252 or utf-16"
    text = files.read_text(source, encoding, advice)
    if "\0" in text:  # pandas would end a cell there
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{source}, line {line}: a NUL character; if the file is text, {advice}")
    return text.replace("\N{BYTE ORDER MARK}", "").split("\n")  # joined files have several
