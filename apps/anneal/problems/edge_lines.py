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
from .cells import as_integers, cells_of, number, opening_cells, separator_in
from .edge_titles import EDGE, below_titles, has_numbered_columns, has_titles, titled_ends
from .lines import (
    EXACT_WEIGHT,
    FINITE_WEIGHT,
    LARGEST_COEFFICIENT,
    Lines,
    WrittenLines,
    is_rounded,
    parsed,
)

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
    opening = opening_cells(path, text)
    if titled_ends(opening[0]) or has_numbered_columns(opening, header):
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
        if header is None:
            is_marked = has_titles(lines, rows, is_separated=bool(separator))
        else:
            are_words = all(number(cell) is None for cell in rows[0])
            is_marked = header and (are_words or has_numbered_columns(rows, header))
        if is_marked:
            rows = below_titles(lines, rows)
        names, weights = _without_attributes(lines, rows)
        if header is not False:
            _check_names(lines, names)
    index = {name: position for position, name in enumerate(dict.fromkeys(names))}
    ends = np.fromiter(map(index.__getitem__, names), np.int64).reshape(-1, 2)
    header = False if is_marked else header
    if numbers := as_integers(list(index)):
        return EdgeLines(lines, np.array(numbers, np.int64)[ends], np.array(weights), header=header)
    return EdgeLines(lines, ends, np.array(weights), list(index), header)


def _with_attributes(lines: Lines) -> tuple[list[str], list[float]]:
    """networkx's lines, such as ``a b {}`` or ``a b {'weight': 4}``."""
    parts = [text.partition("{") for text in lines.texts]
    mark = parts[-1][0][-1:]
    is_spaced = mark in ("", " ") or lines.texts[-1].startswith("(")
    rows = cells_of(lines, [part[0] for part in parts], None if is_spaced else mark)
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
        if len(row) not in (2, 3) or not (row[0] and row[1]) or row[1] == "{}":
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


def _check_names(lines: Lines, names: list[str]) -> None:
    """Among numbered nodes, a name is a title, a note or damage, and so is a fraction."""
    distinct = set(names)
    if as_integers(list(distinct)):
        return
    numbers = {name: value for name in distinct if (value := number(name)) is not None}
    wholes = {name for name, value in numbers.items() if value.is_integer()}
    numbered = np.array([name in numbers for name in names]).reshape(-1, 2).all(axis=1)
    if 2 * numbered.sum() >= len(names) / 2:
        odd = np.array([name not in wholes for name in names]).reshape(-1, 2)
        lines.refuse_any(odd, "nodes that are whole numbers (if they are names, pass --no-header)")
