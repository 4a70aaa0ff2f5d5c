"""How long methods take to reach a target, and how that grows with the size of the instance."""

import math
from collections import ChainMap, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from typing import Any, Literal

import dimod
import numpy as np

import pebblpy
from pebblpy import InputError
from pebblpy.checks import check_number, check_whole

from ..core.interrupts import signals_passed_on
from ..core.limits import Limits
from ..methods import sampler_for
from ..problems.formulation import Formulation
from ..problems.unconstrained import Qubo
from ..problems.xorsat import planted_3r3x
from .runs import Tallies, Trial, repeatable
from .statistics import Fit, Point, fit, point

Methods = Mapping[str, "str | dimod.Sampler"] | Iterable[str]
"""Methods' names, or a label for each method or sampler."""

LENGTHS = tuple(4**power for power in range(1, 9))


@dataclass(frozen=True)
class Instance:
    name: str
    size: int
    """Instances of one size are summarised together."""
    formulation: Formulation[Any]
    target: float | None
    """In the problem's own sense."""


@dataclass(frozen=True)
class Measurement:
    method: str
    instance: str
    size: int
    tallies: Tallies


@dataclass(frozen=True)
class Study:
    """Join studies by adding their measurements."""

    measurements: list[Measurement]

    def points(self, quantile: float = 0.5) -> list[Point]:
        """One for each method and size."""
        check_number("a quantile", quantile, 0, 1)
        groups: dict[str, dict[int, list[Tallies]]] = defaultdict(lambda: defaultdict(list))
        for each in self.measurements:
            groups[each.method][each.size].append(each.tallies)
        rng = np.random.default_rng(0)
        return [
            point(method, size, quantile, by_size[size], rng)
            for method, by_size in groups.items()
            for size in sorted(by_size)
        ]

    def fits(self, quantile: float = 0.5, smallest: int = 0) -> list[Fit]:
        """One for each method that succeeded at two sizes from `smallest` up."""
        points = [each for each in self.points(quantile) if each.size >= smallest]
        methods = dict.fromkeys(each.method for each in points)
        lines = (fit([each for each in points if each.method == method]) for method in methods)
        return [line for line in lines if line]


def generated_3r3x(
    bits: Iterable[int], count: int, seed: int = 0, form: Literal["native", "gadget"] = "native"
) -> list[Instance]:
    """`count` instances for each number of bits N. Their size is n = 2N in either form.

    A method that takes no polynomials gets the gadget anyway.
    """
    check_whole("seed", seed, 0)
    instances = []
    for size, number in product(bits, range(count)):
        problem = planted_3r3x(size, (seed, abs(size), number))
        formulation = problem if form == "native" else Qubo(problem.gadget())
        instances.append(Instance(f"3r3x-{size}-{number}", 2 * size, formulation, 0.0))
    return instances


@signals_passed_on()
def study(
    instances: Sequence[Instance],
    methods: Methods,
    seconds: float = 1.0,
    *,
    lengths: Sequence[int] = LENGTHS,
    seed: int = 0,
    comm: "pebblpy.Communicator | None" = None,
    timer: Callable[[], float] = pebblpy.clock,
    progress: Callable[[str], None] = lambda text: None,
    **keywords: Any,
) -> Study:
    """Give each method up to about `seconds` on each instance. `keywords` go to the samplers.

    Methods with a schedule try the run `lengths`, in sweeps. Our others run until they succeed.
    A sampler without ``num_sweeps`` is called once for each instance, on the first rank.
    Ranks share out the other measurements. After a signal, those that were complete are returned.
    """
    samplers = named_samplers(methods)
    check_budget(seconds, seed, comm, keywords)
    if not lengths or min(lengths) < 1:
        raise InputError("a run's length must be at least 1 sweep")
    targets = [_target_energy(instance) for instance in instances]
    rank, ranks = (comm.rank, comm.size) if comm else (0, 1)
    done: dict[int, Measurement] = {}

    def measure(index: int, name: str, job: int) -> None:
        instance, sampler = instances[index], samplers[name]
        progress(f"{name} on {instance.name}, instance {index + 1} of {len(instances)}")
        model, rng = instance.formulation.model_for(sampler), np.random.default_rng((seed, job))
        trial = Trial(sampler, model, targets[index], rng, timer, keywords)
        tallies = trial.measure(seconds, lengths)
        if not pebblpy.signalled():
            done[job] = Measurement(name, instance.name, instance.size, tallies)

    with _shared_refusal(comm):
        for index, (place, name) in product(range(len(instances)), enumerate(samplers)):
            owner = (index + place) % ranks if repeatable(samplers[name]) else 0
            if owner == rank and not pebblpy.signalled():
                measure(index, name, job=place * len(instances) + index)
    jobs = ChainMap(*pebblpy.on_each_rank(comm, lambda: done))
    return Study([jobs[job] for job in sorted(jobs)])


def named_samplers(methods: Methods) -> dict[str, dimod.Sampler]:
    named = methods if isinstance(methods, Mapping) else {name: name for name in methods}
    return {name: sampler_for(method) for name, method in named.items()}


def check_budget(
    seconds: float, seed: int, comm: "pebblpy.Communicator | None", keywords: Any
) -> None:
    if not 0 < seconds < math.inf:
        raise InputError(f"the time must be above 0 and finite, not {seconds}")
    Limits(seed=seed, comm=comm, workers=keywords.get("workers", 1))


@contextmanager
def _shared_refusal(comm: "pebblpy.Communicator | None") -> Iterator[None]:
    """Wait for all ranks, and raise on each the `InputError` that any of them met."""
    refusal = None
    try:
        yield
    except InputError as error:
        if not pebblpy.signalled():  # a service reports a signal as a refusal
            refusal = error
    if refusals := list(filter(None, pebblpy.on_each_rank(comm, lambda: refusal))):
        raise refusals[0]


def _target_energy(instance: Instance) -> float:
    energy = None if instance.target is None else instance.formulation.energy_at(instance.target)
    if energy is None:
        raise InputError(f"{instance.name} has no target that a sampler's energy could show")
    return energy
