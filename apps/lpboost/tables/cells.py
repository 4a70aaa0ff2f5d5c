"""A column as it was written. Each distinct spelling is looked at once, however long the file."""

import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike, NDArray

from ..columns import date_text, factorize

_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}


class CellError(ValueError):
    """A fault in one row of a column. The table adds the file and the line."""

    def __init__(self, row: int, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause}; {remedy}" if remedy else cause)
        self.row = row
        self.cause = cause
        """Without the remedy, whose options mean nothing to the user of a DataFrame."""


@dataclass(frozen=True)
class Cells:
    spellings: list[str]
    """Distinct, in the order of their first rows."""
    codes: NDArray[np.intp]
    """For each row, its place in `spellings`."""

    @classmethod
    def of(cls, values: pd.Series) -> "Cells":
        codes, distinct = factorize(values, use_na_sentinel=False)
        merged, spellings = pd.factorize(
            np.array(list(map(spelling, distinct.tolist())), dtype=object)
        )
        return cls(list(spellings), merged[codes])

    def as_categories(self) -> "pd.Categorical[Any]":
        levels = pd.Index(self.spellings, dtype=object)
        return pd.Categorical.from_codes(self.codes, levels, validate=False)

    def counts(self) -> dict[str, int]:
        return dict(zip(self.spellings, np.bincount(self.codes).tolist(), strict=True))

    def without(self, missing: Collection[str]) -> list[str]:
        return [cell for cell in self.spellings if cell not in missing]

    def map(self, convert: Callable[[str], Any], dtype: DTypeLike) -> NDArray[Any]:
        """One converted value for each row."""
        return np.array(list(map(convert, self.spellings)), dtype=dtype)[self.codes]

    def spread(self, cells: list[str], values: "pd.Index[Any]") -> Any:
        """The value for each row, given one for each of `cells`. Other cells are missing."""
        places = pd.Index(cells, dtype=object).get_indexer(pd.Index(self.spellings, dtype=object))
        return pd.Index(values.array.take(places[self.codes], allow_fill=True))

    def error(self, cell: str, cause: str, remedy: str = "") -> CellError:
        """An error at the first row that holds this cell."""
        return CellError(int(np.argmax(self.codes == self.spellings.index(cell))), cause, remedy)


def spelling(value: Any) -> str:
    """A value as text, without the differences that nobody can see."""
    if not isinstance(value, str) and pd.isna(value) is True:
        return ""
    if isinstance(value, datetime):
        return date_text(value)
    return unicodedata.normalize("NFC", str(value)).strip()


def evenly_spaced(text: str) -> str:
    """With one plain space for each run of any kind, and full-width letters as plain ones."""
    text = " ".join(text.split())
    return text if text.isascii() else text.translate(_FULL_WIDTH)


def lookalikes(spellings: Collection[str]) -> tuple[str, str] | None:
    """Two values that may be meant as one, such as `yes` and `Yes.`, or `1` and `1.0`."""
    seen: dict[str, str] = {}
    for cell in spellings:
        key = unicodedata.normalize("NFKC", cell).casefold().removesuffix(".0").removesuffix(".")
        if seen.setdefault(key, cell) != cell:
            return seen[key], cell
    return None
