"""Splitting the lines of a file that may hold names, and the titles of an edge list's columns."""

import csv
import re
from collections.abc import Hashable, Iterator, Sequence

from pebblpy import InputError
from pebblpy.files import PathLike

from .lines import Lines, WrittenLines, whole

_TAILS = "source|src|from|start|tail|origin|u|i"
_HEADS = "target|dst|dest|destination|to|end|head|v|j"
_TITLES = [
    re.compile(rf"({_TAILS})(node|vertex)?(id)?|(node|vertex|id|v)[1a]"),
    re.compile(rf"({_HEADS})(node|vertex)?(id)?|(node|vertex|id|v)[2b]"),
    re.compile(r"(edge)?weights?|w"),
]
_COMMENT = re.compile(r"\s#.*")
_TUPLE_OR_WORD = re.compile(r'\(.*?\)+|"[^"]*"|[^\s,;]+')


def separator_in(texts: Sequence[str]) -> str | None:
    """The one that all the lines have between their cells. None means spaces."""
    if texts and not texts[0].startswith("("):
        for mark in "\t;,":
            if all(mark in text.strip() for text in texts):
                return mark
    return None


def cells_of(lines: Lines, texts: Sequence[str], separator: str | None) -> Iterator[list[str]]:
    """Each text's cells, without a comment, or empty cells at the end."""
    for line, text in enumerate(texts):
        if "#" in text and '"' not in text:
            text = _COMMENT.sub("", text)
        if separator is None:
            yield _words(text)
            continue
        try:
            row = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            lines.refuse(line, str(error))
        cells = [cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        yield cells


def opening_cells(path: PathLike, text: str) -> list[list[str]]:
    """Those of the first two lines."""
    lines = WrittenLines(path, text, most=2)
    if not lines.texts:
        raise InputError(f"{path}: the file holds no data")
    return list(cells_of(lines, lines.texts, separator_in(lines.texts)))


def _words(text: str) -> list[str]:
    """A tuple, such as a node of networkx's grids, is one word, and so is a quotation."""
    if "(" in text or '"' in text:
        return [word.strip('"') for word in _TUPLE_OR_WORD.findall(text)]
    return text.split()


def titled_columns(cells: list[str]) -> list[int] | None:
    """Which are titled as an edge's two ends, and perhaps its weight, if the ends are."""
    titles = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
    found = [[at for at, title in enumerate(titles) if kind.fullmatch(title)] for kind in _TITLES]
    return [places[0] for places in found if places] if found[0] and found[1] else None


def number(cell: str) -> float | None:
    try:
        return float(cell.replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None


def as_labels(names: Sequence[str]) -> list[Hashable]:
    """Integers if all the names are, and stay distinct as such."""
    numbers = [value for value in map(whole, names) if value is not None and abs(value) < 2**63]
    are_numbers = len(numbers) == len(names) and len(set(numbers)) == len(set(names))
    return list(numbers if are_numbers else names)
