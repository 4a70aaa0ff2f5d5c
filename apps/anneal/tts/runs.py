"""Counting how often a sampler reaches a target, and in what time."""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import dimod
import numpy as np

import pebblpy

from .. import methods
from ..batches.bit_sliced import is_three_regular
from ..core.polynomial import Polynomial
from ..core.run import reaches
from ..core.sampler import Sampler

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
    overhead: float = 0.0
    """The part of `seconds` that the calls would take even if they made no search."""

    def plus(self, other: "Tally") -> "Tally":
        return Tally(*map(operator.add, self, other))


Tallies = dict[int | None, Tally]
"""By the sweeps in a run, or under None if the method has no such setting."""


@dataclass
class Trial:
    """One sampler on one model."""

    sampler: dimod.Sampler
    model: Any
    target: float
    """An energy."""
    rng: np.random.Generator
    timer: Callable[[], float]
    keywords: dict[str, Any]
    overhead: float = 0.0

    def measure(self, seconds: float, lengths: Sequence[int]) -> Tallies:
        if not repeatable(self.sampler):
            return {None: self._call(num_reads=SINGLE_CALL_READS, time_limit=seconds)}
        self.overhead = min(self._call(num_reads=1, num_sweeps=1).seconds for _ in range(2))
        if isinstance(self.sampler, Sampler) and self.sampler.name not in SCHEDULED:
            return {None: self._until_solved(seconds)}
        return self._at_lengths(seconds, sorted(set(lengths)))

    def _until_solved(self, seconds: float) -> Tally:
        many = {"num_reads": ENOUGH_SUCCESSES, "num_sweeps": 10**15}
        limits = many if self._reads_end_on_success() else {"target": self.target}
        total = Tally(0, 0, 0.0)
        while total.seconds < seconds and _wants_more(total):
            total = total.plus(self._call(time_limit=seconds - total.seconds, **limits))
        return total._replace(runs=0)

    def _reads_end_on_success(self) -> bool:
        """Quasi-greedy's do on 3R3X, so one call serves for many, whose cost would hide its own."""
        if self.sampler.name != "qg" or not isinstance(self.model, dimod.BinaryPolynomial):
            return False
        satisfied = sum(-abs(bias) if term else bias for term, bias in self.model.items())
        arrays = Polynomial.from_dimod(self.model, list(self.model.variables))
        return self.target <= satisfied and is_three_regular(arrays)

    def _at_lengths(self, seconds: float, lengths: list[int]) -> Tallies:
        """The lengths share the time. Those that it does not suffice for are left out."""
        batch = OUR_BATCH if isinstance(self.sampler, Sampler) else OTHERS_BATCH
        tallies: Tallies = {}
        for place, length in enumerate(lengths):
            tally = self._at_length(length, seconds / (len(lengths) - place), batch)
            tallies[length] = tally
            seconds -= tally.seconds
            sweep_seconds = batch * (tally.seconds - tally.overhead) / max(tally.runs * length, 1)
            if any(sweep_seconds * longer > seconds for longer in lengths[place + 1 : place + 2]):
                break
        return tallies

    def _at_length(self, length: int, seconds: float, batch: int) -> Tally:
        """Calls grow, so that the cost of making one hardly counts."""
        total = self._call(num_sweeps=length, num_reads=batch)
        while _wants_more(total) or 4 * total.overhead > total.seconds:
            affordable = total.runs * (seconds - total.seconds) / max(total.seconds, 1e-9)
            reads = batch * math.floor(min(affordable, 4 * total.runs, MOST_READS) / batch)
            if reads <= 0 or pebblpy.signalled():
                break
            total = total.plus(self._call(num_sweeps=length, num_reads=reads))
        return total

    def _call(self, **limits: Any) -> Tally:
        seed, started = int(self.rng.integers(2**31)), self.timer()
        found = methods.sample(self.sampler, self.model, seed=seed, **limits, **self.keywords)
        energies, counts = found.record.energy, found.record.num_occurrences
        seconds = self.timer() - started
        reached = reaches(energies, self.target)
        return Tally(int(counts.sum()), int(counts[reached].sum()), seconds, self.overhead)


def repeatable(sampler: dimod.Sampler) -> bool:
    """Whether it may be called again and again. One that counts no sweeps may be a paid service."""
    return "num_sweeps" in sampler.parameters


def _wants_more(tally: Tally) -> bool:
    return tally.successes < ENOUGH_SUCCESSES and not pebblpy.signalled()
