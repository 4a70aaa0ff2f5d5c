"""The lines of a text file, read quickly, with errors that name the line."""

import copy
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import itemgetter
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from pebblpy import InputError
from pebblpy.files import PathLike, count_lines, filled_lines
from pebblpy.input_memory import require_memory

from ..core.model import Floats
from .graph import Indices

MOST_VARIABLES = 5_000_000
LONGEST_LINE = 1_000_000
LARGEST_COEFFICIENT = 1e100
FINITE_WEIGHT = f"a finite weight, at most {LARGEST_COEFFICIENT:g} in size"
EXACT_WEIGHT = "a whole weight that a double holds exactly, as it does all up to 2^53"
ANY_NUMBER = range(2**31)

_SEPARATORS = str.maketrans(',;"\t\N{MINUS SIGN}', "    -")


class Lines:
    """The lines that are neither blank nor comments, in lower case. The first is line 0.

    Spaces take the place of the other separators.
    """

    _PATTERN = re.compile(r"\s*+(?:[#%c].*+|([^#\n]*+).*+)")
    """It takes a run of blank lines in one step. Its group is empty for a comment."""

    def __init__(self, path: PathLike, text: str, most: int | None = None) -> None:
        """With `most`, only so many lines are read."""
        self.path, self._text = path, text
        if most is None:
            require_memory(path, 4 * len(text) + 150 * count_lines(text))
            self.texts: list[str] = list(filter(None, self._PATTERN.findall(self._cleaned())))
        else:
            self.texts = [line[1] for line in islice(self._matches(self._cleaned()), most)]
        self._ranks: Sequence[int] = range(len(self.texts))
        if max(map(len, self.texts), default=0) > LONGEST_LINE:
            longest = self.texts.index(max(self.texts, key=len))
            self.refuse(longest, f"it is longer than the limit of {LONGEST_LINE:,} characters")

    def only(self, chosen: Sequence[int], texts: list[str]) -> "Lines":
        """Some of these lines, with new texts. Errors still show the file's own."""
        part = copy.copy(self)
        part._ranks, part.texts = chosen, texts
        return part

    def refuse(self, line: int, cause: str) -> NoReturn:
        raise InputError(f"{self.path}, line {self._as_in_file(line)[0]}: {cause}")

    def expected(self, line: int, what: str, advice: str = "") -> NoReturn:
        found = f"but found {self._as_in_file(line)[1][:60]!r}"
        self.refuse(line, f"expected {what}, {found}{advice and '; '}{advice}")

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
        numbers = [number for number in map(whole, words) if number is not None and number >= 0]
        return numbers if len(numbers) == len(words) else []

    def header(self, variables: str, entries: str) -> tuple[int, int]:
        """The numbers of a first line ``n m`` or ``p FORMAT n m``."""
        if not self.texts:
            raise InputError(f"{self.path}: the file holds no data")
        numbers = self.whole_numbers(0, skipped_words=2 * self.texts[0].startswith("p "))
        if len(numbers) != 2:
            self.expected(0, f"the numbers of {variables} and of {entries}", "a title needs a #")
        self.check_size(numbers[0], variables)
        return numbers[0], numbers[1]

    def check_count(self, count: int, entries: str) -> None:
        if count != (found := len(self.texts) - 1):
            self.refuse(0, f"the header announces {count:,} {entries}, but {found:,} follow")

    def check_size(self, size: int, variables: str) -> None:
        if size > MOST_VARIABLES:
            self.refuse(0, f"{size:,} {variables} are more than the limit of {MOST_VARIABLES:,}")
        require_memory(self.path, 100 * size, f"{size:,} {variables}")

    def table(self, first: int, width: int) -> Floats:
        """The lines from `first` on, each of `width` numbers."""
        texts = self.texts[first:]
        if (table := parsed(texts, width)) is None:
            self.expected(first + _first_bad(texts, width), f"{width} number{'s' * (width > 1)}")
        return table

    def entries(
        self, first: int, numbers: range, width: int = 3
    ) -> tuple[Indices, Indices, Floats]:
        """The columns of the lines ``i j weight``. In a `width` of 2, the weights are NaN."""
        table = self.table(first, width)
        rows, columns = self.indices(table[:, :2], numbers).T
        weights = self.weights(table[:, 2]) if width == 3 else np.full(len(table), np.nan)
        return rows, columns, weights

    def listed_entries(
        self, first: int, numbers: range
    ) -> tuple[list[int], Indices, Indices, Floats]:
        """The numbers that occur in `entries`, and its columns with positions in that list."""
        *ends, weights = self.entries(first, numbers)
        labels, positions = np.unique(ends, return_inverse=True)
        self.check_size(len(labels), "variables")
        rows, columns = positions.astype(np.int32).reshape(2, -1)
        return labels.tolist(), rows, columns, weights

    def indices(self, columns: Floats, numbers: range) -> Indices:
        """Columns of the last lines, which must hold only `numbers`."""
        known = (columns == columns.round()) & (columns >= numbers.start) & (columns < numbers.stop)
        self.refuse_any(~known, f"whole numbers from {numbers.start} to {numbers.stop - 1:,}")
        return columns.astype(np.int32, order="F")

    def weights(self, column: Floats) -> Floats:
        """A column of the last lines, which must be finite, and not be rounded whole numbers."""
        self.refuse_any(~(np.abs(column) <= LARGEST_COEFFICIENT), FINITE_WEIGHT)
        for line in np.nonzero(np.abs(column) >= 2**53)[0] + len(self.texts) - len(column):
            if any(map(is_rounded, self.texts[line].translate(_SEPARATORS).split())):
                self.expected(int(line), EXACT_WEIGHT)
        return column.copy()

    def _cleaned(self) -> str:
        return self._text.lower().translate(_SEPARATORS)

    def _matches(self, cleaned: str) -> Iterator[re.Match[str]]:
        return filter(itemgetter(1), self._PATTERN.finditer(cleaned))

    def _as_in_file(self, line: int) -> tuple[int, str]:
        """Its number and its text. Only an error needs them, so they are not kept."""
        cleaned = self._cleaned()
        start = next(islice(self._matches(cleaned), self._ranks[line], None)).start(1)
        number = cleaned.count("\n", 0, start) + 1
        return next((at, text.strip()) for at, text in filled_lines(self._text) if at == number)


