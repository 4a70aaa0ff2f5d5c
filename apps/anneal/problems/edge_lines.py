"""The lines of an edge list as arrays, before it is known whether the first is a header."""

import math
import re
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pebblpy.files import PathLike
from pebblpy.input_memory import require_memory

from ..core.model import Floats
from .cells import as_labels, cells_of, number, opening_cells, separator_in, titled_columns
from .lines import (
    EXACT_WEIGHT,
    FINITE_WEIGHT,
    LARGEST_COEFFICIENT,
    Lines,
    WrittenLines,
    is_rounded,
    parsed,
)

EDGE = "two nodes and perhaps a weight"
IF_AN_EDGE = "if it is an edge, pass --no-header"

_NESTED = re.compile(r"\{[^{}]*\}")
_WEIGHT = re.compile(r"""(?:^|,)\s*['"]weight['"]:\s*(?:np\.\w+\()?([^,()]*)""")
_C_COMMENT = re.compile(r"\s*c(\s[^{]*)?$", re.I)
_NUMBERS = re.compile(r'[\s,;"]*+[-+]?[0-9][-+0-9.eE]*+[\s,;"]++[-+]?[0-9]')


class EdgeLines(NamedTuple):
    lines: Lines
    ends: NDArray[np.int64]
    """A row for each of the last lines: its two nodes' numbers, or their positions in `names`."""
    weights: Floats
    """NaN where a line gives none."""
    names: list[Hashable] | None = None
    header: bool | None = None
    """Whether the first row is a header, if the file's form or the user has said so."""


def read_edge_lines(path: PathLike, text: str, header: bool | None) -> EdgeLines:
    if titled_columns(opening_cells(path, text)[0]):
        plain = None
    elif "{" in text:
        plain = _plain_attributes(path, text)
    else:
        plain = _plain_numbers(Lines(path, text), header)
    return plain or _from_cells(_written_lines(path, text), header)


def _plain_attributes(path: PathLike, text: str) -> EdgeLines | None:
    """The quick way, where each line ends in ``{}``, or each in ``{'weight': 4}``."""
    is_weighted = "{}" not in text
    opening, count = "{'weight':" if is_weighted else "{", text.count("{")
    if not text.count(opening) == text.count("}") == count:
        return None
    plain = _plain_numbers(Lines(path, text.replace(opening, " ").replace("}", "")), False)
    fits = plain and len(plain.ends) == count and (np.isnan(plain.weights) != is_weighted).all()
    return plain if fits else None


def _plain_numbers(lines: Lines, header: bool | None) -> EdgeLines | None:
    """The quick way, for the usual large file: past the first, all lines are alike."""
    if not 2 <= lines.width(0) <= (lines.width(1) or 3) <= 3:
        return None
    table = np.full((len(lines.texts), 3), np.nan)
    for rows in slice(1), slice(1, None):
        width = lines.width(rows.start or 0) or 2
        part = parsed(lines.texts[rows], width)
        if part is None or not (np.abs(part) < 2**53).all():
            return None
        table[rows, :width] = part
    ends = table[:, :2]
    if (ends != ends.round()).any():
        return None
    return EdgeLines(lines, ends.astype(np.int64), table[:, 2].copy(), header=header)


def _written_lines(path: PathLike, text: str) -> Lines:
    """Where the nodes are numbers, a ``c`` starts a comment."""
    lines = WrittenLines(path, text)
    require_memory(path, 10 * len(text) + 250 * len(lines.texts))
    kept = [line for line, text in enumerate(lines.texts) if not _C_COMMENT.match(text)]
    if 0 < len(kept) < len(lines.texts) and all(_NUMBERS.match(lines.texts[at]) for at in kept):
        return lines.only(kept, [lines.texts[line] for line in kept])
    return lines


def _from_cells(lines: Lines, header: bool | None) -> EdgeLines:
    if "{" in lines.texts[-1]:
        names, weights = _with_attributes(lines)
        is_marked = "{" in lines.texts[0]
    else:
        separator = separator_in(lines.texts)
        rows = list(cells_of(lines, lines.texts, separator))
        if is_marked := _has_titles(lines, rows, separator, header):
            rows = _titled_cells(lines, rows)
        names, weights = _without_attributes(lines, rows)
        if header is not False:
            _check_names(lines, names)
    index = {name: position for position, name in enumerate(dict.fromkeys(names))}
    ends = np.fromiter(map(index.__getitem__, names), np.int64).reshape(-1, 2)
    labels, header = as_labels(list(index)), False if is_marked else header
    if all(isinstance(label, int) for label in labels):
        numbers = np.array(labels, np.int64)
        return EdgeLines(lines, numbers[ends], np.array(weights), header=header)
    return EdgeLines(lines, ends, np.array(weights), labels, header)


