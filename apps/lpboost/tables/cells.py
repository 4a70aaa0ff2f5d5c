"""A column as it was written. Each distinct spelling is looked at once, however long the file."""

import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike, NDArray

from ..columns import date_text


class CellError(ValueError):
    """A fault in one row of a column. The table adds the file and the line."""

    def __init__(self, row: int, cause: str) -> None:
        super().__init__(cause)
        self.row = row


@dataclass(frozen=True)
class Cells:
    spellings: list[str]
    """Distinct, in the order of their first rows."""
    codes: NDArray[np.intp]
    """For each row, its place in `spellings`."""

    @classmethod
    def of(cls, values: pd.Series) -> "Cells":
        codes, distinct = pd.factorize(values, use_na_sentinel=False)
        merged, spellings = pd.factorize(np.array(list(map(spelling, distinct)), dtype=object))
        return cls(list(spellings), merged[codes])

    def counts(self) -> dict[str, int]:
        return dict(zip(self.spellings, np.bincount(self.codes).tolist(), strict=True))

    def without(self, gaps: Collection[str]) -> list[str]:
        return [cell for cell in self.spellings if cell not in gaps]

    def map(self, convert: Callable[[str], Any], dtype: DTypeLike) -> NDArray[Any]:
        """One converted value for each row."""
        return np.array(list(map(convert, self.spellings)), dtype=dtype)[self.codes]

    def error(self, cell: str, cause: str) -> CellError:
        """An error at the first row that holds this cell."""
        return CellError(int(np.argmax(self.codes == self.spellings.index(cell))), cause)


def spelling(value: Any) -> str:
    """A value as text, without the differences that nobody can see."""
    if not isinstance(value, str) and pd.isna(value):
        return ""
    if isinstance(value, datetime):
        return date_text(value)
    return unicodedata.normalize("NFC", str(value)).strip()


def lookalikes(spellings: Collection[str]) -> tuple[str, str] | None:
    """Two values that may be meant as one, such as `yes` and `Yes.`, or `1` and `1.0`."""
    seen: dict[str, str] = {}
    for cell in spellings:
        key = unicodedata.normalize("NFKC", cell).casefold().removesuffix(".0").removesuffix(".")
        if seen.setdefault(key, cell) != cell:
            return seen[key], cell
    return None
