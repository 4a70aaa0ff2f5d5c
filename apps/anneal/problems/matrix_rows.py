"""Square matrices as rows of text, perhaps with titles above them and labels before them."""

import numpy as np
from scipy import sparse

from pebblpy import InputError
from pebblpy.files import PathLike
from pebblpy.input_memory import require_memory

from ..core.model import Floats
from .cells import as_labels, cells_of, number, opening_cells, separator_in
from .edge_titles import is_series, titled_ends
from .lines import Lines, WrittenLines
from .matrix_files import BYTES_PER_ENTRY, Matrix


def text_matrix(path: PathLike, text: str, required: bool) -> Matrix | None:
    """Unless it is `required`, a file of another shape gives None."""
    opening = opening_cells(path, text)
    first, second = opening[0], opening[-1]
    if not required and _lists_edges(first, second):
        return None
    matrix = _square(WrittenLines(path, text, most=len(second) + 2), first, len(second), required)
    if required and not matrix:
        raise InputError(f"{path}: expected a square matrix, with a line for each row")
    return matrix


def _lists_edges(first: list[str], second: list[str]) -> bool:
    """Whether two lines have networkx's attributes, or titles that are not the names of nodes."""
    if second and second[-1].endswith("}"):
        return True
    names = [title for title in first if title]
    are_letters = len(names) > 3 and all(len(title) == 1 for title in names)
    is_labelled = len(second) > 1 and second[:1] == first[1 - len(second) :][:1]
    return bool(titled_ends(first)) and not (is_series(names) or are_letters or is_labelled)


def _square(lines: Lines, first: list[str], width: int, required: bool) -> Matrix | None:
    """The `first` line has these cells, and the second has `width`."""
    titles = _titles(first, width, len(lines.texts))
    size = len(lines.texts) - bool(titles)
    if not titles and not size == len(first) == width:
        return None
    try:
        labels, values = _rows(lines, size, titles)
    except InputError:
        if required or size > 3:
            raise
        return None  # it may be a list of edges
    if labels and labels != titles:
        if set(labels) == set(titles):
            lines.refuse(0, "the rows' labels must be these titles, in the same order")
        if (len(first) == width and first[0]) or not _are_positions(labels):
            return None
    ends = values[:, :2]
    could_be_a_list = width == size in (2, 3) and bool((ends == np.abs(ends.round())).all())
    return Matrix(as_labels(titles) or range(size), sparse.csr_array(values), could_be_a_list)


def _titles(first: list[str], width: int, count: int) -> list[str]:
    """The columns' titles, if the first of `count` lines has one for each of the others."""
    size = count - 1
    if size < 2 or width not in (size, count) or len(first) not in (size, width):
        return []
    titles = first[-size:]
    if number(first[0]) is not None:  # the columns may be numbered, as pandas does
        is_plain = len(first) == size > 2 and "".join(first).isdecimal()
        return titles if is_plain and _are_positions(first) else []
    if any(number(title) is None for title in titles):
        return titles
    # Numbers beside a damaged first cell are a row like the others.
    numbers = as_labels(titles)
    are_ids = _are_positions(titles) or (not first[0] and isinstance(numbers[0], int))
    return titles if are_ids else []


def _rows(lines: Lines, size: int, titles: list[str]) -> tuple[list[str], Floats]:
    """Their labels, if they have any, and their numbers."""
    if len(set(titles)) < len(titles):
        lines.expected(0, "a different title for each column")
    require_memory(lines.path, BYTES_PER_ENTRY * size**2)
    values = np.empty((size, size))
    labels: list[str] = []
    rows = cells_of(lines, lines.texts, separator_in(lines.texts))
    if titles:
        next(rows)
    for row, cells in enumerate(rows):
        if titles and len(cells) > size and len(labels) == row:
            labels.append(cells.pop(0))
        numbers = [number(cell) for cell in cells]
        if len(cells) != size or None in numbers or 0 < len(labels) <= row:
            lines.expected(row + bool(titles), f"{size} numbers, as in a square matrix")
        values[row] = numbers
    return labels, lines.weights(values)


def _are_positions(labels: list[str]) -> bool:
    return as_labels(labels) in (list(range(len(labels))), list(range(1, len(labels) + 1)))