def _with_attributes(lines: Lines) -> tuple[list[str], list[float]]:
    """networkx's lines, such as ``a b {}`` or ``a b {'weight': 4}``."""
    parts = [text.partition("{") for text in lines.texts]
    mark = parts[-1][0][-1:]
    rows = cells_of(lines, [part[0] for part in parts], None if mark == " " else mark or None)
    names, weights = [], []
    for line, (row, (_, brace, rest)) in enumerate(zip(rows, parts, strict=True)):
        attributes, closing, _ = rest.rpartition("}")
        if len(row) != 2 or bool(brace) != bool(closing):
            lines.expected(line, "two nodes and {attributes}", "save names with spaces as GraphML")
        given = attributes and _WEIGHT.search(_NESTED.sub("", attributes))
        names += row
        weights.append(_weight(lines, line, given[1].strip("'\" ")) if given else math.nan)
    return names, weights


def _without_attributes(lines: Lines, rows: list[list[str]]) -> tuple[list[str], list[float]]:
    names, weights = [], []
    for line, row in enumerate(rows, start=len(lines.texts) - len(rows)):
        if len(row) not in (2, 3) or not (row[0] and row[1]):
            lines.expected(line, EDGE, "" if line else "a title needs a #")
        names += row[:2]
        weights.append(_weight(lines, line, row[2]) if row[2:] else math.nan)
    return names, weights


def _weight(lines: Lines, line: int, cell: str) -> float:
    weight = number(cell)
    if weight is None or not abs(weight) <= LARGEST_COEFFICIENT:
        lines.expected(line, f"two nodes and {FINITE_WEIGHT}")
    if is_rounded(cell):
        lines.expected(line, EXACT_WEIGHT)
    return weight


def _has_titles(
    lines: Lines, rows: list[list[str]], separator: str | None, header: bool | None
) -> bool:
    """Whether the first line names the columns. Titles are no numbers, and no nodes below."""
    first, rest = rows[0], rows[1:]
    if header is False or any(number(cell) is not None for cell in first):
        return False
    if header or len(first) > 2:
        return bool(header or titled_columns(first) or (rest and len(rest[0]) == len(first) == 3))
    if len(first) < 2 or any(cell in first for row in rest for cell in row):
        return False
    are_numbered = all(map(_NUMBERS.match, lines.texts[1:])) and bool(rest)
    if are_numbered and {len(row) for row in rest} != {2}:
        lines.expected(0, EDGE, f"a title needs a #; {IF_AN_EDGE}")
    if titled_columns(first) and min(map(len, first)) > 1:
        return True
    if rest and separator and not are_numbered:
        lines.refuse(0, f"if this line names the columns, pass --header; {IF_AN_EDGE}")
    return are_numbered


def _titled_cells(lines: Lines, rows: list[list[str]]) -> list[list[str]]:
    """The rows below the titles, as two nodes and perhaps a weight."""
    titles, *rest = rows
    if not rest or len(titled_columns(rest[0]) or ()) == 3:
        lines.refuse(0, "expected edges below these titles")
    filled = [column for column, title in enumerate(titles) if title]
    columns = titled_columns(titles) or filled[:2]
    if len(columns) < 2 or not (titled_columns(titles) or all(titles[filled[0] :])):
        lines.expected(0, "a title for each column")
    if others := [column for column in filled if column not in columns]:
        if len(filled) == 3 and len(columns) == 2:
            columns += others
        elif len(columns) == 2:
            lines.expected(0, "the titles source, target and weight, or at most three columns")
    for line, row in enumerate(rest, start=1):
        if len(row) > len(titles):
            lines.expected(line, f"{len(titles)} cells, as there are titles")
    return [[row[column] if column < len(row) else "" for column in columns] for row in rest]


def _check_names(lines: Lines, names: list[str]) -> None:
    """Among numbered nodes, a name is a title, a note or damage, and so is a fraction."""
    distinct = set(names)
    if not distinct or isinstance(as_labels(list(distinct))[0], int):
        return
    numbers = {name: value for name in distinct if (value := number(name)) is not None}
    wholes = {name for name, value in numbers.items() if value.is_integer()}
    numbered = np.array([name in numbers for name in names]).reshape(-1, 2).all(axis=1)
    if 2 * numbered.sum() >= len(names) / 2:
        odd = np.array([name not in wholes for name in names]).reshape(-1, 2)
        lines.refuse_any(odd, "nodes that are whole numbers (if they are names, pass --no-header)")
