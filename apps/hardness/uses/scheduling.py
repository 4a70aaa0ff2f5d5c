"""Ordering a batch so that its last job ends early."""

import heapq
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pebblpy import InputError

from ..models.encoding import Floats


@dataclass(frozen=True)
class Schedule:
    """Each array has an entry for each job, in the order of their starts."""

    jobs: NDArray[np.intp]
    cores: NDArray[np.intp]
    starts: Floats
    makespan: float


def schedule(seconds: ArrayLike, cores: int) -> Schedule:
    """The longest jobs first, which is within a third of the best if the times are right.

    They never are, so keep the order, and give the next job to whichever core falls free.
    """
    return dispatch(seconds, cores, np.argsort(-np.asarray(seconds, dtype=float), kind="stable"))


def dispatch(seconds: ArrayLike, cores: int, order: ArrayLike | None = None) -> Schedule:
    """What happens when free cores take the jobs in this order: by default, as they arrived."""
    times = np.asarray(seconds, dtype=float)
    if cores < 1 or times.ndim != 1 or not (np.isfinite(times) & (times >= 0)).all():
        raise InputError("a schedule needs at least one core, and a finite time for each job")
    jobs = np.arange(len(times)) if order is None else np.asarray(order, dtype=np.intp)
    free = [(0.0, core) for core in range(min(cores, len(jobs)))]
    taken, starts = np.empty(len(jobs), np.intp), np.empty(len(jobs))
    for at, job in enumerate(jobs):
        starts[at], taken[at] = start, core = free[0]
        heapq.heapreplace(free, (start + times[job], core))
    return Schedule(jobs, taken, starts, float((starts + times[jobs]).max(initial=0)))
