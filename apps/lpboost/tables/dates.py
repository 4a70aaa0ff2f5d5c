"""Dates as people write them. Patterns say what is meant as a date, and pandas reads it.

Left to itself, pandas takes `10-19` for a date, and guesses the order of day and month in each
cell apart.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from ..columns import Floats, Integers

DateOrder = Literal["dmy", "mdy", "ymd"]

LAST_MIDDLE_YEAR = 2044
"""Two-digit years go in the last century that has their middle no later than this."""

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_YEAR = r"(?:1[89]|2[01])\d\d"
_BETWEEN = r"[-/., ]{0,2}"
_DAY = re.compile(
    rf"""\d{{4}}([-/.])\d\d?\1\d\d? | \d\d?([-/.])[ ]?\d\d?\2[ ]?\d{{4}}\.?
    | {_YEAR}\.?[ ]\d\d?\.?[ ]\d\d?\.? | \d\d?[ ]\d\d?[ ]{_YEAR}
    | \d\d?([-/.])\d\d?\3\d\d | {_YEAR}\d{{4}}
    | (?:\d\d?{_BETWEEN}{_MONTH}{_BETWEEN} | {_MONTH}{_BETWEEN}\d\d?[-/., ]+)(?:\d\d){{1,2}}
    | {_YEAR}{_BETWEEN}{_MONTH}(?:{_BETWEEN}\d\d?)? | {_MONTH}{_BETWEEN}{_YEAR} | {_MONTH}-\d\d
    | {_YEAR}[-/m]\d\d | \d\d?[-/]{_YEAR}
    | {_YEAR}[- ]?(?:q[1-4]|w\d\d) | q[1-4][-/ ]?{_YEAR}""",
    re.VERBOSE,
)
_TIME = re.compile(
    r"(?:(?<=\d)[t:]|,? +(?:at )?)(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:[.,]\d{1,6})?)?)\d*"
    r" ?(?P<half>[ap])?(?(half)\.?m\.?) ?(?P<zone>z|utc|[a-z]{2,3}t|[a-z]+/[a-z_/]+)?"
    r" ?(?P<offset>[+-]\d\d(?::?\d\d)?)?(?= |$)"
)
_ORNAMENT = re.compile(
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +|(?<=\d)(?:st|nd|rd|th)\b(?: of)?"
    r"|(?<=-\d\d)/\d{4}-\d\d-\d\d$"  # the end of a period
    r"|(?<=\d{4}) \([a-z ]+ time\)$|(?<=:\d\d)\[[a-z_/]+\]$"  # the name of an offset
    r"|(?<=^\d{8})\.0$"  # a missing value turns a column of whole numbers into floats
)
_RESPELLINGS = [
    (re.compile(r"^(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]"), r"\1-\2-\3"),
    (re.compile(r"^(\d{4}):(\d\d):(\d\d)(?= )"), r"\1-\2-\3"),  # Exif
    (re.compile(r"^(\d{8})t(\d\d)(\d\d)(\d\d)"), r"\1 \2:\3:\4"),  # ISO 8601's basic form
    (re.compile(r"(?<=\d\d)[- ](\d\d?)\.(\d\d)\.(\d\d)(?!\d)"), r" \1:\2:\3"),  # Oracle and Db2
]
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?(Z|[+-]\d\d:?\d\d)?)?")
_OFFSETS = {
    **dict.fromkeys(["z", "utc", "gmt"], "Z"),
    "bst": "+01",
    "cet": "+01",
    "cest": "+02",
    "edt": "-04",
    "est": "-05",
    "cdt": "-05",
    "cst": "-06",
    "mdt": "-06",
    "mst": "-07",
    "pdt": "-07",
    "pst": "-08",
}
"""pandas reads no names of time zones."""
_FIRST_MONTHS = {"q1": "jan", "q2": "apr", "q3": "jul", "q4": "oct"}

_PLAIN_FORMATS = (
    *("%Y %m %d", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %d %y", "%G w %V %u"),
    *("%Y %m", "%m %Y", "%b %Y", "%Y %b", "%b %y", "%Y%m%d"),
)
_FORMATS: dict[DateOrder, tuple[str, ...]] = {
    "dmy": ("%d %m %Y", "%d %m %y"),
    "mdy": ("%m %d %Y", "%m %d %y"),
    "ymd": ("%y %m %d",),
}


@dataclass(frozen=True)
class DateStyle:
    """What is known of a column's dates beyond what its cells show."""

    order: DateOrder | None = None
    is_binding: bool = False
    """Whether the order holds even for a column that only another order fits."""
    middle_year: int | None = None
    """Two-digit years are taken to be within 50 of it."""


