"""Weka's ARFF, read as Weka reads it: a list of attributes, then dense or sparse rows.

The rows are rewritten as CSV for pandas. SciPy's reader knows no strings, sparse rows or weights.
"""

import io
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np

from pebblpy import InputError

from .arff_attributes import Attribute, tokens_of, unquoted
from .cells import CellError
from .delimited import quoted
from .header import check_distinct
from .parsing import parse_columns
from .reading import Reading
from .records import HEAD_ROWS
from .table import Table

MAX_CELLS = 100_000_000
"""A short file of sparse rows can stand for a table of any size."""
RELATION = re.compile(r"(?:\s*+%.*+)*+\s*+@relation\b", re.IGNORECASE)
FILLED_LINE = re.compile(r"\S.*")
PLAIN_ROW = re.compile(r"""(?:(?:[^\s,%'"{}?]++|'[^'"\\,]*+')(?:,(?!$)|$))++""")
"""One that is CSV already, but for the kind of its quotes."""

Lines = Iterator[tuple[int, str]]


def is_arff(text: str) -> bool:
    return bool(RELATION.match(text))


def read_arff(source: str, text: str, reading: Reading) -> Table:
    lines = _lines(text)
    attributes = _attributes(source, lines)
    most_rows = MAX_CELLS // max(len(attributes), 1)
    body, weights = io.BytesIO(), []
    numbers: list[int] = []
    head: list[list[str]] = []
    for number, line in lines:
        try:
            cells, weight = _row(line, attributes)
        except ValueError as error:
            raise InputError(f"{source}, line {number}: {error}") from None
        if line.startswith("{") and len(numbers) >= most_rows:
            raise InputError(f"{source}: its sparse rows stand for over {MAX_CELLS:,} cells")
        body.write(f"{','.join(cells)}\n".encode())
        numbers.append(number)
        weights.append(weight)
        if len(head) < HEAD_ROWS:
            head.append(cells)
    if not numbers or not attributes:
        raise InputError(f"{source}: ARFF needs @attribute lines, then @data and at least one row")

    samples = list(zip(*head, strict=True))
    columns = parse_columns(body.getvalue(), ",", samples, replace(reading, decimal="."))
    table = Table(source, {}, numbers, weights=np.array(weights) if np.ptp(weights) else None)
    for attribute, column in zip(attributes, columns, strict=True):
        try:
            table.columns[attribute.name] = attribute.applied_to(column)
        except CellError as error:
            raise InputError(f"{table.place(error.row, attribute.name)}: {error}") from None
    return table


def _lines(text: str) -> Lines:
    """Those that are not blank or comments, with their numbers."""
    number, counted = 1, 0
    for found in FILLED_LINE.finditer(text):
        number, counted = number + text.count("\n", counted, found.start()), found.start()
        if found[0].strip(", \t")[:1] not in ("", "%"):
            yield number, found[0]


def _attributes(source: str, lines: Lines) -> list[Attribute]:
    """Consumes the lines up to @data."""
    attributes = []
    for number, line in lines:
        try:
            keyword, *rest = tokens_of(line) or [""]
            if keyword.lower() == "@data":
                break
            if keyword.lower() == "@attribute":
                attributes.append(Attribute.declared_by(rest))
            elif keyword.lower() != "@relation":
                raise ValueError("expected @attribute or @data")
        except ValueError as error:
            raise InputError(f"{source}, line {number}: {error}") from None
    check_distinct(source, [attribute.name for attribute in attributes])
    return attributes


def _row(line: str, attributes: list[Attribute]) -> tuple[list[str], float]:
    """Its cells as CSV has them, and its weight."""
    if line.count(",") + 1 == len(attributes) and PLAIN_ROW.fullmatch(line):
        return line.replace("'", '"').split(","), 1.0
    tokens, weight = tokens_of(line), 1.0
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
        tokens, weight = tokens[:-3], _weight(tokens[-2])
    if tokens[:1] == ["{"]:
        return _sparse_row(tokens, attributes), weight
    if len(tokens) != len(attributes):
        raise ValueError(
            f"{len(tokens)} cells, but there are {len(attributes)} attributes; a missing value "
            "is written ?, and a value with a space, a comma, a brace or % needs quotes"
        )
    return list(map(_cell, tokens)), weight


def _sparse_row(tokens: list[str], attributes: list[Attribute]) -> list[str]:
    indices, values = tokens[1:-1:2], tokens[2:-1:2]
    if tokens[-1] != "}" or len(indices) != len(values) or not all(map(str.isdecimal, indices)):
        raise ValueError("a sparse row looks like {0 1.5, 3 yes}")
    given = dict(zip(map(int, indices), values, strict=True))
    if len(given) < len(values) or max(given, default=0) >= len(attributes):
        raise ValueError(f"the indices must differ, and be from 0 to {len(attributes) - 1}")
    cells = [attribute.omitted for attribute in attributes]
    for index, token in given.items():
        cells[index] = _cell(token)
    return cells


@lru_cache(maxsize=4096)
def _cell(token: str) -> str:
    if token in ("{", "}"):
        raise ValueError("a value with a brace needs quotes")
    if token == "?":
        return ""
    return quoted(unquoted(token)) if token[0] in "'\"" else token


def _weight(token: str) -> float:
    with suppress(ValueError):
        if 0 <= (weight := float(token)) < math.inf:
            return weight
    raise ValueError(f"the row's weight must be a number, finite and not negative, not {token!r}")
