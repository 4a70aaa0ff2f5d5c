"""A text file of numbers, read quickly, with errors that name the line."""

from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from pebblpy import InputError
from pebblpy.files import PathLike

from ..core.model import Floats
from .graph import Indices

MOST_VARIABLES = 5_000_000
LARGEST_COEFFICIENT = 1e100
ANY_NUMBER = range(2**31)

_SEPARATORS = str.maketrans(',;"\t', "    ")


class Lines:
    """The lines that are neither blank nor comments, in lower case. The first is line 0."""

    def __init__(self, path: PathLike, text: str) -> None:
        self.path = path
        text = text.lower().translate(_SEPARATORS)
        every = [line.partition("#")[0].strip() for line in text.split("\n")]
        self._places = [place for place, line in enumerate(every) if line and line[0] not in "%c"]
        self.texts = [every[place] for place in self._places]
        if not self.texts:
            raise InputError(f"{path}: the file holds no data")

    def refuse(self, line: int, cause: str) -> NoReturn:
        raise InputError(f"{self.path}, line {self._places[line] + 1}: {cause}")

    def expected(self, line: int, what: str) -> NoReturn:
        self.refuse(line, f"expected {what}, but found {self.texts[line][:60]!r}")

    def refuse_any(self, wrong: NDArray[np.bool_], what: str) -> None:
        """`wrong` has a row for each of the last lines."""
        if wrong.any():
            self.expected(len(self.texts) - len(wrong) + int(np.argwhere(wrong)[0, 0]), what)

    def width(self, line: int) -> int:
        """Its number of words, which is 0 past the end."""
        return len(self.texts[line].split()) if line < len(self.texts) else 0

    def whole_numbers(self, line: int, skipped_words: int = 0) -> list[int]:
        """Its words as numbers, or none unless all are whole."""
        words = self.texts[line].split()[skipped_words:]
        are_whole = all(word.isdecimal() and len(word) < 100 for word in words)
        return list(map(int, words)) if are_whole else []

    def header(self, variables: str, entries: str) -> int:
        """The n of a first line ``n m`` or ``p FORMAT n m``, which m lines must follow."""
        numbers = self.whole_numbers(0, skipped_words=2 * self.texts[0].startswith("p "))
        if len(numbers) != 2:
            self.expected(
                0, f"the numbers of {variables} and of {entries} (a title needs a # first)"
            )
        size, count = numbers
        self._check_size(size, variables)
        self.check_count(count, entries)
        return size

    def check_count(self, count: int, entries: str) -> None:
        if count != (found := len(self.texts) - 1):
            self.refuse(0, f"the header announces {count:,} {entries}, but {found:,} follow")

    def entries(
        self, first: int, numbers: range, optional_weights: bool = False
    ) -> tuple[Indices, Indices, Floats]:
        """The columns of the lines ``i j weight``, from line `first` on."""
        pairs = optional_weights and self.width(first) == 2
        table = self._table(first, 2 if pairs else 3)
        ends, weights = table[:, :2], np.ones(len(table)) if pairs else table[:, 2]
        known = (ends == ends.round()) & (ends >= numbers.start) & (ends < numbers.stop)
        self.refuse_any(~known, f"two whole numbers from {numbers.start} to {numbers.stop - 1:,}")
        self.refuse_any(
            ~(np.abs(weights) <= LARGEST_COEFFICIENT),
            f"a finite weight, at most {LARGEST_COEFFICIENT:g} in size",
        )
        return ends[:, 0].astype(np.int32), ends[:, 1].astype(np.int32), weights.copy()

    def listed_entries(
        self, first: int, numbers: range, optional_weights: bool = False
    ) -> tuple[list[int], Indices, Indices, Floats]:
        """The numbers that occur in `entries`, and its columns with positions in that list."""
        *ends, weights = self.entries(first, numbers, optional_weights)
        labels, positions = np.unique(ends, return_inverse=True)
        self._check_size(len(labels), "nodes or variables")
        rows, columns = positions.astype(np.int32).reshape(2, -1)
        return labels.tolist(), rows, columns, weights

    def _check_size(self, size: int, variables: str) -> None:
        if size > MOST_VARIABLES:
            self.refuse(0, f"{size:,} {variables} are more than the limit of {MOST_VARIABLES:,}")

    def _table(self, first: int, width: int) -> Floats:
        texts = self.texts[first:]
        if (table := _parsed(texts, width)) is None:
            self.expected(first + _first_bad(texts, width), f"{width} numbers")
        return table


def _first_bad(texts: list[str], width: int) -> int:
    if len(texts) == 1:
        return 0
    half = len(texts) // 2
    if _parsed(texts[:half], width) is None:
        return _first_bad(texts[:half], width)
    return half + _first_bad(texts[half:], width)


def _parsed(texts: list[str], width: int) -> Floats | None:
    try:
        table = np.loadtxt(texts, ndmin=2) if texts else np.empty((0, width))
    except ValueError:
        return None
    return table if table.shape[1] == width else None