class Dates(NamedTuple):
    values: pd.DatetimeIndex
    """One for each cell, and NaT for what is no date. In UTC if any cell has an offset."""
    order: DateOrder | None = None
    """Of day, month and year, if it mattered."""


class DoubtfulDateError(ValueError):
    """A cell that could be either of two dates."""

    def __init__(self, cell: str, readings: dict[DateOrder, pd.Timestamp]) -> None:
        days = " or ".join(f"{day.day} {day:%B %Y}" for day in readings.values())
        super().__init__(f"{cell!r} could be {days}")
        self.cell, self.orders = cell, list(readings)


def are_dates(cells: Sequence[str]) -> bool:
    """Whether most of these distinct cells are dates, so that any other is a fault."""
    days = [day for cell in cells if (day := _split(cell)[0])]
    if 2 * len(days) <= len(cells) or _are_versions(cells) or _are_seasons(cells):
        return False
    formats = (*_PLAIN_FORMATS, *(each for formats in _FORMATS.values() for each in formats))
    impossible = len(days) - len(_parse(days, formats).dropna())
    # Codes such as 20-45-77 have the shape of dates, but many are in no calendar.
    return impossible < len(days) and impossible <= max(1, len(days) / 10)


def are_compact_dates(numbers: Floats) -> bool:
    """Whether all that are not missing are dates such as 20200131, as other numbers never are."""
    known = numbers[~np.isnan(numbers)]
    if not (len(known) and 1900e4 < known.min() < known.max() < 2200e4) or (known % 1).any():
        return False
    return not _parse([f"{day:.0f}" for day in np.unique(known)], ["%Y%m%d"]).hasnans


def read_dates(cells: Sequence[str], style: DateStyle) -> Dates:
    """Read distinct cells, all in one order of day and month."""
    if all(re.fullmatch(_YEAR, cell) for cell in cells):
        return Dates(_from_iso(cells, has_offsets=False))
    if all(matches := list(map(_ISO.fullmatch, cells))):
        return Dates(_from_iso(cells, any(match and match[1] for match in matches)))
    days, times, offsets = zip(*map(_split, cells), strict=True)
    if len(set(offsets)) == 1 and offsets[0][:1].islower():
        offsets = ("",) * len(cells)  # one zone of another name is as good as none
    examples = dict(zip(reversed(days), reversed(cells), strict=True))
    distinct = list(dict.fromkeys(days))
    order = _order(distinct, style, examples)
    parsed = _parse(distinct, (*_PLAIN_FORMATS, *_FORMATS[order or "dmy"]))
    iso = dict(zip(distinct, _iso_days(distinct, parsed, style.middle_year), strict=True))
    stamps = [
        iso[day] and f"{iso[day]} {time}{offset}"
        for day, time, offset in zip(days, times, offsets, strict=True)
    ]
    return Dates(_from_iso(stamps, any(offsets)), order)


def middle_year(years: "Sequence[int] | pd.Index[int]") -> int:
    """A year that has all of these within 50 of it, or else most of them."""
    first, last = int(np.min(years)), int(np.max(years))
    return (first + last + 1) // 2 if last - first < 100 else int(np.median(years))


def _are_versions(cells: Sequence[str]) -> bool:
    """Such as 3.8.10. The first numbers of dates such as 29.6.21 vary more."""
    unpadded = [cell for cell in cells if re.fullmatch(r"(\d\.\d\d?|\d\d\.\d)\.\d\d", cell)]
    return bool(unpadded) and len({cell.partition(".")[0] for cell in cells}) <= 12


def _are_seasons(cells: Sequence[str]) -> bool:
    """Such as 2010-11 and 2011-12, which are no months."""
    spans = [re.fullmatch(r"(\d{4})[-/](\d\d)", cell) for cell in cells]
    return len(spans) > 1 and all(s and (int(s[1]) + 1) % 100 == int(s[2]) for s in spans)


