"""Counting how often a sampler reaches a target, and in what time."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import dimod
import numpy as np

import pebblpy

from . import methods
from .sampler import TARGET_TOLERANCE, Sampler

SCHEDULED = ("sa", "sb", "gumbel", "gd")
"""Our methods that need the length of a run in advance. The others run until they succeed."""
OUR_BATCH = 128
"""Our samplers fill their lanes with a multiple of this, and then return every lane."""
OTHERS_BATCH = 16
SINGLE_CALL_READS = 100
MOST_READS = 2**14
ENOUGH_SUCCESSES = 30
"""They fix a time to about 18%, which is less than instances differ by."""


class Tally(NamedTuple):
    runs: int
    """0 for a method that runs until it succeeds."""
    successes: int
    seconds: float


Tallies = dict[int | None, Tally]
"""By the sweeps in a run, or under None if the method has no such setting."""


@dataclass(frozen=True)
class Trial:
    """One sampler on one model."""

    sampler: dimod.Sampler
    model: Any
    target: float
    """An energy."""
    rng: np.random.Generator
    timer: Callable[[], float] = pebblpy.clock
    keywords: dict[str, Any] = field(default_factory=dict)

    def measure(self, seconds: float, lengths: Sequence[int]) -> Tallies:
        if not repeatable(self.sampler):
            return {None: self._call(num_reads=SINGLE_CALL_READS)}
        self._call(num_reads=1, num_sweeps=1)  # untimed, as it may import and load kernels
        if isinstance(self.sampler, Sampler) and self.sampler.name not in SCHEDULED:
            return {None: self._until_solved(seconds)}
        return self._at_lengths(seconds, sorted(set(lengths)))

    def _until_solved(self, seconds: float) -> Tally:
        successes, spent = 0, 0.0
        while spent < seconds and successes < ENOUGH_SUCCESSES and not pebblpy.signalled():
            run = self._call(target=self.target, time_limit=seconds - spent)
            successes, spent = successes + (run.successes > 0), spent + run.seconds
        return Tally(0, successes, spent)

    def _at_lengths(self, seconds: float, lengths: list[int]) -> Tallies:
        """The lengths share the time. Those that it does not suffice for are left out."""
        batch = OUR_BATCH if isinstance(self.sampler, Sampler) else OTHERS_BATCH
        tallies: Tallies = {}
        for place, length in enumerate(lengths):
            tally = tallies[length] = self._at_length(
                length, seconds / (len(lengths) - place), batch
            )
            seconds -= tally.seconds
            batch_seconds = batch * tally.seconds / tally.runs
            if place + 1 < len(lengths) and batch_seconds * lengths[place + 1] / length > seconds:
                break
        return tallies

    def _at_length(self, length: int, seconds: float, batch: int) -> Tally:
        """Calls grow, so that the cost of making one hardly counts."""
        total = self._call(num_sweeps=length, num_reads=batch)
        while total.successes < ENOUGH_SUCCESSES and not pebblpy.signalled():
            affordable = total.runs * (seconds - total.seconds) / max(total.seconds, 1e-9)
            reads = batch * math.floor(min(affordable, 4 * total.runs, MOST_READS) / batch)
            if reads <= 0:
                break
            more = self._call(num_sweeps=length, num_reads=reads)
            total = Tally(*(sum(pair) for pair in zip(total, more, strict=True)))  # type: ignore[arg-type]
        return total

    def _call(self, **limits: Any) -> Tally:
        seed, started = int(self.rng.integers(2**31)), self.timer()
        found = methods.sample(
            self.sampler, self.model, seed=seed, **limits, **self.keywords
        ).record
        seconds = self.timer() - started
        reached = found.energy <= self.target + TARGET_TOLERANCE * np.abs(found.energy)
        counts = found.num_occurrences
        return Tally(int(counts.sum()), int(counts[reached].sum()), seconds)


def repeatable(sampler: dimod.Sampler) -> bool:
    """Whether it may be called again and again. One that counts no sweeps may be a paid service."""
    return "num_sweeps" in sampler.parameters
