"""What training saw of one column, and how that lets new cells be read as its own were."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from .columns import Bits, Floats, Kind, Values, as_categories, as_doubles, holds_numbers, ranked
from .conditions import Condition
from .tables.cells import CellError, lookalikes, spelling
from .tables.column import BOOLEANS, Column, Warn
from .tables.dates import DateOrder, DateStyle
from .tables.levels import match_levels, match_named_levels, relabelled, resembling
from .tables.notation import MISSING, Notation

LISTED = 3
"""How many of the values that training never saw are named in a warning."""

MOST_LEVELS = 1000
"""A model lists all the levels of a column that has no more than these."""


@dataclass(frozen=True)
class Profile:
    kind: Kind
    had_missing: bool = False
    missing: tuple[str, ...] = ()
    """The user's codes for a missing value."""
    levels: tuple[str, ...] = ()
    """Its categories, from the lowest if they are ordered."""
    has_all_levels: bool = True
    """False if `levels` are only those that the rules name."""
    unlisted: int = 0
    """How many of its levels are left out, as no rule could mistake them for one that it names."""
    decimal: str | None = None
    date_order: DateOrder | None = None
    middle_year: int | None = None
    """Of its dates, which gives two-digit years their century."""
    time_zone: str | None = None
    """Of its dates, and so of any new ones that name none."""

    @classmethod
    def shown_by(cls, kind: Kind, conditions: Sequence[Condition]) -> Self:
        """As much as the conditions on a column show of it."""
        lists = (each.value for each in conditions if isinstance(each.value, tuple))
        levels = tuple(sorted({level for each in lists for level in each}))
        had_missing = any(each.or_missing is not None for each in conditions)
        return cls(kind, had_missing, levels=levels, has_all_levels=kind != "category")

    def needed_by(self, conditions: Sequence[Condition]) -> Self:
        """Without the bulk of a long list of levels, which may be names or addresses."""
        if self.kind != "category" or len(self.levels) <= MOST_LEVELS:
            return self
        named = {*self.shown_by(self.kind, conditions).levels, *MISSING}
        levels = resembling(named, self.levels)
        return replace(self, levels=levels, unlisted=len(self.levels) - len(levels))

    @property
    def has_levels(self) -> bool:
        return self.kind in ("category", "ordered")

    def read(self, column: Column, warn: Warn) -> Values:
        """The column as this kind. One warning counts whatever training never saw in it."""
        notation = self._notation(column.notation)
        if self.has_levels:
            return self.read_levels(column.cells.as_categories(), notation, column.markers, warn)
        column, news = replace(column, notation=notation), list[str]()
        if self.kind == "number":
            values: Values = _numbers(column)
        elif self.kind == "integer":
            values = ranked(column.integers())
        elif self.kind == "duration":
            values = ranked(column.durations)
        else:
            dates = column.dates.values
            if dates.tz and not self.time_zone:
                news.append("its dates have a time zone, and those of training had none")
            values = ranked(in_utc(dates, self.time_zone))
        self._report(news, np.asarray(pd.isna(values)), warn)
        return values

    def read_levels(
        self, given: "pd.Categorical[Any]", notation: Notation, markers: Collection[str], warn: Warn
    ) -> Values:
        """`markers` are missing values, unless training took them for categories."""
        coded = self._notation(notation).coded_missing(given.categories)
        cells = [cell for cell in given.categories if cell not in coded]
        known = {*self.levels, *map(spelling, self.levels)} if markers else set()
        cells = [cell for cell in cells if cell.strip() not in markers or cell.strip() in known]
        meanings = (match_levels if self.has_all_levels else match_named_levels)(cells, self.levels)
        unseen = [cell for cell in cells if cell not in meanings]
        is_missing = ~np.append(given.categories.isin(cells), False)[given.codes]
        self._report(self._unseen_news(given, unseen), is_missing, warn)
        if self.kind == "ordered":
            return relabelled(given, meanings, self.levels, ordered=True)
        meanings |= {cell: cell for cell in unseen}
        return relabelled(given, meanings, sorted(set(meanings.values())))

    def as_spelled(self, given: "pd.Categorical[Any]", order: DateOrder | None) -> Any:
        """Typed dates or durations, which training had as categories, in its spelling of them."""
        levels = Column(pd.Series(self.levels, dtype=object), Notation(dates=DateStyle(order)))
        with suppress(CellError):
            if levels.time_kind:
                typed = as_categories(pd.Series(levels.inferred(lambda _: None)))
                written = dict(zip(typed, self.levels, strict=True))
                meanings = {cell: written.get(cell, cell) for cell in given.categories}
                return relabelled(given, meanings, sorted(set(meanings.values())))
        return given

    def _notation(self, own: Notation) -> Notation:
        dates = DateStyle(
            own.dates.order or self.date_order, own.dates.is_binding, self.middle_year
        )
        return replace(own, missing=own.missing.union(self.missing), dates=dates)

    def _unseen_news(self, given: "pd.Categorical[Any]", unseen: list[str]) -> list[str]:
        if not self.has_all_levels:
            return _near_misses(unseen, self.levels)
        if self.unlisted:
            return []
        counts = given.value_counts()[unseen].sort_values(ascending=False, kind="stable")
        if not (names := list(counts.index[counts > 0])):
            return []
        listed = ", ".join(map(repr, names[:LISTED]))
        more = f" and {len(names) - LISTED:,} more" * (len(names) > LISTED)
        rows = _rows(counts.sum(), len(given))
        return [f"{rows} a value that training never saw ({listed}{more})"]

    def _report(self, news: list[str], is_missing: Bits, warn: Warn) -> None:
        if not self.had_missing and is_missing.any():
            rows = _rows(is_missing.sum(), len(is_missing))
            news = [*news, f"{rows} a missing value, which training never saw"]
        if news:
            warn("; ".join(news))


def in_utc(dates: pd.DatetimeIndex, zone: str | None = None) -> pd.DatetimeIndex:
    """As UTC shows them, if they have a time zone or else `zone` gives them one."""
    if zone and not dates.tz:
        is_summer = np.zeros(len(dates), bool)  # in the hour that comes twice
        dates = dates.tz_localize(zone, ambiguous=is_summer, nonexistent="shift_forward")
    return dates.tz_convert(None) if dates.tz else dates


def _numbers(column: Column) -> Floats:
    """True and false are 1 and 0."""
    if column.parsed.dtype == object and holds_numbers(column.parsed):
        return column.notation.without_codes(as_doubles(column.parsed))
    if column.parsed.dtype.kind not in "iuf":
        present = column.cells.without(MISSING | column.missing)
        if present and all(cell.lower() in BOOLEANS for cell in present):
            return column.cells.map(lambda cell: BOOLEANS.get(cell.lower()), np.float64)
    return column.numbers()


def _near_misses(cells: list[str], levels: Collection[str]) -> list[str]:
    """Cells that training may have had as levels of their own, but probably did not."""
    if cells and levels and set(levels) <= {"True", "False"}:
        return [f"{cells[0]!r} is neither true nor false"]
    pair = lookalikes([*levels, *cells])
    return [f"{pair[0]!r} and {pair[1]!r} are taken as different values"] if pair else []


def _rows(count: int, total: int) -> str:
    return f"{count:,} of {total:,} rows {'has' if count == 1 else 'have'}"
