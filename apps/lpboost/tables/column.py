"""One column of a table: which kind it is, and its values as that kind."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..columns import Kind, as_doubles
from .cells import Cells, lookalikes, spelling
from .notation import (
    GAPS,
    GAPS_AMONG_NUMBERS,
    UNIT_SIGNS,
    Notation,
    decimal_mark,
    is_number,
    mostly_numbers,
    number,
    resembles_number,
)

Warn = Callable[[str], None]

BOOLEANS = {"true": True, "false": False}
BITS = {"1": True, "0": False, "1.0": True, "0.0": False}
FEW_LEVELS = 12


@dataclass
class Column:
    parsed: pd.Series
    """As pandas read it: numbers if it could read every cell as one."""
    notation: Notation
    reread: Callable[[], pd.Series] | None = None
    """Gets the text of cells that pandas has converted."""
    declared: Kind | None = None
    """By the file's format or by the user."""
    is_literal: bool = False
    """Whether the format marks missing values itself, so that `NA` is a value like any other."""

    @cached_property
    def cells(self) -> Cells:
        return Cells.of(self.reread() if self.reread else self.parsed)

    def take(self, rows: NDArray[np.intp]) -> "Column":
        """These rows, with a missing value for each -1."""

        def taken(values: pd.Series) -> pd.Series:
            return values.reset_index(drop=True).reindex(rows).reset_index(drop=True)

        reread = self.reread
        return replace(self, parsed=taken(self.parsed), reread=reread and (lambda: taken(reread())))

    def inferred(self, warn: Warn) -> Any:
        """The values, as the kind that they seem to be."""
        if self.declared == "category":
            return self.categories(warn)
        if self.declared == "number" or self._clean_numbers is not None:
            return self.numbers()
        present = self.cells.without(GAPS | self.notation.missing)
        if present and all(cell.lower() in BOOLEANS for cell in present):
            return self._booleans()
        if not present or self._is_numeric(warn):
            return self._read_numbers("if the column holds categories, name it with --text")
        return self.categories(warn)

    def numbers(self) -> NDArray[np.float64]:
        clean = self._clean_numbers
        return self._read_numbers("this column must hold numbers") if clean is None else clean

    def categories(self, warn: Warn, known: Collection[str] = ()) -> Any:
        """`known` are categories as a model spells them, which may have come from a DataFrame."""
        missing = self.notation.missing | ({""} if self.is_literal else GAPS)
        meanings = {cell: cell for cell in self.cells.without(missing)}
        if known and set(known) <= {"True", "False"}:
            truths = {cell: (BOOLEANS | BITS).get(cell.lower()) for cell in meanings}
            meanings |= {cell: str(truth) for cell, truth in truths.items() if truth is not None}
            if unclear := [cell for cell, truth in truths.items() if truth is None]:
                warn(f"{unclear[0]!r} is neither true nor false")
        meanings |= {f"{level}.0": level for level in known if f"{level}.0" in meanings}
        meanings |= {spelling(level): level for level in known}
        levels = sorted(set(meanings.values()))
        if pair := lookalikes(levels):
            warn(f"{pair[0]!r} and {pair[1]!r} are taken as different values")
        codes = pd.Index(levels, dtype=object).get_indexer(
            pd.Index(list(map(meanings.get, self.cells.spellings)), dtype=object)
        )
        return pd.Categorical.from_codes(codes[self.cells.codes], pd.Index(levels, dtype=str))

    @cached_property
    def _clean_numbers(self) -> NDArray[np.float64] | None:
        """What pandas read, unless a cell needs a closer look."""
        if self.parsed.dtype.kind not in "iuf":
            return None
        values = as_doubles(self.parsed)
        return None if np.isinf(values).any() else self.notation.with_gaps(values)

    def _is_numeric(self, warn: Warn) -> bool:
        """Whether the column is meant as numbers, so that any other cell in it is a fault."""
        present = self.cells.without(GAPS_AMONG_NUMBERS | self.notation.missing)
        others = [cell for cell in present if not is_number(cell)]
        if not others:
            return bool(present)
        words = [cell for cell in others if not resembles_number(cell)]
        if not mostly_numbers(present) and 2 * len(words) >= len(present):
            return False
        counts = self.cells.counts()
        are_levels = len(present) <= FEW_LEVELS and all(counts[cell] > 1 for cell in others)
        are_codes = len(words) > max(FEW_LEVELS, len(present) / 10)
        if are_levels or are_codes:  # such as 2, 4 and `more`; or ticket numbers
            warn(
                f"read as categories, because {others[0]!r} is not a number; "
                "if it marks a gap, name it with --missing"
            )
        return not (are_levels or are_codes)

    def _read_numbers(self, or_else: str) -> NDArray[np.float64]:
        present = self.cells.without(GAPS_AMONG_NUMBERS | self.notation.missing)
        mark = self.notation.decimal or decimal_mark([present])
        values = {}
        for cell in present:
            if not mark and self.notation.is_ambiguous(cell):
                raise self.cells.error(
                    cell,
                    f"{cell!r} could be {number(cell, '.'):g} or {number(cell, ','):g}; "
                    "give the decimal mark with --decimal . or --decimal ,",
                )
            value = number(cell, mark or ".")
            if value is None or not math.isfinite(value):
                raise self.cells.error(cell, f"{_why_not_a_number(cell, mark)}; {or_else}")
            if _unit(cell) != _unit(present[0]):
                raise self.cells.error(cell, f"{cell!r} and {present[0]!r} differ in their units")
            values[cell] = value
        return self.notation.with_gaps(self.cells.map(values.get, np.float64))

    def _booleans(self) -> Any:
        values = pd.array(self.cells.map(lambda c: BOOLEANS.get(c.lower()), object), "boolean")
        return values if values.isna().any() else values.to_numpy(bool)


def _unit(cell: str) -> set[str]:
    return set(cell).intersection(UNIT_SIGNS)


def _why_not_a_number(cell: str, mark: str | None) -> str:
    if is_number(cell) and number(cell, mark or ".") is None:
        return f"{cell!r} does not have the decimal mark {mark!r}; give the mark with --decimal"
    return f"{cell!r} is not a finite number; if it marks a gap, name it with --missing"
