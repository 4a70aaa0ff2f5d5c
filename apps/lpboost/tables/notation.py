"""How numbers and missing values are written."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from .cells import evenly_spaced
from .dates import DateStyle

MISSING = frozenset(
    {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "#N/A", r"\N"}
)
_SPREADSHEET_ERRORS = {"#DIV/0!", "#NUM!", "#REF!", "#VALUE!"}
MISSING_AMONG_NUMBERS = MISSING | {"None", "na", "NaT", "-", "."} | _SPREADSHEET_ERRORS
"""In a column of text, `None` or `-` may well be a category."""

_CURRENCIES = "$€£¥₹"
UNIT_SIGNS = f"{_CURRENCIES}%"
_SPACES = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"
_GROUPERS = {".": f",'{_SPACES}", ",": f".'{_SPACES}"}
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(([1-9]\d?\d?([{groupers}]\d{{3}})+|\d+)([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d+)?"
    )
    for mark, groupers in _GROUPERS.items()
}
_FOR_PYTHON = {mark: str.maketrans(mark, ".", groupers) for mark, groupers in _GROUPERS.items()}
_UNIT_SIGN = re.compile(rf"^([-+(]?)[{UNIT_SIGNS}]\s?|\s?[{UNIT_SIGNS}](?=\)?$)")
_LEDGER_NEGATIVE = re.compile(r"\( ?([\d.,' ]*\d) ?\)|([\d' ]+[.,][\d.,]*\d) ?-")
"""Such as (12) and 12.50-. A bare 2- may be a grade."""
_LEDGER_ZERO = re.compile(rf"[{_CURRENCIES}] ?-|- ?[{_CURRENCIES}]")
"""As Excel's accounting format writes it."""
_PLAIN_NUMBERS = re.compile(r"(?:-?\d++(?:[.,]\d++)?+(?:[eE][+-]\d++)?+\n)++")
_TWO_GROUPS = {".": re.compile(r",\d{3},"), ",": re.compile(r"\.\d{3}\.")}
"""How a whole number shows the decimal mark: by using the other one twice."""
_CODE_WITH_AN_E = re.compile(r"\d{3,}[eE]\d{2,}|\d{2,}[eE]\d{3,}")
"""Such as 1234E567. Nobody writes a number in this way."""
_LETTER_OF_NO_NUMBER = re.compile(r"[A-DF-Za-df-z]")
_INFINITY = re.compile(r"([-+\N{MINUS SIGN}]?)(?:inf|infinity|∞)", re.IGNORECASE)
_ZERO_FRACTION = re.compile(r"(?<=\d)[.,]0{1,2}$")


@dataclass(frozen=True)
class Notation:
    """The habits of one file."""

    missing: frozenset[str] = frozenset()
    """The user's own codes for a missing value."""
    decimal: str | None = None
    """None if nothing has shown which mark it is."""
    separator: str | None = None
    doubts_points: bool = False
    """Whether 1.234 may be over a thousand, as it is in the countries that use semicolons."""
    dates: DateStyle = field(default_factory=DateStyle)

    def is_ambiguous(self, cell: str) -> bool:
        doubtful = "," in cell or ("." in cell and self.doubts_points)
        return doubtful and len(_marks_that_fit(cell)) == 2

    def coded_missing(self, cells: Iterable[str]) -> set[str]:
        """Those of the cells that are codes for a missing value. -999.0 is the code -999."""
        if not self.missing:
            return set()
        codes = {_ZERO_FRACTION.sub("", code) for code in self.missing}
        return {cell for cell in cells if _ZERO_FRACTION.sub("", cell) in codes}

    def without_codes(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """NaN in place of a number that the user has called missing, such as -999."""
        if not self.missing:
            return values
        return np.where(np.isin(values, self._numeric_codes), np.nan, values)

    @cached_property
    def _numeric_codes(self) -> list[float]:
        marks = (self.decimal or ".", ".", ",")
        readings = ([infinity(code), *(number(code, m) for m in marks)] for code in self.missing)
        return [next((x for x in each if x is not None), np.nan) for each in readings]


def number(cell: str, mark: str) -> float | None:
    """The value of a cell, given the decimal mark, or None if it is not a number."""
    bare = _bare(cell)
    return float(bare.translate(_FOR_PYTHON[mark])) if _NUMBER[mark].fullmatch(bare) else None


def is_number(cell: str) -> bool:
    """Whether the cell is a number with one decimal mark or the other."""
    return bool(_marks_that_fit(cell))


def infinity(cell: str) -> float | None:
    """The value of a cell such as `inf` or `-Infinity`, and None for any other."""
    found = _INFINITY.fullmatch(cell)
    return found and (np.inf if found[1] in ("", "+") else -np.inf)


def all_numbers(cells: Collection[str]) -> bool:
    """Whether every cell is a number or missing."""
    present = set(cells) - MISSING_AMONG_NUMBERS
    return _are_plain(present) or all(map(is_number, present))


def mostly_numbers(cells: Collection[str]) -> bool:
    present = set(cells) - MISSING_AMONG_NUMBERS
    return _are_plain(present) or 2 * sum(map(is_number, present)) >= len(present) > 0


def decimal_mark(columns: Iterable[Collection[str]]) -> str | None:
    """The mark shown by cells such as `1,5` and `1,234.5`, which can be read in only one way."""
    columns = list(columns)
    # The votes are counted in pairs until one mark runs out, which in most files is at once.
    mark = None
    for point, comma in zip_longest(_showing(".", columns), _showing(",", columns)):
        mark = "." if point else ","
        if not (point and comma):
            break
    return mark


def shows_points(columns: Iterable[Collection[str]]) -> bool:
    """Whether any number can only be read with a decimal point."""
    return any(_showing(".", columns))


def _showing(mark: str, columns: Iterable[Collection[str]]) -> Iterator[str]:
    """The cells, in columns of numbers, that only this decimal mark fits."""
    for column in columns:
        text = "\n".join(column)
        if (mark in text or _TWO_GROUPS[mark].search(text)) and mostly_numbers(column):
            yield from (cell for cell in column if _marks_that_fit(cell) == [mark])


def _are_plain(cells: Collection[str]) -> bool:
    """One pass over a whole column of numbers such as -1.5, for speed."""
    return bool(_PLAIN_NUMBERS.fullmatch("\n".join([*cells, ""])))


def _marks_that_fit(cell: str) -> list[str]:
    if _LETTER_OF_NO_NUMBER.search(cell) or _CODE_WITH_AN_E.fullmatch(bare := _bare(cell)):
        return []
    return [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(bare)]


def _bare(cell: str) -> str:
    """Without its unit, and with any minus sign in front."""
    if cell[-1:].isdigit() and cell[0].isdigit() and cell.isascii():
        return cell
    cell = evenly_spaced(cell).replace("\N{MINUS SIGN}", "-")
    if _LEDGER_ZERO.fullmatch(cell):
        return "0"
    cell = _UNIT_SIGN.sub(r"\1", cell, count=1)
    negative = _LEDGER_NEGATIVE.fullmatch(cell)
    return f"-{negative[1] or negative[2]}" if negative else cell
