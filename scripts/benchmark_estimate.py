"""Compare the live forecast and `estimate` with the true time. It needs a quiet machine."""

import argparse
import math
import statistics
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import dimod
import numpy as np
from numpy.random import Generator
from reporting import print_table, verdict

import pebblpy
from pebblpy.apps import knapsack, mma
from pebblpy.apps.anneal.problems.unconstrained import Qubo
from pebblpy.apps.hardness.estimates.probe import estimate
from pebblpy.apps.qubo.exact import exact_problem

Problem = pebblpy.BaseProblem[Any]


def wide_mma(random: Generator, size: int) -> Problem:
    return _mma(random, random.random((200, size)) < 0.4, random.exponential(size=200))


def categorical_mma(random: Generator, size: int) -> Problem:
    features = random.integers(3, size=(900, size // 3, 1)) == np.arange(3)
    return _mma(random, features.reshape(900, -1), np.ones(900))


def uneven_mma(random: Generator, size: int) -> Problem:
    """Some features are rare, and some are common."""
    features = random.random((2000, size)) < random.uniform(0.05, 0.6, size)
    return _mma(random, features, random.random(2000) ** 2)


def clustered_mma(random: Generator, size: int) -> Problem:
    """The rows are noisy copies of twenty."""
    features = (random.random((20, size)) < 0.5).repeat(60, axis=0)
    return _mma(random, features ^ (random.random(features.shape) < 0.3), random.random(1200))


def _mma(random: Generator, features: Any, weights: Any) -> Problem:
    labels = random.random(len(weights)) < 0.5
    surplus = weights[labels].sum() / weights[~labels].sum()
    return mma.DominanceMMA(mma.Instance(features, labels, weights * np.where(labels, 1, surplus)))


def logarithmic_knapsack(random: Generator, size: int) -> Problem:
    weights = random.integers(1, 10**7, size)
    return _knapsack(weights, 10**7 * np.log1p(weights / 10**7))


def cubic_knapsack(random: Generator, size: int) -> Problem:
    weights = random.integers(1, 10**7, size)
    return _knapsack(weights, weights * (1 + (weights / 10**7) ** 2))


def two_line_knapsack(random: Generator, size: int) -> Problem:
    """Pisinger's multiple strongly correlated class."""
    weights = random.integers(1, 10**6, size)
    return _knapsack(weights, weights + np.where(weights % 6, 200_000, 300_000))


def _knapsack(weights: Any, values: Any) -> Problem:
    return knapsack.Knapsack(knapsack.Instance(weights.sum() // 2, weights, values.astype(int)))


def hopfield_qubo(random: Generator, size: int) -> Problem:
    patterns = random.choice([-1, 1], (size, 3 * size))
    return _qubo(-patterns @ patterns.T, "SPIN")


def laplace_qubo(random: Generator, size: int) -> Problem:
    return _qubo(random.laplace(size=(size, size)) * (random.random((size, size)) < 0.4), "SPIN")


def plain_cut_qubo(random: Generator, size: int) -> Problem:
    return _qubo(random.random((size, size)) < 0.15, "SPIN")


def dense_binary_qubo(random: Generator, size: int) -> Problem:
    return _qubo(random.normal(size=(size, size)), "BINARY")


def _qubo(matrix: Any, vartype: str) -> Problem:
    upper = np.triu(matrix, k=vartype == "SPIN").astype(float)
    return exact_problem(Qubo(dimod.BQM(upper, vartype)))


class Case(NamedTuple):
    family: Callable[[Generator, int], Problem]
    size: int
    seed: int

    def __str__(self) -> str:
        return f"{self.family.__name__.replace('_', ' ')}, {self.size}, seed {self.seed}"

    def problem(self) -> Problem:
        return self.family(np.random.default_rng(self.seed), self.size)


KNAPSACKS = [
    Case(logarithmic_knapsack, 680, 9),
    Case(logarithmic_knapsack, 720, 5),
    Case(logarithmic_knapsack, 750, 3),
    Case(cubic_knapsack, 700, 3),
    Case(cubic_knapsack, 730, 2),
    Case(two_line_knapsack, 470, 8),
]
"""Their times vary too much for a size to set them, so these were picked for their length."""
GROWING = {
    wide_mma: (120, 1.12),
    categorical_mma: (45, 1.08),
    uneven_mma: (45, 1.08),
    clustered_mma: (50, 1.08),
    hopfield_qubo: (95, 1.04),
    laplace_qubo: (100, 1.04),
    plain_cut_qubo: (100, 1.04),
    dense_binary_qubo: (135, 1.04),
}
"""The first size of each, and the factor by which it grows until its runs are long enough."""
SHORTEST, RUNS_PER_FAMILY = 5, 2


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
    nodes: int
    overhead: float
    live: Guess
    halfway: Guess
    probed: Guess


def long_runs(longest: float) -> Iterator[tuple[Case, pebblpy.Result[Any]]]:
    solve = partial(pebblpy.solve, progress=lambda _: None, time_limit=longest)
    for case in KNAPSACKS:
        if (result := solve(case.problem())).status == "optimal":
            yield case, result
    for family, (size, growth) in GROWING.items():
        found = 0
        for seed in range(20):
            result = solve((case := Case(family, round(size), seed)).problem())
            if result.status != "optimal":
                size /= growth**2
            elif result.seconds < SHORTEST:
                size *= growth ** (1 + (result.seconds < 2) + (result.seconds < 0.5))
            else:
                yield case, result
                if (found := found + 1) == RUNS_PER_FAMILY:
                    break


def measure(case: Case, result: pebblpy.Result[Any]) -> Outcome:
    seconds, history = result.seconds, result.statistics.history

    def live_at(share: float) -> Guess:
        moment = next(each for each in reversed(history) if each.seconds <= share * seconds)
        if not (ahead := moment.forecast):
            return NO_GUESS
        times = ahead.seconds_left, ahead.low, ahead.high
        return Guess(*((moment.seconds + left) / seconds for left in times))

    found = estimate(case.problem(), time_limit=seconds / 10)
    probed = Guess(found.seconds / seconds, found.low / seconds, found.high / seconds)
    overhead = result.statistics.ranks[0].forecasting / seconds
    known = found.seconds < math.inf
    return Outcome(
        seconds, result.nodes, overhead, live_at(0.1), live_at(0.5), probed if known else NO_GUESS
    )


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
    parser.add_argument("--longest", type=float, default=30, help="longer runs are left out")
    longest = parser.parse_args().longest
    for family in wide_mma, cubic_knapsack, laplace_qubo:  # imports and compilation are not timed
        pebblpy.solve(Case(family, 60, 0).problem(), time_limit=0.5)
    outcomes = []
    for case, result in long_runs(longest):
        outcomes.append(o := measure(case, result))
        print(case, f"{o.seconds:.1f} s", o.live, o.halfway, o.probed, sep="; ", file=sys.stderr)
    report(outcomes)
    seconds, overheads = [o.seconds for o in outcomes], [o.overhead for o in outcomes]
    print(
        f"The {len(outcomes)} runs took {min(seconds):.1f} to {max(seconds):.0f} s, and forecasts "
        f"took {min(overheads):.1%} to {max(overheads):.1%}."
    )


if __name__ == "__main__":
    main()
