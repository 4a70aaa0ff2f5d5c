"""Durations and times of day as people write them. pandas reads them."""

import re
from collections.abc import Sequence

import pandas as pd

_AMOUNT = r"\d+(?:\.\d+)?"
_SPELLED = re.compile(
    rf"-?(?:{_AMOUNT} ?(?:days?|hours?|hrs?|h|minutes?|mins?|seconds?|secs?|ms),? ?)+"
    rf"|-?(?:{_AMOUNT}[dhms] ?){{2,4}}"  # alone, `12m` may be metres and `90s` a decade
)
_CLOCK = re.compile(
    r"(?P<days>-?\d+ days?,? \+?|-)?(?P<hours>\d{1,7})(?P<minutes>:[0-5]\d)"
    r"(?P<seconds>:[0-5]\d(?:\.\d+)?)?(?: ?(?P<half>[ap])\.?m\.?)?"
)
_ISO = re.compile(rf"P(?=.*\d)(?:\d+D)?(?:T(?:\d+H)?(?:\d+M)?(?:{_AMOUNT}S)?)?")


def are_durations(cells: Sequence[str]) -> bool:
    """Whether nearly all of these distinct cells are durations, so that any other is a fault.

    Answers such as `2 days`, `1 week` and `longer` are better taken as categories.
    """
    durations = sum(bool(_for_pandas(cell)) for cell in cells)
    return durations > 0 and len(cells) - durations <= len(cells) / 10


def read_durations(cells: Sequence[str]) -> pd.TimedeltaIndex:
    """One for each cell, and NaT for what is no duration. A time of day counts from midnight."""
    texts = [_for_pandas(cell) or "NaT" for cell in cells]
    return pd.to_timedelta(texts, errors="coerce").as_unit("us")


def doubtful_clock(cells: Sequence[str]) -> str | None:
    """A cell such as `59:30` among others such as `1:02:11`, where it may start with minutes."""
    clocks = [clock for clock in map(_CLOCK.fullmatch, cells) if clock]
    short = [clock for clock in clocks if not clock["seconds"]]
    doubtful = (clock[0] for clock in short if int(clock["hours"]) > 23)
    return next(doubtful, None) if len(short) < len(clocks) else None


def _for_pandas(cell: str) -> str:
    """Empty if the cell is no duration."""
    lower = cell.lower()
    if clock := _CLOCK.fullmatch(lower):
        hours = int(clock["hours"])
        if clock["half"]:
            hours = hours % 12 + 12 * (clock["half"] == "p")
        return f"{clock['days'] or ''}{hours:02}{clock['minutes']}{clock['seconds'] or ':00'}"
    if _SPELLED.fullmatch(lower):
        return re.sub(r"(?<=\d)d(?!a)", "D", re.sub(r"(hr|min|sec)s", r"\1", lower))
    return cell if _ISO.fullmatch(cell) else ""
