"""The time allowed for one run, and for a whole series of them."""

import math

import pebblpy
from pebblpy import InputError
from pebblpy.units import parse_duration


def checked_cutoff(cutoff: float | str) -> float:
    if not 0 < (seconds := parse_duration(cutoff)) < math.inf:
        raise InputError(f"the cut-off must be above 0 and finite, not {cutoff}")
    return seconds


class Deadline:
    """A time limit that starts now. A signal ends it early."""

    def __init__(self, time_limit: float | str | None) -> None:
        seconds = math.inf if time_limit is None else parse_duration(time_limit)
        self._end = pebblpy.clock() + seconds

    @property
    def status(self) -> str:
        """Of work that ends now."""
        if pebblpy.signalled():
            return "interrupted"
        return "time_limit" if pebblpy.clock() >= self._end else "finished"

    @property
    def has_passed(self) -> bool:
        return self.status != "finished"

    def within(self, cutoff: float) -> float:
        """As much of a run's cut-off as there is time for."""
        return max(min(cutoff, self._end - pebblpy.clock()), 0.0)
