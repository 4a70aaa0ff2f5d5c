"""Weka's ARFF: a list of attributes, then comma-separated rows.

The rows go through pandas, because scipy's reader refuses string attributes and non-ASCII values.
"""

import re

from pebblpy import InputError

from .cells import spelling
from .delimited import DelimitedText
from .header import check_distinct
from .reading import Reading
from .table import Table

ATTRIBUTE = re.compile(
    r"""@attribute\s+(?:'(.+?)'|"(.+?)"|([^\s{]+)(?=[\s{]))\s*"""
    r"(?:(?P<number>numeric|real|integer)|string|date|\{)",
    re.IGNORECASE,
)
OPENING_QUOTE = re.compile(r"""(?:^|,)\s*(['"])""")


def read_arff(source: str, lines: list[str], reading: Reading) -> Table:
    lines = ["" if line.lstrip().startswith("%") else line.strip() for line in lines]
    start = next((at + 1 for at, line in enumerate(lines) if line.lower() == "@data"), len(lines))
    first_row = next((at for at in range(start, len(lines)) if lines[at]), None)
    attributes = [
        _attribute(f"{source}, line {number}", line)
        for number, line in enumerate(lines[:start], start=1)
        if line.lower().startswith("@attribute")
    ]
    if first_row is None or not attributes:
        raise InputError(f"{source}: ARFF needs @attribute lines, then @data and at least one row")
    if lines[first_row].startswith("{"):
        raise InputError(f"{source}, line {first_row + 1}: sparse ARFF is not supported")
    names = [name for name, _ in attributes]
    check_distinct(source, names)

    quote = next((found[1] for found in map(OPENING_QUOTE.search, lines[start:]) if found), "'")
    table = DelimitedText(source, lines, ",", quote, escape="\\").table(names, start, reading)
    for name, is_numeric in attributes:
        table.columns[name].declared = "number" if is_numeric else "category"
    return table


def _attribute(place: str, line: str) -> tuple[str, bool]:
    """Its name, and whether it is numeric."""
    if not (found := ATTRIBUTE.match(line)):
        raise InputError(f"{place}: an attribute must be numeric, nominal, a string or a date")
    return spelling(found[1] or found[2] or found[3]), bool(found["number"])
