"""The contest: each method gets all the instances and one budget, which covers its tuning too."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

import dimod

import pebblpy

from ..core.interrupts import signals_passed_on
from ..problems.formulation import Answer
from .runs import OTHERS_BATCH, repeatable
from .studies import Instance, Methods, check_budget, named_samplers

FIRST_SWEEPS = 16
MOST_SWEEPS = 2**30
"""The runs of a sampler that ignores their length would double for ever."""


@dataclass(frozen=True)
class Standing:
    method: str
    solved: int
    """How many targets it reached. An instance without one has the best value of any method."""
    shortfall: float
    """The mean distance to the target, where it was missed, and 0 elsewhere."""
    seconds: float
    values: list[float]
    """For each instance. After a signal the last ones are missing."""


@signals_passed_on()
def contest(
    instances: Sequence[Instance],
    methods: Methods,
    budget: float,
    *,
    seed: int = 0,
    comm: "pebblpy.Communicator | None" = None,
    progress: Callable[[str], None] = lambda text: None,
    **keywords: Any,
) -> list[Standing]:
    """The winner first. Each instance gets an equal share of the time that a method has left."""
    samplers = named_samplers(methods)
    check_budget(budget, seed, comm, keywords)
    answers: dict[str, list[Answer[Any]]] = {name: [] for name in samplers}

    def attempt(index: int, name: str) -> Answer[Any]:
        instance = instances[index]
        progress(f"{name} on {instance.name}, instance {index + 1} of {len(instances)}")
        left = max(budget - sum(answer.seconds for answer in answers[name]), 0)
        limits = {"seed": seed + index, "comm": comm, "target": instance.target, **keywords}
        return _attempt(instance, samplers[name], left / (len(instances) - index), limits)

    for index in range(len(instances)):
        try:
            for name, answer in [(name, attempt(index, name)) for name in samplers]:
                answers[name].append(answer)
        except pebblpy.InputError:  # a service reports a signal as a refusal
            if not pebblpy.on_root(comm, pebblpy.signalled):
                raise
        if pebblpy.on_root(comm, pebblpy.signalled):
            break
    values = [[answer.value for answer in found] for found in answers.values()]
    judged = with_best_found(instances, values)
    standings = [_standing(name, found, judged) for name, found in answers.items()]
    return sorted(standings, key=lambda each: (-each.solved, each.shortfall, each.seconds))


def with_best_found(instances: Sequence[Instance], values: list[list[float]]) -> list[Instance]:
    """The instances, each with a target. `values` has a row for each method."""
    return [
        replace(instance, target=(min if instance.formulation.sign > 0 else max)(found))
        if instance.target is None
        else instance
        for instance, found in zip(instances, zip(*values, strict=True), strict=False)
    ]


def _attempt(
    instance: Instance, sampler: dimod.Sampler, seconds: float, limits: dict[str, Any]
) -> Answer[Any]:
    """An annealer that takes no time limit gets runs of doubling length while they fit."""
    problem = instance.formulation
    if "time_limit" in sampler.parameters or not repeatable(sampler):
        return problem.solve(sampler, time_limit=seconds, **limits)
    tries: list[Answer[Any]] = []
    sweeps, left = FIRST_SWEEPS, seconds
    while FIRST_SWEEPS <= sweeps <= MOST_SWEEPS:
        limits = {**limits, "seed": limits["seed"] + 1}
        last = problem.solve(sampler, num_reads=OTHERS_BATCH, num_sweeps=sweeps, **limits)
        tries.append(last)
        left -= last.seconds
        sweeps = math.floor(sweeps * min(2, left / last.seconds)) * (last.status == "finished")
    return replace(min(tries, key=lambda each: problem.sign * each.value), seconds=seconds - left)


def _standing(name: str, answers: list[Answer[Any]], instances: list[Instance]) -> Standing:
    shortfalls = [
        0.0 if each.formulation.reaches(answer.value, target) else abs(answer.value - target)
        for answer, each in zip(answers, instances, strict=True)
        if (target := each.target) is not None
    ]
    seconds = sum(answer.seconds for answer in answers)
    values = [answer.value for answer in answers]
    return Standing(name, shortfalls.count(0), fmean(shortfalls or [0]), seconds, values)
