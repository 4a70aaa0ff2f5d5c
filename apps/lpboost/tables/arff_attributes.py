"""The words of an ARFF file, and what its attributes declare."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property

import pandas as pd

from .cells import spelling
from .column import Column
from .delimited import quoted

TOKEN = re.compile(r"""[^ \t,%'"{}]+|'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|%.*|[{}'"]""")
"""To Weka a comma is white space, and % begins a comment anywhere outside quotes."""
ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|.)")
ESCAPED = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))

ISO_8601 = "yyyy-MM-dd'T'HH:mm:ss"
DATE_FIELD = re.compile(r"'[^']*'|([a-zA-Z])\1*|%")
DATE_FIELDS = {
    "y": "%Y", "yy": "%y", "M": "%m", "MMM": "%b", "MMMM": "%B", "d": "%d", "D": "%j",
    "E": "%a", "EEEE": "%A", "a": "%p", "H": "%H", "h": "%I", "m": "%M", "s": "%S", "S": "%f",
    "z": "%Z", "Z": "%z", "X": "%z", "%": "%%",
}  # fmt: skip
"""From Java's SimpleDateFormat to strptime."""


def tokens_of(line: str) -> list[str]:
    tokens: list[str] = TOKEN.findall(line)
    if tokens and tokens[-1].startswith("%"):
        tokens.pop()
    if "'" in tokens or '"' in tokens:
        raise ValueError("a quote is never closed")
    return tokens


def unquoted(token: str) -> str:
    return ESCAPE.sub(_unescaped, token[1:-1]) if token[0] in "'\"" else token


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code, 8)) if code[0] in "01234567" else ESCAPED.get(code, code)


@dataclass(frozen=True)
class Attribute:
    name: str
    is_numeric: bool = False
    values: tuple[str, ...] | None = None
    """Of a nominal attribute."""
    date_format: str | None = None
    """As strptime takes it."""

    @classmethod
    def declared_by(cls, tokens: list[str]) -> "Attribute":
        """From the tokens that follow @attribute."""
        words = list(map(unquoted, tokens))
        name, kind = (spelling(words[0]), words[1].lower()) if len(words) > 1 else ("", "")
        if kind in ("numeric", "real", "integer", "string"):
            return cls(name, is_numeric=kind != "string")
        if kind == "date":
            pattern = words[2] if len(words) > 2 else ISO_8601
            return cls(name, date_format=DATE_FIELD.sub(_date_field, pattern))
        if kind == "{" and "}" in tokens:
            return cls(name, values=tuple(map(spelling, words[2 : tokens.index("}")])))
        raise ValueError("an attribute must be numeric, nominal, a string or a date")

    @cached_property
    def omitted(self) -> str:
        """The CSV cell for a value that a sparse row leaves out, which Weka stores as 0."""
        if self.date_format:
            return quoted(datetime.fromtimestamp(0, UTC).strftime(self.date_format))
        if self.values:
            return quoted(self.values[0])
        return "0" if self.is_numeric else ""

    def applied_to(self, column: Column) -> Column:
        if self.is_numeric:
            return replace(column, declared="number")
        if self.date_format:
            return _as_dates(column, self.date_format)
        if self.values is not None:
            for cell in column.cells.without({"", *self.values, *column.notation.missing}):
                raise column.cells.error(cell, f"{cell!r} is not one of the declared values")
        return replace(column, declared="category", is_literal=True)


def _date_field(field: re.Match[str]) -> str:
    text = field[0]
    if text.startswith("'"):
        return text[1:-1].replace("%", "%%") or "'"
    if directive := DATE_FIELDS.get(text) or DATE_FIELDS.get(text[0]):
        return directive
    raise ValueError(f"{text!r} in a date format is not supported")


def _as_dates(column: Column, date_format: str) -> Column:
    cells = column.cells
    written = pd.Series(cells.spellings)
    absent = written.isin({"", *column.notation.missing})
    dates = pd.to_datetime(written.mask(absent), format=date_format, errors="coerce", utc=True)
    for cell in written[dates.isna() & ~absent]:
        raise cells.error(cell, f"{cell!r} is not a date in the declared format")
    parsed = dates.dt.tz_localize(None).take(cells.codes)
    return Column(parsed, column.notation, lambda: written.take(cells.codes))
