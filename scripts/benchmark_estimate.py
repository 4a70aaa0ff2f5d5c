"""Compare the live forecast and `estimate` with the true time.

It needs a quiet machine, and takes about an hour.
"""

import argparse
import math
import statistics
import sys
from collections.abc import Callable, Iterator
from itertools import count, islice
from typing import Any, NamedTuple

from reporting import print_table, verdict
from search_families import FAMILIES, Family, Problem

import pebblpy
from pebblpy.apps.hardness import estimate

SHORTEST, RUNS_PER_FAMILY = 5, 4


class Guess(NamedTuple):
    """Of the whole time, as multiples of the true one."""

    middle: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.middle:.2f} ({self.low:.2f} to {self.high:.2f})" if self.high else "none"

    def within(self, factor: float) -> bool:
        return 1 / factor <= self.middle <= factor

    @property
    def covers(self) -> bool:
        return self.low <= 1 <= self.high


NO_GUESS = Guess(0, 0, 0)


class Outcome(NamedTuple):
    seconds: float
    overhead: float
    live: Guess
    halfway: Guess
    probed: Guess


def outcomes_of(family: Family, longest: float, first_seed: int) -> Iterator[Outcome]:
    """Of ever larger instances. Only the true time decides which count."""
    size = float(family.first_size)
    pebblpy.solve(family.problem(size, first_seed), time_limit=1)  # imports and compiles
    for seed in count(first_seed):
        problem = family.problem(size, seed)
        result = pebblpy.solve(problem, progress=lambda _: None, time_limit=longest)
        print(f"{family}, {size:.0f}, seed {seed}: {result.seconds:.1f} s", file=sys.stderr)
        if result.status == "optimal" and result.seconds >= SHORTEST:
            outcome = measure(family.problem(size, seed), result)
            print("   ", *outcome[2:], f"{outcome.overhead:.1%}", sep="; ", file=sys.stderr)
            yield outcome
        size *= family.growth ** (1 if result.status == "optimal" else -4)


def measure(problem: Problem, result: pebblpy.Result[Any]) -> Outcome:
    seconds, history = result.seconds, result.statistics.history

    def live_at(share: float) -> Guess:
        moment = next(each for each in reversed(history) if each.seconds <= share * seconds)
        if not (ahead := moment.forecast):
            return NO_GUESS
        times = ahead.seconds_left, ahead.low, ahead.high
        return Guess(*((moment.seconds + left) / seconds for left in times))

    found = estimate(problem, time_limit=seconds / 10)
    probed = Guess(found.seconds / seconds, found.low / seconds, found.high / seconds)
    overhead = result.statistics.ranks[0].forecasting / seconds
    known = found.seconds < math.inf
    return Outcome(seconds, overhead, live_at(0.1), live_at(0.5), probed if known else NO_GUESS)


def report(outcomes: list[Outcome]) -> None:
    def share(test: Callable[[Outcome], bool]) -> float:
        return statistics.fmean(map(test, outcomes))

    rows = [
        ("Live, at a tenth: within a factor of 2", share(lambda o: o.live.within(2)), 0.8),
        ("`estimate`, in a tenth: within a factor of 3", share(lambda o: o.probed.within(3)), 0.8),
        ("Live range at a tenth holds the time", share(lambda o: o.live.covers), 0.8),
        ("Live range halfway holds the time", share(lambda o: o.halfway.covers), 0.8),
        ("Range of `estimate` holds the time", share(lambda o: o.probed.covers), 0.8),
        ("Forecasts take under 2% of the run", share(lambda o: o.overhead < 0.02), 1.0),
    ]
    cells = ([what, f"{got:.0%}", verdict(f"{aim:.0%}", got >= aim)] for what, got, aim in rows)
    print_table(["What", "Share of instances", "Target"], cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--longest", type=float, default=300, help="longer runs are left out")
    parser.add_argument("--seed", type=int, default=0, help="the first of each family")
    arguments = parser.parse_args()
    outcomes = [
        outcome
        for family in FAMILIES
        for outcome in islice(
            outcomes_of(family, arguments.longest, arguments.seed), RUNS_PER_FAMILY
        )
    ]
    report(outcomes)
    seconds, overheads = [o.seconds for o in outcomes], [o.overhead for o in outcomes]
    print(
        f"The {len(outcomes)} runs took {min(seconds):.1f} to {max(seconds):.0f} s, with a median "
        f"of {statistics.median(seconds):.0f} s. Forecasts took {min(overheads):.1%} to "
        f"{max(overheads):.1%} of a run."
    )


if __name__ == "__main__":
    main()
