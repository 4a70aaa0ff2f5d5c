"""Searching for a solver's fastest parameters, with optuna."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pebblpy
from pebblpy import InputError
from pebblpy.files import PathLike
from pebblpy.lazy import import_extra
from pebblpy.units import parse_duration

from .collecting import checked_cutoff
from .parameters import Setting, Space, describe
from .solvers import Family, Job

TIMEOUT_PENALTY = 2
PATIENCE = 2
"""A setting is dropped once it has used this many times the best one's total."""
FINALISTS = 3


@dataclass(frozen=True)
class Tuned:
    status: str
    """finished, time_limit or interrupted"""
    parameters: Setting
    """Empty if nothing beat the defaults."""
    solver: str
    """With these parameters, as `collect` takes it."""
    seconds: float
    """The mean over the instances. A time-out counts as two cut-offs."""
    default_seconds: float
    trials: int


def tune(
    family: Family,
    paths: Iterable[PathLike],
    vary: Sequence[str],
    *,
    solver: str | None = None,
    cutoff: float | str = 10.0,
    trials: int = 40,
    time_limit: float | str | None = None,
    seed: int = 0,
    progress: Callable[[str], None] = lambda _: None,
) -> Tuned:
    """The best of the trials is partly lucky, so the finalists and the defaults run again."""
    optuna = import_extra("optuna", "tune")
    space, seconds, solver = Space(vary), checked_cutoff(cutoff), solver or family.default_solver
    if not (names := list(map(str, paths))) or not space:
        raise InputError("tuning needs instances, and a parameter to vary")
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    with pebblpy.catch_signals():
        race = _Race(family, math.inf if time_limit is None else parse_duration(time_limit))
        progress("timing the defaults")
        race.enter(Job(name, solver, seconds) for name in names)
        default = best = race.mean({}, seed)
        tried: list[tuple[float, Setting]] = []
        while len(tried) < trials and not race.is_over:
            progress(
                f"trial {len(tried) + 1} of {trials}  best {best:.3g} s, default {default:.3g} s"
            )
            setting = _suggest(trial := study.ask(), space)
            cost = race.mean(setting, seed + len(tried), PATIENCE * best)
            if math.isfinite(cost):
                study.tell(trial, math.log(cost + 1e-9))
                tried.append((cost, setting))
                best = min(best, cost)
        progress("timing the finalists")
        scores = [(default, {}), *sorted(tried, key=lambda pair: pair[0])[:FINALISTS]]
        again = [(race.mean(setting, seed + trials), setting) for _, setting in scores]
        scores = scores if race.is_over else again
        cost, setting = min(scores, key=lambda pair: pair[0])
        status = "interrupted" if pebblpy.signalled() else "time_limit"
        joiner = ("," if "=" in solver else ":") if setting else ""
        named = solver + joiner + describe(setting)
        return Tuned(
            status if race.is_over else "finished", setting, named, cost, scores[0][0], len(tried)
        )


class _Race:
    def __init__(self, family: Family, time_limit: float) -> None:
        self.family, self.deadline = family, pebblpy.clock() + time_limit
        self.jobs: list[Job] = []

    @property
    def is_over(self) -> bool:
        return pebblpy.signalled() or pebblpy.clock() >= self.deadline

    def enter(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            target = (
                None if self.is_over else self.family.target(job.path, self._within(job.cutoff))
            )
            self.jobs.append(replace(job, target=target))

    def mean(self, setting: Setting, seed: int, hopeless: float = math.inf) -> float:
        """Infinite if the race ends first, and extrapolated if it is sure to be `hopeless`."""
        total = 0.0
        for count, job in enumerate(self.jobs, start=1):
            if self.is_over:
                break
            job = replace(job, setting=setting, seed=seed, cutoff=self._within(job.cutoff))
            outcome = self.family.run(job)
            total += outcome.seconds * (1 if outcome.finished else TIMEOUT_PENALTY)
            if total > hopeless * len(self.jobs):
                total *= len(self.jobs) / count
                break
        return math.inf if self.is_over else total / len(self.jobs)

    def _within(self, cutoff: float) -> float:
        return max(min(cutoff, self.deadline - pebblpy.clock()), 0.0)


def _suggest(trial: Any, space: Space) -> Setting:
    setting: Setting = {}
    for each in space:
        if not each.applies(setting):
            continue
        if each.choices:
            setting[each.name] = trial.suggest_categorical(each.name, each.choices)
        else:
            suggest = trial.suggest_int if each.is_whole else trial.suggest_float
            setting[each.name] = suggest(each.name, each.low, each.high, log=each.log)
    return setting
