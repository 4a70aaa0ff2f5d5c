"""A table that has been read, and the ways to take typed columns out of it."""

import logging
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property, partial
from typing import Any

import pandas as pd

from pebblpy import InputError

from ..columns import Floats, Kind
from .cells import CellError, evenly_spaced, spelling
from .column import Column
from .dates import DateStyle
from .labels import class_labels
from .origin import Origin, Style
from .reading import Reading

log = logging.getLogger("pebblpy")


@dataclass(frozen=True)
class Table:
    """A column is typed only when it is asked for, so a fault in an unused one does no harm."""

    source: str
    columns: dict[str, Column]
    lines: Sequence[int]
    """Where each row starts in the file."""
    line_word: str = "line"
    empty_lines: Sequence[int] = ()
    """Where the rows with no values are. They are left out, except by `with_empty_rows`."""
    weights: Floats | None = None
    """How much each row counts, if the file gives its rows unequal weights."""
    reading: Reading = field(default_factory=Reading)
    """The options that it was read with."""

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return list(self.columns)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """Every column, typed: floats, booleans, dates, durations or categories."""
        return self._traced_frame({name: self._inferred(name) for name in self.columns})

    @property
    def undated_frame(self) -> pd.DataFrame:
        """Every column as floats, booleans or categories, for a command that has no other kind."""
        values = {}
        for name, column in self.columns.items():
            with self.placing_errors(name):
                values[name] = column.inferred_without_order(partial(self.warn, name))
        return self._frame(values)

    def with_reading(self, reading: Reading) -> "Table":
        """The table under the options that say what its cells mean."""
        columns = dict(self.columns)
        if reading.date_order:
            style = DateStyle(reading.date_order, is_binding=True)
            columns = {name: column.with_notation(dates=style) for name, column in columns.items()}
        for name in self.find(reading.text).values():
            columns[name] = replace(columns[name], declared="category")
        return replace(self, columns=columns, reading=reading)

    def with_empty_rows(self) -> "Table":
        """The table as a model is applied to it: a row with no values needs a prediction too."""
        if not self.empty_lines:
            return self
        lines = sorted([*self.lines, *self.empty_lines])
        rows = pd.Index(self.lines).get_indexer(pd.Index(lines))
        columns = {name: column.take(rows) for name, column in self.columns.items()}
        return replace(self, columns=columns, lines=lines, empty_lines=(), weights=None)

    def split(self, target: str | None = None) -> tuple[pd.DataFrame, pd.Series]:
        """The features, and the labels of `target` (by default the last column) as written."""
        if self.weights is not None:
            log.warning(
                "%s: `split` leaves out the weights; `weighted_split` has them", self.source
            )
        return self.weighted_split(target)[:2]

    def weighted_split(
        self, target: str | None = None
    ) -> tuple[pd.DataFrame, pd.Series, Floats | None]:
        """As `split`, and the rows' weights if the file gives any."""
        if len(self.columns) < 2:
            raise InputError(
                f"{self.source}: found one column only; if there are more, "
                "say what divides them with --separator"
            )
        target = self.names[-1] if target is None else self.find([target])[target]
        features = {name: self._inferred(name) for name in self.columns if name != target}
        with self.placing_errors(target):
            warn = partial(self.warn, target)
            labels = class_labels(self.columns[target], warn, self.reading.merge_labels)
        return (
            self._traced_frame(features),
            pd.Series(labels, name=target, dtype=object),
            self.weights,
        )

    def check_unweighted(self) -> None:
        """For a command that cannot give one row more weight than another."""
        if self.weights is not None:
            raise InputError(f"{self.source}: its rows have weights, which only `fit` can use")

    def select(
        self, kinds: Mapping[str, Kind], levels: Mapping[str, Collection[str]] | None = None
    ) -> pd.DataFrame:
        """These columns as numbers or categories, whatever their values in this file suggest."""
        values: dict[str, Any] = {}
        for wanted, name in self.find(kinds).items():
            column, known = self.columns[name], (levels or {}).get(wanted, ())
            with self.placing_errors(name):
                if kinds[wanted] == "number":
                    values[wanted] = column.numbers()
                else:
                    values[wanted] = column.categories(partial(self.warn, name), known)
        return self._frame(values)

    def find(self, wanted: Collection[str]) -> dict[str, str]:
        """The table's own name for each of these, which may be in another letter case."""
        found = {name: self._own_name(name, wanted) for name in wanted}
        if absent := [name for name, own in found.items() if not own]:
            close = get_close_matches(absent[0], self.columns.keys() - set(wanted), n=1)
            hint = f" (there is one named {close[0]!r})" if close else ""
            if len(self.columns) == 1 < len(wanted):
                hint = "; it has one column only, unless --separator says what divides them"
            listed = ", ".join(map(repr, absent))
            raise InputError(f"{self.source}: no column is named {listed}{hint}")
        return found

    def place(self, row: int, name: str | None = None) -> str:
        """Where a row or a cell is, for a message."""
        line = f"{self.source}, {self.line_word} {self.lines[row]}"
        return line if name is None else f"{line}, column {name!r}"

    def warn(self, name: str, message: str) -> None:
        log.warning("%s, column %r: %s", self.source, name, message)

    def _own_name(self, name: str, taken: Collection[str]) -> str:
        if spelling(name) in self.columns:
            return spelling(name)
        key = name_key(name)
        alike = [own for own in self.columns if name_key(own) == key and own not in taken]
        if len(alike) != 1:
            return ""
        self.warn(alike[0], f"taken to be {name!r}")
        return alike[0]

    def _inferred(self, name: str) -> Any:
        with self.placing_errors(name):
            return self.columns[name].inferred(partial(self.warn, name))

    def _frame(self, values: dict[str, Any]) -> pd.DataFrame:
        return pd.DataFrame(values, index=pd.RangeIndex(len(self)))

    def _traced_frame(self, values: dict[str, Any]) -> pd.DataFrame:
        """With a note of how it was read, from which a model learns to read other files."""
        frame = self._frame(values)
        styles = {name: Style.of(self.columns[name], each) for name, each in values.items()}
        separator = next((column.notation.separator for column in self.columns.values()), None)
        Origin(self.reading.lasting(), separator).attach(frame, styles)
        return frame

    @contextmanager
    def placing_errors(self, name: str) -> Iterator[None]:
        """Put the file, the line and this column before the message of a `CellError`."""
        try:
            yield
        except CellError as error:
            raise InputError(f"{self.place(error.row, name)}: {error}") from None


def name_key(name: str) -> str:
    """The same for names that differ only in letter case or spacing."""
    return evenly_spaced(spelling(name)).casefold()
