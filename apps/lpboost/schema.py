"""What a model knows of the table that it was trained on, by which it reads new rows."""

import warnings
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pebblpy import InputError

from .columns import Kind, Values, as_categories, times_in
from .conditions import Condition
from .kinds import learn_column
from .profiles import Profile
from .tables import Table
from .tables.cells import CellError
from .tables.column import Column
from .tables.notation import MISSING, Notation, decimal_mark
from .tables.origin import Origin, Style

Label = bool | int | float | str

_CONVERT_IT = (
    "; convert it with pandas.to_datetime, whose `dayfirst` or `format` gives the order, "
    "or to the category dtype if that is meant"
)
_CONTENTS = {"date": "dates", "duration": "durations"}


@dataclass(frozen=True)
class Schema:
    profiles: dict[str, Profile] = field(default_factory=dict)
    """Of the columns that are to be read."""
    inputs: tuple[str, ...] = ()
    """All the columns of training, in their order."""
    labels: tuple[Label, ...] = ()
    """The classes as they were given, unless that was as text."""
    origin: Origin | None = None
    """None unless the table came from `read_table`."""

    @classmethod
    def learn(cls, frame: pd.DataFrame, classes: ArrayLike) -> tuple[Self, dict[str, Values]]:
        """The schema of a training table, and its columns."""
        origin, styles = Origin.of(frame)
        reading = origin.reading if origin else None
        inputs, profiles, columns = tuple(map(str, frame.columns)), {}, {}
        for name, series in _columns(frame, inputs):
            with _placing_errors(name, "seems to hold dates or durations", _CONVERT_IT):
                style = styles.get(name, Style())
                profiles[name], columns[name] = learn_column(series, style, reading)
        return cls(profiles, inputs, _own_labels(classes), origin), columns

    @property
    def kinds(self) -> dict[str, Kind]:
        return {name: profile.kind for name, profile in self.profiles.items()}

    def only(self, names: Collection[str]) -> Self:
        return replace(self, profiles={n: p for n, p in self.profiles.items() if n in names})

    def needed_by(self, conditions: Sequence[Condition]) -> Self:
        """What a model with these conditions has to keep."""
        profiles = {
            name: profile.needed_by([each for each in conditions if each.column == name])
            for name, profile in self.only({each.column for each in conditions}).profiles.items()
        }
        return replace(self, profiles=profiles)

    def named(self, table: Any) -> pd.DataFrame:
        """Whatever the estimator takes, with the columns' names from training where it has none."""
        if isinstance(table, pd.DataFrame):
            frame = table
        else:
            from .inputs import as_frame  # which waits for scikit-learn

            frame = as_frame(table)
        names = set(map(str, frame.columns))
        if not self.inputs or (hasattr(table, "columns") and names.issuperset(self.profiles)):
            return frame
        had_names = self.inputs != tuple(f"x{at}" for at in range(len(self.inputs)))
        if had_names and any(isinstance(name, str) for name in getattr(table, "columns", ())):
            return frame
        if frame.shape[1] != len(self.inputs):
            raise InputError(
                f"the table has {frame.shape[1]} columns, and training had {len(self.inputs)}"
            )
        return frame.set_axis(self.inputs, axis=1)

    def read(self, frame: pd.DataFrame) -> dict[str, Values]:
        """Its columns from a DataFrame, each as in training. Any others are ignored."""
        columns = {}
        for name, series in _columns(frame, self.profiles):
            profile, warn = self.profiles[name], partial(_warn, name)
            if profile.has_levels:
                given = as_categories(series)
                if times_in(series) is not None:
                    style = Origin.of(frame)[1].get(name, Style())
                    given = profile.as_spelled(given, style.date_order)
                markers = MISSING if self.origin and profile.has_all_levels else ()
                columns[name] = profile.read_levels(given, Notation(), markers, warn)
                continue
            with _placing_errors(name, f"must hold {_CONTENTS.get(profile.kind, 'numbers')}"):
                column = self._with_decimal(Column(series, Notation()), profile)
                columns[name] = profile.read(column, warn)
        return columns

    def read_table(self, table: Table) -> dict[str, Values]:
        """Its columns from a file, each as in training, whatever the file's own cells suggest."""
        columns = {}
        for wanted, name in table.find(self.profiles).items():
            profile, column = self.profiles[wanted], table.columns[name]
            with table.placing_errors(name):
                if not table.reading.decimal:
                    column = self._with_decimal(column, profile)
                columns[wanted] = profile.read(column, partial(table.warn, name))
        return columns

    def _with_decimal(self, column: Column, profile: Profile) -> Column:
        """With training's decimal mark, if the file is of training's kind and shows no other."""
        usual, notation = profile.decimal, column.notation
        is_converted = column.parsed.dtype.kind in "iuf"
        if usual in (None, notation.decimal) or column.parsed.dtype.kind in "iu":
            return column
        if is_converted and (usual == "." or not notation.separator):
            return column
        origin = self.origin or Origin()
        is_alike = notation.separator in (origin.separator, None) and bool(self.origin)
        is_disputed = notation.decimal and is_alike and origin.reading.decimal
        mark = decimal_mark([column.cells.spellings])
        if not mark and not is_disputed:
            mark = notation.decimal or (usual if is_alike else None)
        text = Column(pd.Series(column.cells.map(str, object), dtype=object), notation)
        return text.with_notation(
            decimal=mark, doubts_points=notation.doubts_points or usual == ","
        )


def _columns(
    frame: pd.DataFrame, wanted: Collection[str]
) -> Iterator[tuple[str, "pd.Series[Any]"]]:
    names = [str(name) for name in frame.columns]
    counts, places = Counter(names), {name: place for place, name in enumerate(names)}
    if absent := [name for name in wanted if not counts[name]]:
        raise InputError(f"no column is named {', '.join(map(repr, absent))}")
    if repeated := [name for name in wanted if counts[name] > 1]:
        raise InputError(f"several columns are named {repeated[0]!r}")
    is_all = list(wanted) == names
    chosen = frame if is_all else frame.iloc[:, [places[name] for name in wanted]]
    return ((str(name), series) for name, series in chosen.items())


def _own_labels(classes: ArrayLike) -> tuple[Label, ...]:
    """Those that JSON can hold."""
    array = np.asarray(classes)
    labels = [each.item() if isinstance(each, np.generic) else each for each in array]
    are_plain = array.dtype.kind not in "mM" and all(isinstance(each, Label) for each in labels)
    return tuple(labels) if are_plain and not all(isinstance(x, str) for x in labels) else ()


def _warn(name: str, message: str) -> None:
    warnings.warn(f"column {name!r}: {message}", stacklevel=2)


@contextmanager
def _placing_errors(name: str, demand: str, remedy: str = "") -> Iterator[None]:
    try:
        yield
    except CellError as error:
        raise InputError(
            f"column {name!r} {demand}: in row {error.row}, counting from 0, {error.cause}{remedy}"
        ) from None
