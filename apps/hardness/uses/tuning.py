"""Searching for a solver's fastest parameters, with optuna."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pebblpy
from pebblpy import InputError
from pebblpy.files import PathLike
from pebblpy.lazy import import_extra

from ..seeds import check_seed
from .family import Family, Job
from .limits import Deadline, checked_cutoff
from .parameters import Setting, Space, describe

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
    check_seed(seed)
    optuna = import_extra("optuna", "tune")
    space, seconds, solver = Space(vary), checked_cutoff(cutoff), solver or family.default_solver
    if not (names := list(map(str, paths))) or not space:
        raise InputError("tuning needs instances, and a parameter to vary")
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    with pebblpy.catch_signals():
        deadline = Deadline(time_limit)
        race = _Race(family, deadline)
        progress("timing the defaults")
        race.enter(Job(name, solver, seconds) for name in names)
        default = best = race.mean({}, seed)
        tried: list[tuple[float, Setting]] = []
        while len(tried) < trials and not deadline.has_passed:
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
        scores = scores if deadline.has_passed else again
        cost, setting = min(scores, key=lambda pair: pair[0])
        joiner = ("," if "=" in solver else ":") if setting else ""
        named = solver + joiner + describe(setting)
        return Tuned(deadline.status, setting, named, cost, scores[0][0], len(tried))


class _Race:
    def __init__(self, family: Family, deadline: Deadline) -> None:
        self.family, self.deadline = family, deadline
        self.jobs: list[Job] = []

    def enter(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            seconds = self.deadline.within(job.cutoff)
            target = None if self.deadline.has_passed else self.family.target(job.path, seconds)
            self.jobs.append(replace(job, target=target))

    def mean(self, setting: Setting, seed: int, hopeless: float = math.inf) -> float:
        """Infinite if the race ends first, and extrapolated if it is sure to be `hopeless`."""
        total = 0.0
        for count, job in enumerate(self.jobs, start=1):
            if self.deadline.has_passed:
                break
            job = replace(job, setting=setting, seed=seed, cutoff=self.deadline.within(job.cutoff))
            outcome = self.family.run(job)
            total += outcome.seconds * (1 if outcome.finished else TIMEOUT_PENALTY)
            if total > hopeless * len(self.jobs):
                total *= len(self.jobs) / count
                break
        return math.inf if self.deadline.has_passed else total / len(self.jobs)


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