class WrittenLines(Lines):
    """The lines as they are written, for files that may hold names. A ``c`` starts no comment."""

    _PATTERN = re.compile(r'\n*+(?:(?:[^\S\n]|[,;"])*+(?:[#%].*+|$)|(.++))', re.M)

    def _cleaned(self) -> str:
        return self._text


def numbering(size: int, *ends: NDArray[np.generic]) -> range:
    """From 1 to `size`, unless the numbers have a 0 and no `size`."""
    from_0 = any((each == 0).any() for each in ends) and not any((e == size).any() for e in ends)
    return range(size) if from_0 else range(1, size + 1)


def whole(word: str) -> int | None:
    """The integer that a word such as ``7`` or ``7.0`` spells."""
    return int(word.partition(".")[0]) if _WHOLE(word) else None


_WHOLE = re.compile(r"[-+]?\d{1,101}(?:\.0*)?").fullmatch


def is_rounded(word: str) -> bool:
    """Whether it spells a whole number that a double cannot hold."""
    return len(word) > 15 and _WHOLE(word) is not None and whole(word) != float(word)


def parsed(texts: list[str], width: int) -> Floats | None:
    """The lines as a table, if each is of `width` numbers."""
    if texts and not texts[0].strip():
        return None
    try:
        table = np.loadtxt(texts, ndmin=2) if texts else np.empty((0, width))
    except ValueError:
        return None
    return table if table.shape == (len(texts), width) else None


def _first_bad(texts: list[str], width: int) -> int:
    if len(texts) == 1:
        return 0
    half = len(texts) // 2
    if parsed(texts[:half], width) is None:
        return _first_bad(texts[:half], width)
    return half + _first_bad(texts[half:], width)
