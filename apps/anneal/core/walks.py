"""Methods that have no schedule. They wander, and a read is the best state that they meet."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np

import pebblpy

from .descent import descended
from .model import Spins
from .run import DEFAULT_SWEEPS, Run
from .sampler import Sampler, Search

Walk = Iterator[tuple[int, Spins | None]]
"""After each short stretch: its sweeps, and the best state if that is new, as the first is."""


class WalkingSampler(Sampler):
    @abstractmethod
    def walk(self, model: Any, rng: np.random.Generator) -> Walk:
        """Wander without end from a random start."""

    def search(self, model: Any, run: Run) -> Search:
        for seconds in run.time_shares():
            sweeps_left = math.inf if run.goes_by_time else run.sweeps or DEFAULT_SWEEPS
            ends = pebblpy.clock() + seconds
            for sweeps, record in self.walk(model, run.rng):
                sweeps_left -= sweeps
                if record is not None:
                    best = record[None]
                if sweeps_left <= 0 or run.over or pebblpy.clock() >= ends:
                    break
                yield None if run.reads or record is None else descended(model, best)
            yield descended(model, best)
