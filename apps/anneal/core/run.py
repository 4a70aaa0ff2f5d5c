"""One worker's view of a call: its random numbers, its limits and its schedules."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from threading import Event
from typing import Literal

import numpy as np

import pebblpy

from . import xorshift
from .model import Floats

Device = Literal["cpu", "gpu"]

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

    @property
    def timed(self) -> bool:
        return self.deadline < math.inf

    @property
    def seconds_left(self) -> float:
        if self.stopped.is_set() or pebblpy.signalled():
            return 0.0
        return max(self.deadline - pebblpy.clock(), 0.0)

    @property
    def over(self) -> bool:
        return self.seconds_left == 0

    def seed(self) -> int:
        return xorshift.seed(self.rng)

    def stages(self, sweeps: int, work: float) -> Iterator[Floats]:
        """Cut a schedule into kernel calls: for each, how far along its sweeps are, up to 1.

        `work` is about the nanoseconds of one sweep. When the run is over, the schedule skips to
        its last sweep.
        """
        length = max(int(WORK_PER_STAGE / max(work, 1)), 1)
        for first in range(0, sweeps, length):
            if self.over:
                yield np.ones(1)
                return
            yield np.arange(first + 1, min(first + length, sweeps) + 1) / sweeps

    def timed_stages(self, seconds: float, work: float) -> Iterator[Floats]:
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
