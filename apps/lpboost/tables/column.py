"""One column of a table: which kind it is, and its values as that kind."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..columns import (
    EXACT_UP_TO,
    Floats,
    Integers,
    Kind,
    as_categories,
    as_doubles,
    is_ordered,
    times_in,
)
from .cells import Cells, lookalikes
from .codes import is_meant_as_numbers
from .dates import Dates, DoubtfulDateError, are_dates, read_dates
from .durations import are_durations, doubtful_clock, read_durations
from .levels import match_named_levels, merged_spacings, relabelled
from .notation import MISSING, MISSING_AMONG_NUMBERS, Notation, decimal_mark, infinity, is_number
from .numbers import NAME_IT_MISSING, read_numbers

Warn = Callable[[str], None]

BOOLEANS = {"true": True, "false": False}
SAMPLE = 200
"""How many distinct cells show whether a column holds dates or durations."""
OR_NAME_IT_TEXT = "if the column holds categories, name it with --text"

_DIGIT = re.compile(r"\d")
_INTEGER = re.compile(r"[+-]?\d{1,300}")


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

    @cached_property
    def missing(self) -> set[str]:
        """The cells that are the user's own codes for a missing value."""
        return self.notation.coded_missing(self.cells.spellings)

    @property
    def markers(self) -> Collection[str]:
        """What is missing in a column of categories, whatever the user says."""
        return {""} if self.is_literal else MISSING

    @cached_property
    def decimal(self) -> str | None:
        """The mark of its numbers, if the file or the column shows one."""
        if self.notation.decimal or self.parsed.dtype.kind in "iuf":
            return self.notation.decimal
        return decimal_mark([self._present])

    def take(self, rows: Integers) -> "Column":
        """These rows, with a missing value for each -1."""

        def taken(values: pd.Series) -> pd.Series:
            return values.reset_index(drop=True).reindex(rows).reset_index(drop=True)

        reread = self.reread
        return replace(self, parsed=taken(self.parsed), reread=reread and (lambda: taken(reread())))

    def with_notation(self, **changes: Any) -> "Column":
        return replace(self, notation=replace(self.notation, **changes))

    def inferred(self, warn: Warn) -> Any:
        """The values, as the kind that they seem to be."""
        if self.declared in (None, "date") and (times := self.time_kind):
            return self.dates.values if times == "date" else self.durations
        if self.declared is None and is_ordered(self.parsed.array):
            ordered = as_categories(self.parsed)
            return ordered.remove_categories(list(self.notation.coded_missing(ordered.categories)))
        values = self.inferred_without_order(warn)
        return self.integers() if self.loses_digits(values) else values

    def inferred_without_order(self, warn: Warn) -> Any:
        """The values as doubles, booleans or categories, for those who can use nothing else."""
        if self.declared == "category" or isinstance(self.parsed.dtype, pd.CategoricalDtype):
            return self.categories(warn)
        if self.declared == "number" or self._clean_numbers is not None:
            return self.numbers()
        present = self.cells.without(MISSING | self.missing)
        if present and all(cell.lower() in BOOLEANS for cell in present):
            return self._booleans()
        if not present or self._is_numeric(warn):
            return self._read_numbers(OR_NAME_IT_TEXT)
        return self.categories(warn)

    @property
    def time_kind(self) -> Kind | None:
        """Whether it holds dates or durations, by its type or by most of its cells."""
        if (typed := times_in(self.parsed)) is not None:
            return "date" if isinstance(typed, pd.DatetimeIndex) else "duration"
        if self.parsed.dtype.kind not in "OU" or isinstance(self.parsed.dtype, pd.CategoricalDtype):
            return None
        return time_kind_of(self._present)

    def numbers(self) -> Floats:
        clean = self._clean_numbers
        return self._read_numbers("this column must hold numbers") if clean is None else clean

    def integers(self) -> Any:
        """Its numbers as Python's own, of which the whole ones keep every digit."""
        exact = self.cells.map(lambda cell: int(cell) if _INTEGER.fullmatch(cell) else None, object)
        doubles = self.numbers()
        return np.where(np.isnan(doubles) | pd.isna(exact), doubles, exact)

    def loses_digits(self, values: Any) -> bool:
        """Whether these are its numbers as doubles, and whole ones that differ came out equal."""
        if values.dtype != np.float64 or not (np.abs(values) >= EXACT_UP_TO).any():
            return False
        if self.parsed.dtype.kind in "iu":
            return bool(self.parsed[~np.isnan(values)].nunique() > pd.Series(values).nunique())
        if self.parsed.dtype.kind == "f" and not self.reread:
            return False
        exact = {int(cell) for cell in self._present if _INTEGER.fullmatch(cell)}
        return len(exact) > len(set(map(float, exact)))

    @cached_property
    def dates(self) -> Dates:
        if isinstance(typed := times_in(self.parsed), pd.DatetimeIndex):
            return Dates(self._without_coded_dates(typed))
        try:
            found = read_dates(self._present, self.notation.dates)
        except DoubtfulDateError as doubt:
            options = " or ".join(f"--date-order {order}" for order in doubt.orders)
            raise self.cells.error(doubt.cell, str(doubt), f"say which with {options}") from None
        what = f"a date in the order {found.order}" if found.order else "a date"
        return Dates(self._without_coded_dates(self._for_rows(found.values, what)), found.order)

    @property
    def durations(self) -> pd.TimedeltaIndex:
        values = times_in(self.parsed)
        if not isinstance(values, pd.TimedeltaIndex):
            if cell := doubtful_clock(self._present):
                cause = f"{cell!r} could start with hours or with minutes"
                raise self.cells.error(cell, cause, "write hours, minutes and seconds in each cell")
            values = self._for_rows(read_durations(self._present), "a duration or a time of day")
        coded = read_durations(list(self.notation.missing))
        return pd.TimedeltaIndex(values.where(~values.isin(coded)))

    def categories(self, warn: Warn, known: Collection[str] = ()) -> "pd.Categorical[Any]":
        """`known` are some categories as a model spells them."""
        present = self.cells.without({*self.markers, *self.missing})
        meanings = merged_spacings(present)
        meanings |= match_named_levels(self.cells.spellings, known)
        levels = sorted({*meanings.values(), *known})
        if pair := lookalikes(levels):
            warn(f"{pair[0]!r} and {pair[1]!r} are taken as different values")
        return relabelled(self.cells, meanings, levels)

    @cached_property
    def _present(self) -> list[str]:
        """The cells that must be values if the column holds numbers, dates or durations."""
        return self.cells.without(MISSING_AMONG_NUMBERS | self.missing)

    @cached_property
    def _clean_numbers(self) -> Floats | None:
        """What pandas read, unless a cell needs a closer look."""
        if self.parsed.dtype.kind not in "iuf":
            return None
        return self.notation.without_codes(as_doubles(self.parsed))

    def _is_numeric(self, warn: Warn) -> bool:
        """Whether the column is meant as numbers, so that any other cell in it is a fault."""
        if not _DIGIT.search("".join(self._present)) and not all(map(infinity, self._present)):
            return False
        others = [cell for cell in self._present if not (is_number(cell) or infinity(cell))]
        if not others:
            return bool(self._present) and not self._holds_lists()
        counts = self.cells.counts()
        verdict = is_meant_as_numbers({cell: counts[cell] for cell in self._present}, others)
        if verdict is None:
            warn(f"read as categories, because {others[0]!r} is not a number; {NAME_IT_MISSING}")
        return bool(verdict) and not self._holds_lists()

    def _holds_lists(self) -> bool:
        """Whether it has cells such as `1,2` that cannot be numbers, as the file writes those."""
        if not all(re.fullmatch(r"\d+(?:, ?\d+)*", cell) for cell in self._present):
            return False
        if self.notation.separator == "," and self.notation.decimal == ".":
            return decimal_mark([self._present]) == "," or not all(map(is_number, self._present))
        return sum(not is_number(cell) for cell in self._present) > len(self._present) / 10

    def _read_numbers(self, or_else: str) -> Floats:
        mark = self.notation.decimal or decimal_mark([self._present])
        return read_numbers(self.cells, self._present, mark, self.notation, or_else)

    def _booleans(self) -> Any:
        values = pd.array(self.cells.map(lambda c: BOOLEANS.get(c.lower()), object), "boolean")
        return values if values.isna().any() else values.to_numpy(bool)

    def _for_rows(self, values: Any, what: str) -> Any:
        """From a value for each cell that is present, of which NaT is a fault."""
        if values.hasnans:
            cell = self._present[values.isna().argmax()]
            remedy = f"{NAME_IT_MISSING}; {OR_NAME_IT_TEXT}"
            raise self.cells.error(cell, f"{cell!r} is not {what}", remedy)
        return self.cells.spread(self._present, values)

    def _without_coded_dates(self, values: pd.DatetimeIndex) -> pd.DatetimeIndex:
        """A code such as 1900-01-01 marks a missing date however that is spelled."""
        for code in self.notation.missing:
            with suppress(DoubtfulDateError):
                coded = read_dates([code], self.notation.dates).values.tz_localize(None)
                values = pd.DatetimeIndex(values.where(~values.tz_localize(None).isin(coded)))
        return values


def time_kind_of(cells: Sequence[str]) -> Kind | None:
    """Whether these distinct cells are meant as dates or as durations."""
    sample = cells[:: len(cells) // SAMPLE + 1]
    if not _DIGIT.search("".join(sample)):
        return None
    return "date" if are_dates(sample) else "duration" if are_durations(sample) else None
