"""The keywords that every sampler takes, checked once."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from threading import Event
from typing import Any, TypedDict, get_args

import numpy as np

import pebblpy
from pebblpy import InputError
from pebblpy.checks import as_python, check_choice, check_number, check_whole
from pebblpy.units import parse_duration

from .best import BestStates
from .model import Model
from .run import Device, Run

MOST_VALUES_RETURNED = 4 * 10**9


class Keywords(TypedDict, total=False):
    """See `Limits` for the meanings."""

    time_limit: float | str | None
    num_reads: int | None
    num_sweeps: int | None
    keep: int | None
    target: float | None
    seed: int | None
    workers: int | None
    comm: "pebblpy.Communicator | None"
    device: Device | None
    progress: Callable[[float], None] | None


@dataclass(frozen=True)
class Limits:
    time_limit: float = math.inf
    """Seconds, without compilation. All of it is used, unless the reads or the target end it."""
    num_reads: int | None = None
    """How many states to return. Without it, only the best one is."""
    num_sweeps: int | None = None
    """The length of a read. With a seed and no time limit, the samples repeat exactly."""
    keep: int | None = None
    """Return this many of the best distinct states, and not one for each read."""
    target: float = -math.inf
    """Stop at this energy or below."""
    seed: int | None = None
    workers: int = 1
    """Threads, each with its own reads."""
    comm: "pebblpy.Communicator | None" = None
    """Makes the call collective: each rank is a worker, and all get the result."""
    device: Device = "cpu"
    progress: Callable[[float], None] | None = None
    """Called often with the first worker's lowest energy."""

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> "Limits":
        """From those that are `Keywords` and not None."""
        known = keywords.keys() & Keywords.__annotations__
        given = {name: as_python(keywords[name]) for name in known if keywords[name] is not None}
        if "time_limit" in given:
            given["time_limit"] = parse_duration(given["time_limit"])
        return cls(**given)

    def __post_init__(self) -> None:
        check_whole("num_reads", self.num_reads, 1, 10**7)
        check_whole("num_sweeps", self.num_sweeps, 1, 10**15)
        check_whole("keep", self.keep, 1, 10**7)
        check_whole("seed", self.seed, 0)
        check_whole("workers", self.workers, 1, 1024)
        check_number("target", self.target)
        check_choice("device", self.device, get_args(Device))
        if self.workers > 1 and self.comm and self.comm.size > 1:
            raise InputError("under a launcher each rank is one worker: start more ranks instead")

    def best_states(self, model: Model) -> BestStates:
        kept = self.keep or self.num_reads or 1
        if kept * model.size > MOST_VALUES_RETURNED:
            raise InputError(
                f"{kept:,} samples of {model.size:,} variables are more than the "
                f"{MOST_VALUES_RETURNED:,} values that one call returns"
            )
        return BestStates(model, kept, distinct=self.keep is not None)

    def runs(self, started: float) -> list[Run]:
        """One for each of this rank's workers."""
        rank, ranks = (self.comm.rank, self.comm.size) if self.comm else (0, 1)
        reads = self.num_reads or (1 if self.time_limit == math.inf else None)
        streams = np.random.SeedSequence(self.seed, spawn_key=(rank,)).spawn(self.workers)
        stopped = Event()
        return [
            Run(
                np.random.default_rng(stream),
                started + self.time_limit,
                reads and math.ceil(reads / (self.workers * ranks)),
                self.num_sweeps,
                self.target,
                self.device,
                stopped,
            )
            for stream in streams
        ]
