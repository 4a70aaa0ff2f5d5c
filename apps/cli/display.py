"""Progress on standard error: one live line on a terminal, timed lines in a log."""

import logging
import sys
import time
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import pebblpy

if TYPE_CHECKING:
    from rich.status import Status

FIRST_LOG_LINE = 1.0
LONGEST_LOG_SILENCE = 60.0
"""Between these, a log gets a line each time the run has grown by half."""
_UNITS = (
    ("s", 1, 99.5),
    ("min", 60, 99.5),
    ("h", 3600, 48),
    ("days", 86400, 730),
    ("years", 365.25 * 86400, 1000),
)


class Display(logging.Handler):
    """Also a handler, so that the library's messages do not tear the live line."""

    def __init__(self, enabled: bool) -> None:
        super().__init__()
        self.enabled = enabled
        self._live: Status | None = None
        self._started = pebblpy.clock()
        self._line_due = FIRST_LOG_LINE

    def update(self, text: str) -> None:
        """Say where the work stands. Call it as often as is convenient."""
        if not self.enabled:
            return
        seconds = pebblpy.clock() - self._started
        if sys.stderr.isatty():
            self._update_live(text)
        elif seconds >= self._line_due:
            self._line_due = seconds + min(max(seconds / 2, FIRST_LOG_LINE), LONGEST_LOG_SILENCE)
            print(time.strftime("%H:%M:%S"), text, file=sys.stderr, flush=True)

    def search_progress(self, moment: pebblpy.Progress) -> None:
        self.update(
            f"{moment.seconds:.1f} s  best {number(moment.value, 6)}  "
            f"bound {number(moment.bound, 6)}  "
            f"gap {percentage(moment.gap)}  {moment.nodes:,} nodes, {moment.open_nodes:,} open"
            + (f"  {_outlook(moment.forecast)}" if moment.forecast else "")
        )

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None

    def _update_live(self, text: str) -> None:
        from rich.console import Console
        from rich.text import Text

        if self._live:
            self._live.update(Text(text))
        else:
            self._live = Console(stderr=True).status(Text(text), refresh_per_second=5)
            self._live.start()
            sys.addaudithook(self._make_way_for_debugger)

    def _make_way_for_debugger(self, event: str, _: object) -> None:
        """The live line would erase the prompt."""
        if event == "pdb.Pdb":
            self.enabled = False
            self.close()


def aligned(rows: Iterable[Sequence[str]]) -> str:
    """A line for each row, in columns that are two spaces apart."""
    rows = list(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def number(value: float | None, digits: int = 12) -> str:
    if value is None:
        return "none"
    whole = isinstance(value, int) or (float(value).is_integer() and abs(value) <= 2**53)
    return str(int(value)) if whole else f"{float(value):.{digits}g}"


def duration(seconds: float) -> str:
    """To two digits, in the unit that reads best."""
    for unit, size, most in _UNITS:
        if seconds < most * size:
            return f"{float(f'{seconds / size:.2g}'):,g} {unit}"
    return "over 1,000 years"


def _outlook(forecast: pebblpy.Forecast) -> str:
    done, left = f"{int(100 * forecast.share_done)}% done", duration(forecast.seconds_left)
    low, high = duration(round(forecast.low, 1)), duration(forecast.high)
    return f"{done}, {left} left" + (f" ({low} to {high})" if low != high else "")


def percentage(share: float) -> str:
    return "unknown" if share == float("inf") else f"{100 * float(share):.3g}%"