def _split(cell: str) -> tuple[str, str, str]:
    """The day as fields between spaces, or empty if there is none; the time; and its offset."""
    day, time, offset = _ORNAMENT.sub("", " ".join(cell.lower().split())), "00:00", ""
    for pattern, usual in _RESPELLINGS:
        if pattern.search(day):
            day = pattern.sub(usual, day)
    if found := _TIME.search(day):
        day, hour = day[: found.start()] + day[found.end() :], int(found["hour"])
        if found["half"]:
            hour = hour % 12 + 12 * (found["half"] == "p")
        time = f"{hour:02}{found['rest'].replace(',', '.')}"
        offset = found["offset"] or _OFFSETS.get(found["zone"], found["zone"] or "")
    if not _DAY.fullmatch(day):
        return "", time, offset
    fields = re.findall(r"q\d|\d+|w|[a-z]{3,}", day)
    fields = [_FIRST_MONTHS.get(each, each[:3] if each.isalpha() else each) for each in fields]
    return " ".join(fields) + " 1" * ("w" in fields), time, offset  # a week stands for its Monday


def _parse(days: Sequence[str], formats: Sequence[str]) -> pd.DatetimeIndex:
    """Each day by the first format that fits it."""
    texts, parsed = np.array(days, dtype=object), np.full(len(days), "NaT", "datetime64[us]")
    for each in formats:
        if (unread := np.isnat(parsed)).any():
            parsed[unread] = pd.to_datetime(texts[unread], format=each, errors="coerce")
    return pd.DatetimeIndex(parsed)


def _order(days: list[str], style: DateStyle, cells: dict[str, str]) -> DateOrder | None:
    """The order that fits the most days, if any of them needs one."""
    days = [day for day in days if re.fullmatch(r"\d\d? \d\d? \d+", day)]
    if not days or style.is_binding:
        return style.order
    readings = {order: _parse(days, formats) for order, formats in _FORMATS.items()}
    most = max(len(parsed.dropna()) for parsed in readings.values())
    fitting = {order: parsed for order, parsed in readings.items() if len(parsed.dropna()) == most}
    if style.order in fitting:
        return style.order
    # Nearly every 31/01/20 could be in 2031, but days vary more than years do, unless monthly.
    firsts, _, lasts = map(set, zip(*map(str.split, days), strict=True))
    is_monthly = set(map(int, lasts)) <= {1, 28, 29, 30, 31}
    if len(fitting) > 1 and len(lasts) < len(firsts) and not is_monthly:
        fitting.pop("ymd", None)
    if len(fitting) == 1:
        return next(iter(fitting))
    for at, day in enumerate(days):
        found = {order: parsed[at] for order, parsed in fitting.items() if pd.notna(parsed[at])}
        if len(set(found.values())) > 1:
            raise DoubtfulDateError(cells[day], found)
    return None


def _iso_days(days: list[str], parsed: pd.DatetimeIndex, middle: int | None) -> list[str]:
    """With two-digit years in their century, and empty for NaT."""
    years = parsed.year.to_numpy(copy=True)
    is_short = np.array([not re.search(r"\d{4}", day) for day in days]) & parsed.notna()
    if is_short.any():
        first = (middle or _likeliest_middle(years[is_short].astype(int) % 100)) - 50
        years[is_short] = first + (years[is_short] - first) % 100
    return [
        "" if np.isnan(year) else f"{year:04.0f}-{month:02.0f}-{day:02.0f}"
        for year, month, day in zip(years, parsed.month, parsed.day, strict=True)
    ]


def _likeliest_middle(short_years: Integers) -> int:
    """The years are put as close together as can be: a fixed pivot would part 1968 from 1969."""
    years = np.unique(short_years)
    first = years[np.diff(years, prepend=years[-1] - 100).argmax()]
    middle = middle_year((first + (years - first) % 100).tolist())
    return LAST_MIDDLE_YEAR - (LAST_MIDDLE_YEAR - middle) % 100


def _from_iso(stamps: Sequence[str], has_offsets: bool) -> pd.DatetimeIndex:
    values = pd.to_datetime(list(stamps), format="ISO8601", utc=True, errors="coerce").as_unit("us")
    return values if has_offsets else values.tz_localize(None)
