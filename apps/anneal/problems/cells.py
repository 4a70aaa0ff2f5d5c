"""Splitting the lines of a file that may hold names."""

import csv
import re
from collections.abc import Hashable, Iterator, Sequence

from pebblpy import InputError
from pebblpy.files import PathLike

from .lines import Lines, WrittenLines, whole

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


def number(cell: str) -> float | None:
    try:
        return float(cell.replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None


def as_integers(names: Sequence[str]) -> list[int] | None:
    """If all the names spell one."""
    numbers = [value for value in map(whole, names) if value is not None and abs(value) < 2**63]
    return numbers if len(numbers) == len(names) else None


def as_labels(names: Sequence[str]) -> list[Hashable]:
    """Integers if all the names are, and stay distinct as such."""
    numbers = as_integers(names)
    return list(numbers if numbers and len(set(numbers)) == len(set(names)) else names)
