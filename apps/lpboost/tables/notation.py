"""How numbers and gaps are written."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

GAPS = frozenset({"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A", r"\N"})
GAPS_AMONG_NUMBERS = GAPS | {"None", "na", "-", ".", "#DIV/0!", "#NUM!", "#REF!", "#VALUE!"}
"""In a column of text, `None` or `-` may well be a category."""

UNIT_SIGNS = "$€£¥₹%"
_SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
_GROUPERS = {".": f",'{_SPACES}", ",": f".'{_SPACES}"}
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(([1-9]\d?\d?([{groupers}]\d{{3}})+|\d+)([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?"
    )
    for mark, groupers in _GROUPERS.items()
}
_FOR_PYTHON = {mark: str.maketrans(mark, ".", groupers) for mark, groupers in _GROUPERS.items()}
_UNIT_SIGN = re.compile(rf"^([+-]?)[{UNIT_SIGNS}]\s?|\s?[{UNIT_SIGNS}]$")
_DECORATED = re.compile(r"[<>=~≤≥( ]*(?P<number>.*\d)[-) ]*(°|[^\W\d]|/){0,7}")


@dataclass(frozen=True)
class Notation:
    """The habits of one file."""

    missing: frozenset[str]
    decimal: str | None = None
    """None if nothing has shown which mark it is."""
    point_is_usual: bool = True
    """False for semicolons, which come from countries where 1.234 is over a thousand."""

    def is_ambiguous(self, cell: str) -> bool:
        doubtful = "," in cell or ("." in cell and not self.point_is_usual)
        return doubtful and len(_marks_that_fit(cell)) == 2

    def with_gaps(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """NaN in place of a number that the user has called missing, such as -999."""
        if not self.missing:
            return values
        codes = np.array([number(cell, self.decimal or ".") for cell in self.missing], float)
        return np.where(np.isin(values, codes), np.nan, values)


def number(cell: str, mark: str) -> float | None:
    """The value of a cell, given the decimal mark, or None if it is not a number."""
    bare = _bare(cell)
    return float(bare.translate(_FOR_PYTHON[mark])) if _NUMBER[mark].fullmatch(bare) else None


def is_number(cell: str) -> bool:
    """Whether the cell is a number with one decimal mark or the other."""
    return bool(_marks_that_fit(cell))


def resembles_number(cell: str) -> bool:
    """Also true of such cells as `<0.5`, `(3.25)` and `12 kg`."""
    decorated = _DECORATED.fullmatch(cell)
    return is_number(decorated["number"] if decorated else cell)


def mostly_numbers(cells: Collection[str]) -> bool:
    present = set(cells) - GAPS_AMONG_NUMBERS
    return 2 * sum(map(is_number, present)) >= len(present) > 0


def decimal_mark(columns: Iterable[Collection[str]]) -> str | None:
    """The mark shown by cells such as `1,5` and `1,234.5`, which can be read in only one way."""
    cells = (cell for column in columns if mostly_numbers(column) for cell in column)
    votes = Counter(marks[0] for marks in map(_marks_that_fit, cells) if len(marks) == 1)
    return votes.most_common(1)[0][0] if votes else None


def _marks_that_fit(cell: str) -> list[str]:
    bare = _bare(cell)
    return [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(bare)]


def _bare(cell: str) -> str:
    return _UNIT_SIGN.sub(r"\1", cell.replace("\N{MINUS SIGN}", "-"), count=1)
