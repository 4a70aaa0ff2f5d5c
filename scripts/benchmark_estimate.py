"""Compare the live forecast and `estimate` with the true time, and print the tables as Markdown.

The instances are of families on which the estimators were not tuned. Run it on a quiet machine."""

import argparse
import math
import statistics
import sys
from collections.abc import Callable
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


def sparse_mma(random: Generator, size: int) -> Problem:
    return _mma(random, random.random((800, size)) < 0.25, random.random(800))


def skewed_mma(random: Generator, size: int) -> Problem:
    """A few rows hold much of the weight, as in boosting."""
    return _mma(random, random.random((3000, size)) < 0.5, random.lognormal(0, 1, 3000))


def correlated_mma(random: Generator, size: int) -> Problem:
    """Thresholds of attributes that share three factors."""
    table = random.normal(size=(1200, 3)) @ random.normal(size=(3, size)) / 3
    table += random.normal(size=table.shape)
    features = table[:, :, np.newaxis] > [-1, -0.3, 0.3, 1]
    return _mma(random, features.reshape(1200, -1), random.random(1200))


def tall_mma(random: Generator, size: int) -> Problem:
    return _mma(random, random.random((12_000, size)) < 0.5, random.random(12_000))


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


def dense_signs_qubo(random: Generator, size: int) -> Problem:
    return _qubo(random.choice([-1, 1], (size, size)), "SPIN")


def sparse_normal_qubo(random: Generator, size: int) -> Problem:
    return _qubo(random.normal(size=(size, size)) * (random.random((size, size)) < 0.1), "SPIN")


def weighted_cut_qubo(random: Generator, size: int) -> Problem:
    return _qubo(
        random.integers(1, 100, (size, size)) * (random.random((size, size)) < 0.2), "SPIN"
    )


def binary_qubo(random: Generator, size: int) -> Problem:
    couplings = random.integers(-100, 101, (size, size)) * (random.random((size, size)) < 0.3)
    return _qubo(couplings, "BINARY")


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


CASES = [
    Case(sparse_mma, 60, 4),
    Case(sparse_mma, 61, 4),
    Case(sparse_mma, 62, 2),
    Case(skewed_mma, 88, 3),
    Case(correlated_mma, 19, 2),
    Case(correlated_mma, 20, 3),
    Case(tall_mma, 27, 2),
    Case(tall_mma, 29, 3),
    Case(logarithmic_knapsack, 680, 9),
    Case(logarithmic_knapsack, 720, 5),
    Case(logarithmic_knapsack, 750, 3),
    Case(cubic_knapsack, 700, 3),
    Case(cubic_knapsack, 730, 2),
    Case(two_line_knapsack, 470, 8),
    Case(two_line_knapsack, 500, 3),
    Case(dense_signs_qubo, 105, 1),
    Case(dense_signs_qubo, 112, 3),
    Case(dense_signs_qubo, 112, 4),
    Case(sparse_normal_qubo, 160, 2),
    Case(weighted_cut_qubo, 105, 1),
    Case(binary_qubo, 195, 4),
    Case(binary_qubo, 200, 5),
]
"""Chosen for their length: 5 to 25 seconds, and a few longer."""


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


def measure(case: Case) -> Outcome:
    result = pebblpy.solve(case.problem(), progress=lambda _: None)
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

    # Ranges that hold four times in five fall below this in one benchmark of twenty.
    least_cover = 0.8 - 1.645 * math.sqrt(0.8 * 0.2 / len(outcomes))
    rows = [
        ("Live, at a tenth: within a factor of 2", share(lambda o: o.live.within(2)), 0.8),
        ("`estimate`, in a tenth: within a factor of 3", share(lambda o: o.probed.within(3)), 0.8),
        ("Live range at a tenth holds the time", share(lambda o: o.live.covers), least_cover),
        ("Live range halfway holds the time", share(lambda o: o.halfway.covers), least_cover),
        ("Range of `estimate` holds the time", share(lambda o: o.probed.covers), least_cover),
        ("Forecasts take under 2% of the run", share(lambda o: o.overhead < 0.02), 1.0),
    ]
    cells = ([what, f"{got:.0%}", verdict(f"{aim:.0%}", got >= aim)] for what, got, aim in rows)
    print_table(["What", "Share of instances", "Target"], cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", metavar="TEXT", help="the instances so named")
    only = parser.parse_args().only
    if not (cases := [case for case in CASES if only in str(case)]):
        parser.error(f"no instance's name contains {only!r}")
    for family in {case.family for case in cases}:  # imports and compilation are not timed
        pebblpy.solve(Case(family, 20, 0).problem(), time_limit=0.1)
    outcomes = []
    for case in cases:
        outcomes.append(measure(case))
        print(case, outcomes[-1], file=sys.stderr)
    report(outcomes)
    seconds, overheads = [o.seconds for o in outcomes], [o.overhead for o in outcomes]
    print(
        f"The {len(cases)} runs took {min(seconds):.1f} to {max(seconds):.0f} s, and forecasts "
        f"took {min(overheads):.1%} to {max(overheads):.1%}."
    )


if __name__ == "__main__":
    main()
