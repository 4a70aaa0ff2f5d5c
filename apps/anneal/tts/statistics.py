"""Time to solution from tallies, as Kowalsky, Albash, Hen and Lidar (2021) define and fit it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..core.model import Floats
from .runs import Tallies

FAILURE = 0.01
RESAMPLES = 1000
INTERVAL = (0.025, 0.975)
_LOG_OF_NEVER = 1e30


@dataclass(frozen=True)
class Point:
    """The time to solution of one method at one size, for a quantile of the instances."""

    method: str
    size: int
    quantile: float
    seconds: float
    low: float
    high: float
    sweeps: int | None
    """The best length of a run, if the method has one and succeeded."""
    at_edge: bool
    """A length that was not tried may be better, so the time is only an upper bound."""
    too_quick: bool
    """Most of the time went on starting calls, so it is only an upper bound, and is not fitted."""
    instances: int
    solved: int
    resampled: Floats = field(repr=False, compare=False)


@dataclass(frozen=True)
class Fit:
    """``log10(seconds) = alpha * size + beta``. Intervals hold 95%."""

    method: str
    quantile: float
    sizes: list[int]
    alpha: float
    alpha_interval: tuple[float, float]
    beta: float
    beta_interval: tuple[float, float]
    at_edge: bool


def time_to_solution(run_seconds: Floats | float, chance: Floats | float) -> Floats:
    """The time in which runs, each with this chance of success, succeed with 99% certainty."""
    with np.errstate(divide="ignore"):
        repeats = -math.log(FAILURE) / np.abs(np.log1p(-np.minimum(chance, 1 - FAILURE)))
    seconds: Floats = repeats * run_seconds
    return seconds


def point(
    method: str, size: int, quantile: float, measured: Sequence[Tallies], rng: np.random.Generator
) -> Point:
    """The quantile over the instances, at the run length that makes it least."""
    lengths = [length for length in measured[0] if all(length in each for each in measured)]
    table = np.array([[each[length] for length in lengths] for each in measured], np.float64)
    runs, successes, gross, overhead = table.transpose(2, 0, 1)
    seconds = np.maximum(gross - overhead, gross / 2)
    by_length = _quantile(_times(runs, successes, runs - successes, seconds), quantile, axis=0)
    best = int(by_length.argmin())

    # Draw the instances again, and each one's outcomes from their posterior.
    drawn = rng.integers(len(measured), size=(RESAMPLES, len(measured)))
    outcomes = rng.gamma(successes[drawn]), rng.gamma((runs - successes).clip(0)[drawn])
    times = _times(runs[drawn], *outcomes, seconds[drawn])
    resampled = _quantile(times, quantile, axis=1).min(axis=1)

    sweeps = lengths[best] if by_length[best] < math.inf else None
    at_edge = sweeps not in (None, 1) and sweeps in (lengths[0], lengths[-1])
    too_quick = bool(np.median((overhead / gross)[:, best]) > 0.5)
    solved = sum(any(tally.successes for tally in each.values()) for each in measured)
    estimate = float(by_length[best]), *_interval(resampled)
    return Point(
        method,
        size,
        quantile,
        *estimate,
        sweeps,
        at_edge,
        too_quick,
        len(measured),
        solved,
        resampled,
    )


def fit(points: Sequence[Point]) -> Fit | None:
    """Least squares through one method's finite times, if there are two."""
    points = [each for each in points if each.seconds < math.inf and not each.too_quick]
    if len(points) < 2:
        return None
    sizes = [each.size for each in points]
    times = [[each.seconds, *each.resampled] for each in points]
    line = np.polyfit(sizes, np.minimum(np.log10(times), _LOG_OF_NEVER), 1)
    alphas, betas = np.where(
        np.abs(line) > math.sqrt(_LOG_OF_NEVER), np.copysign(np.inf, line), line
    )
    return Fit(
        points[0].method,
        points[0].quantile,
        sizes,
        float(alphas[0]),
        _interval(alphas[1:]),
        float(betas[0]),
        _interval(betas[1:]),
        any(each.at_edge for each in points),
    )


def _times(runs: Floats, successes: Floats, failures: Floats, seconds: Floats) -> Floats:
    """Without runs, successes come at a steady rate: the limit of many short runs."""
    with np.errstate(divide="ignore", invalid="ignore"):
        steady = -math.log(FAILURE) * seconds / successes
        restarted = time_to_solution(seconds / runs, successes / (successes + failures))
    return np.where(runs == 0, steady, restarted)


def _quantile(values: Floats, quantile: float, axis: int) -> Floats:
    """Interpolated between the logarithms, as times span decades. Next to infinity it is that."""
    logarithms = np.quantile(np.minimum(np.log10(values), _LOG_OF_NEVER), quantile, axis)
    with np.errstate(over="ignore"):
        interpolated: Floats = 10**logarithms
    return interpolated


def _interval(values: Floats) -> tuple[float, float]:
    low, high = np.quantile(values, INTERVAL, method="nearest")
    return float(low), float(high)
