"""The one shape of a problem that is solved through a binary model."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

import dimod
import numpy as np
from numpy.typing import NDArray

import pebblpy
from pebblpy import InputError

from .. import methods
from ..core.limits import Keywords, Limits
from ..core.run import reaches

SolutionT = TypeVar("SolutionT")
Sample = Mapping[Hashable, int]
Status = Literal["finished", "target"] | pebblpy.Status

MOST_DECODED = 64
AGREEMENT = 2e-9
"""An exact search's bound is within this share of the optimum, unless the model is inexact."""
GRACE = 0.02
"""Seconds past the time limit in which further samples are decoded."""


class NoSolutionError(RuntimeError):
    """Every sample was rejected."""


@dataclass(frozen=True)
class Answer(Generic[SolutionT]):
    value: float
    """In the problem's own sense."""
    solution: SolutionT
    method: str
    seconds: float
    status: Status = "finished"
    """That of the search, if the method is ``exact``. ``optimal`` means proved."""
    info: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """What the sampler said about its run."""


class Candidates(NamedTuple, Generic[SolutionT]):
    solutions: Iterable[SolutionT | None]
    """Unchecked, the most promising first."""
    info: Mapping[str, Any]


class Formulation(ABC, Generic[SolutionT]):
    sense: pebblpy.Sense = "minimize"
    bound: float | None = None
    """A value that no solution beats, so that reaching it ends the run."""
    effort: ClassVar[Keywords] = {"time_limit": 1.0}
    """The limits of a `solve` that is given none. An exact search runs to its end."""
    complete = True
    """Whether the model's ground state is sure to decode to an optimum."""

    @abstractmethod
    def model(self) -> "dimod.BQM | dimod.BinaryPolynomial":
        """An energy whose ground state decodes to an optimum."""

    @abstractmethod
    def decode(self, sample: Sample) -> SolutionT | None:
        """The solution in the problem's terms, repaired if need be. None rejects the sample."""

    @abstractmethod
    def check(self, solution: SolutionT) -> bool:
        """Whether it is feasible, judged without the model."""

    @abstractmethod
    def score(self, solution: SolutionT) -> float:
        """Its value, computed without the model."""

    def polish(self, solution: SolutionT) -> SolutionT:
        """A feasible solution that is no worse, found by local search."""
        return solution

    @property
    def sign(self) -> int:
        """Times a value, it makes lower better."""
        return 1 if self.sense == "minimize" else -1

    def energy_at(self, value: float) -> float | None:
        """The model's energy at a solution of this value, or None if the value does not tell."""
        return self.sign * float(value)

    def reaches(self, value: float, target: float) -> bool:
        return bool(reaches(self.sign * value, self.sign * float(target)))

    def model_for(self, sampler: dimod.Sampler) -> "dimod.BQM | dimod.BinaryPolynomial":
        """The form of the model that suits this sampler."""
        return self.model()

    def sampler_for(self, method: "str | dimod.Sampler") -> dimod.Sampler:
        return methods.sampler_for(method)

    def candidates(self, sampler: dimod.Sampler, keywords: dict[str, Any]) -> Candidates[SolutionT]:
        """Build the model and sample it, both within the time limit. `target` is an energy."""
        if hasattr(sampler, "search_directly") and (own := sampler.search_directly(self, keywords)):
            return Candidates(*own)
        started = pebblpy.clock()
        model = self.model_for(sampler)
        found = methods.sample(sampler, model, **_after(started, keywords))
        return Candidates(map(self.decode, _lowest_distinct(found)), found.info)

    def solve(
        self,
        method: "str | dimod.Sampler" = "auto",
        *,
        polish: bool = True,
        effort: Keywords | None = None,
        **keywords: Any,
    ) -> Answer[SolutionT]:
        """The best feasible solution that a method, by name, or any dimod sampler finds.

        The keywords are those of `Limits`, with `target` and `progress` in the problem's own
        sense, and any others that the sampler takes. With `comm`, a sampler that knows nothing
        of ranks runs on the first alone. `effort` takes the place of the class's.
        """
        sampler = self.sampler_for(method)
        name = method if isinstance(method, str) else type(method).__name__
        given = self._with_defaults(keywords, sampler, effort)
        limits = Limits.from_keywords(given)
        started = pebblpy.clock()

        def sample() -> Candidates[SolutionT]:
            return self.candidates(sampler, self._in_energies(given, limits))

        def answer(found: Candidates[SolutionT]) -> Answer[SolutionT] | None:
            scored = self._scored(found.solutions, polish, started + limits.time_limit)
            best = min(scored, key=lambda pair: self.sign * pair[0], default=None)
            if best is None:
                return None
            status = self._status(best[0], given["target"], found.info if _proves(sampler) else {})
            status = "interrupted" if interrupted or pebblpy.signalled() else status
            return Answer(*best, name, pebblpy.clock() - started, status, found.info)

        together = sample() if "comm" in sampler.parameters else None
        interrupted = bool(limits.comm and together and limits.comm.allreduce(pebblpy.signalled()))
        result = pebblpy.on_root(limits.comm, lambda: answer(together or sample()))
        if result is None:
            raise NoSolutionError(
                f"{name} found no feasible solution: there is none, or it needs more time or reads"
            )
        return result

    def _with_defaults(
        self, keywords: dict[str, Any], sampler: dimod.Sampler, effort: Keywords | None
    ) -> dict[str, Any]:
        if unknown := keywords.keys() - Keywords.__annotations__.keys() - sampler.parameters.keys():
            raise InputError(f"{type(sampler).__name__} takes no keyword {min(unknown)!r}")
        given = {name: value for name, value in keywords.items() if value is not None}
        limited = given.keys() & {"time_limit", "num_reads", "num_sweeps"}
        is_service = hasattr(sampler, "paid")  # whose own defaults suit its price
        defaults = {} if limited or is_service else dict(effort or self.effort)
        if "workers" not in sampler.parameters:  # it may run elsewhere, and charge by the second
            defaults.pop("time_limit", None)
        if _proves(sampler) and not effort:
            # One ground state is enough, unless the samples are only proposals.
            defaults = {} if self.complete else {"num_reads": defaults.get("num_reads")}
        return {"target": self.bound, **defaults, **given}

    def _in_energies(self, given: dict[str, Any], limits: Limits) -> dict[str, Any]:
        keywords = {"keep": MOST_DECODED, **given}
        if "time_limit" in given:
            keywords["time_limit"] = limits.time_limit
        if given["target"] is not None:
            keywords["target"] = self.energy_at(given["target"])
        if report := limits.progress:
            keywords["progress"] = lambda energy: report(self.sign * energy)
        return keywords

    def _scored(
        self, solutions: Iterable[SolutionT | None], polish: bool, deadline: float
    ) -> Iterator[tuple[float, SolutionT]]:
        """The feasible ones. Once the time is up, the first is enough."""
        for solution in solutions:
            if solution is not None and self.check(solution):
                polished = self.polish(solution) if polish else solution
                yield self.score(polished), polished
                if pebblpy.clock() > deadline + GRACE or pebblpy.signalled():
                    return

    def _status(self, value: float, target: float | None, search: Mapping[str, Any]) -> Status:
        """`search` is the `info` of an exact search, if there was one."""
        if search and (search["status"] != "optimal" or self._is_proved(value, search["bound"])):
            status: Status = search["status"]
            return status
        return "target" if target is not None and self.reaches(value, target) else "finished"

    def _is_proved(self, value: float, least_energy: float) -> bool:
        """A model's coefficients are rounded, so its bound must bear out the solution's value."""
        if self.bound is not None and self.reaches(value, self.bound):
            return True
        energy = self.energy_at(value) if self.complete else None
        return energy is not None and math.isclose(energy, least_energy, rel_tol=AGREEMENT)


def _proves(sampler: dimod.Sampler) -> bool:
    return getattr(sampler, "proves", False)


def values_in(sample: Sample, count: int) -> NDArray[np.int8]:
    """The values of the variables 0 to ``count - 1``."""
    return np.fromiter(map(sample.__getitem__, range(count)), np.int8, count)


def _after(started: float, keywords: dict[str, Any]) -> dict[str, Any]:
    """The keywords, with the time since `started` taken off the limit."""
    if "time_limit" not in keywords:
        return keywords
    left = keywords["time_limit"] - (pebblpy.clock() - started)
    return {**keywords, "time_limit": max(left, 0.0)}


def _lowest_distinct(found: dimod.SampleSet) -> Iterator[Sample]:
    variables, seen = list(found.variables), set()
    for index in np.argsort(found.record.energy, kind="stable"):
        row = found.record.sample[index]
        if row.tobytes() not in seen:
            seen.add(row.tobytes())
            yield dict(zip(variables, row.tolist(), strict=True))
        if len(seen) == MOST_DECODED:
            return
