"""One worker's view of a call: its random numbers, its limits and its schedules."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from threading import Event
from typing import Any, Literal

import numpy as np

import pebblpy

from .model import Floats

Device = Literal["cpu", "gpu"]

Stages = Iterator[Floats]
"""A schedule, cut into kernel calls: for each, how far along its sweeps are, up to 1."""

DEFAULT_SWEEPS = 1000
TARGET_TOLERANCE, WIDEST_TOLERANCE = 1e-12, 1e-3
"""Relative and absolute. The second keeps large whole numbers apart."""
WORK_PER_STAGE = 4e6
"""Roughly in nanoseconds: a kernel returns this often, so that limits and signals are seen."""
FEWEST_STAGES = 32
"""A timed schedule has at least so many, so that a wrong guess of the speed costs little."""


@dataclass
class Run:
    rng: np.random.Generator
    deadline: float = math.inf
    """By `pebblpy.clock`."""
    reads: int | None = None
    """How many final states are wanted. None means as many as the time allows."""
    sweeps: int | None = None
    """The length of one read. None leaves it to the method, which should suit it to the time."""
    target: float = -math.inf
    device: Device = "cpu"
    stopped: Event = field(default_factory=Event)
    """Set when any worker has reached the target."""
    aftermath: float = 0.0
    """The seconds that it last took to make and report the states of a timed schedule."""

    @property
    def goes_by_time(self) -> bool:
        """Whether the time limit decides the length of a read."""
        return self.deadline < math.inf and not self.sweeps

    @property
    def seconds_left(self) -> float:
        if self.stopped.is_set() or pebblpy.signalled():
            return 0.0
        return max(self.deadline - pebblpy.clock(), 0.0)

    @property
    def over(self) -> bool:
        return self.seconds_left == 0

    def time_shares(self, batch: int = 1) -> Iterator[float]:
        """For each batch of so many reads, an equal share of the time that is then left."""
        for done in count(0, batch):
            yield self.seconds_left / max(math.ceil(((self.reads or 0) - done) / batch), 1)

    def schedules(
        self, batch: int, work: float, lengths: Iterable[float], usual_sweeps: int = DEFAULT_SWEEPS
    ) -> Iterator[Stages]:
        """One for each batch of so many reads. `work` is about the nanoseconds of one sweep.

        A method's own `lengths`, in seconds, are used where only a time limit is given.
        """
        while not self.goes_by_time:
            yield self.stages(self.sweeps or usual_sweeps, work)
        if self.reads:
            lengths = map(self._less_aftermath, self.time_shares(batch))
        for seconds in lengths:
            started = pebblpy.clock()
            yield self._timed_stages(seconds, work)
            self.aftermath = max(pebblpy.clock() - started - seconds, 0)

    def stages(self, sweeps: int, work: float) -> Stages:
        """When the run is over, the schedule skips to its last sweep."""
        length = max(int(WORK_PER_STAGE / max(work, 1)), 1)
        for first in range(0, sweeps, length):
            if self.over:
                yield np.ones(1)
                return
            yield np.arange(first + 1, min(first + length, sweeps) + 1) / sweeps

    def _less_aftermath(self, share: float) -> float:
        """Where that alone overruns the share, not all reads can be had, so none is cut short."""
        return share - self.aftermath if self.aftermath < share else share

    def _timed_stages(self, seconds: float, work: float) -> Stages:
        """Like `stages`, with as many sweeps as take this long."""
        started = before = pebblpy.clock()
        seconds = min(seconds, self.seconds_left)
        stage_seconds = min(WORK_PER_STAGE * 1e-9, seconds / FEWEST_STAGES)
        per_sweep = max(work, 1) * 1e-9
        while not self.over and before + per_sweep < started + seconds:
            length = max(int(stage_seconds / per_sweep), 1)
            shares = (before - started + per_sweep * np.arange(1, length + 1)) / seconds
            yield np.minimum(shares, 1)
            now = pebblpy.clock()
            per_sweep, before = (per_sweep + (now - before) / length) / 2, now
        yield np.ones(1)


def reaches(energies: Any, target: float) -> Any:
    """Whether each is at the target or below, but for rounding."""
    sizes = abs(energies)
    widest = np.maximum(WIDEST_TOLERANCE, 2 * np.spacing(np.asarray(sizes, np.float64)))
    return energies <= target + np.minimum(TARGET_TOLERANCE * sizes, widest)
