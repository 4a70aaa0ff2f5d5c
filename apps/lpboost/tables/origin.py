"""How a DataFrame was read from its file. The note travels with it, in ``frame.attrs``."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import pandas as pd

from .column import Column
from .dates import DateOrder
from .reading import Reading

ATTRIBUTE = "pebblpy"


class Style(NamedTuple):
    """How one column was written, as far as that showed."""

    decimal: str | None = None
    date_order: DateOrder | None = None

    @classmethod
    def of(cls, column: Column, values: Any) -> "Style":
        """`values` are what the column was taken to hold."""
        if values.dtype.kind == "M":
            return cls(date_order=column.dates.order)
        return cls(column.decimal if values.dtype.kind == "f" else None)


@dataclass(frozen=True)
class Origin:
    reading: Reading = field(default_factory=Reading)
    separator: str | None = None
    """The one that the file had, whether or not an option named it."""

    def attach(self, frame: pd.DataFrame, styles: Mapping[str, Style]) -> None:
        # As text, since pandas copies `attrs` at every step, and writes them to Parquet as JSON.
        frame.attrs[ATTRIBUTE] = json.dumps([self.reading.given(), self.separator, styles])

    @classmethod
    def of(cls, frame: pd.DataFrame) -> tuple[Self | None, dict[str, Style]]:
        """What was attached to this frame, or to the one that it was taken from."""
        if ATTRIBUTE not in frame.attrs:
            return None, {}
        options, separator, styles = json.loads(frame.attrs[ATTRIBUTE])
        origin = cls(Reading(**options), separator)
        return origin, {name: Style(*style) for name, style in styles.items()}
