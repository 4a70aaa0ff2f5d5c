"""Families of solvers that can be timed: SAT solvers, exact search, and annealers."""

import inspect
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from typing import Any

import pebblpy
from pebblpy import InputError
from pebblpy.lazy import import_extra

from ..sat.cnf import read_dimacs
from .parameters import Setting, describe, split_solver

SAT_SOLVERS = (
    *("minisat22", "glucose3", "glucose4", "glucose42"),
    *("maplechrono", "maplecm", "maplesat", "mergesat3"),
)
"""Those of python-sat that can be stopped at a cut-off."""
SEARCH_PARAMETERS = ("order", "gap")
SIGNAL_POLL = 0.1
MOMENT = 0.01


@dataclass(frozen=True)
class Job:
    path: str
    solver: str
    """A name, perhaps with fixed parameters: ``sa:num_sweeps=100``."""
    cutoff: float
    seed: int = 0
    setting: Setting = field(default_factory=dict)
    target: float | None = None


@dataclass(frozen=True)
class Outcome:
    seconds: float
    finished: bool
    answer: str = ""


class Family(ABC):
    """Subclass it to time a solver of your own."""

    default_solver: str

    @abstractmethod
    def features(self, path: str) -> dict[str, float]: ...

    @abstractmethod
    def solve(self, job: Job, name: str, parameters: Setting) -> Outcome:
        """Run the solver `name`. It stops at the job's cut-off, and once `pebblpy.signalled()`."""

    def target(self, path: str, cutoff: float) -> float | None:
        """The value that a run must reach, for solvers that cannot tell when they are done."""
        return None

    def warm_up(self, job: Job) -> None:
        """A moment's run loads the solver's code, and shows early whether it is refused."""
        self.run(replace(job, cutoff=MOMENT))

    def run(self, job: Job) -> Outcome:
        name, fixed = split_solver(job.solver)
        outcome = self.solve(job, name, fixed | job.setting)
        in_time = outcome.finished and outcome.seconds < job.cutoff
        return outcome if in_time else Outcome(job.cutoff, finished=False)


class SatSolvers(Family):
    """python-sat's solvers, on DIMACS files."""

    default_solver = SAT_SOLVERS[0]

    def features(self, path: str) -> dict[str, float]:
        from ..sat.features import sat_features

        return sat_features(read_dimacs(path))

    def solve(self, job: Job, name: str, parameters: Setting) -> Outcome:
        if name.lower() not in SAT_SOLVERS or parameters:
            raise InputError(f"a SAT solver is one of {', '.join(SAT_SOLVERS)}, with no parameters")
        solvers = import_extra("pysat.solvers", "sat")
        with solvers.Solver(name.lower()) as solver, ThreadPoolExecutor(1) as thread:
            for clause in read_dimacs(job.path).clauses():
                solver.add_clause(clause)

            def timed() -> Outcome:
                started = pebblpy.clock()
                answer = solver.solve_limited(expect_interrupt=True)
                seconds = pebblpy.clock() - started
                return Outcome(seconds, answer is not None, "sat" if answer else "unsat")

            running, deadline = thread.submit(timed), pebblpy.clock() + job.cutoff
            try:
                while not running.done() and pebblpy.clock() < deadline and not pebblpy.signalled():
                    wait([running], min(SIGNAL_POLL, job.cutoff))
            finally:
                solver.interrupt()
            return running.result()


@dataclass(frozen=True)
class ExactSearch(Family):
    """The solver ``exact``: `pebblpy.solve` on one worker."""

    load: Callable[..., pebblpy.BaseProblem[Any]]
    """Makes the problem from a path. It gets the parameters other than order and gap."""
    default_solver = "exact"

    def features(self, path: str) -> dict[str, float]:
        from ..estimates.search_features import problem_features

        return problem_features(self.load(path))

    def solve(self, job: Job, name: str, parameters: Setting) -> Outcome:
        if name != "exact":
            raise InputError(f"the only solver of this kind is exact, not {name!r}")
        keywords: Any = {
            key: value for key, value in parameters.items() if key in SEARCH_PARAMETERS
        }
        own = {key: value for key, value in parameters.items() if key not in keywords}
        try:
            inspect.signature(self.load).bind(job.path, **own)
        except TypeError as error:
            raise InputError(f"exact does not take {describe(own)}: {error}") from None
        problem = self.load(job.path, **own)
        result = pebblpy.solve(problem, time_limit=job.cutoff, seed=job.seed, **keywords)
        return Outcome(result.seconds, result.status in ("optimal", "infeasible", "gap"))


@dataclass(frozen=True)
class Annealers(Family):
    """The methods of `pebblpy anneal`, timed until they reach an instance's target."""

    kind: str
    targets: Mapping[str, float] = field(default_factory=dict)
    """By path. Any other instance's is the value that ``auto`` finds within the cut-off."""
    default_solver = "auto"

    def features(self, path: str) -> dict[str, float]:
        import dimod

        from ..estimates.kind_features import quadratic_features

        model = self._read(path).model_for(dimod.NullSampler())
        if isinstance(model, dimod.BinaryPolynomial):
            model = dimod.make_quadratic(model, 1.0, model.vartype)
        return quadratic_features(model)

    def target(self, path: str, cutoff: float) -> float:
        if path in self.targets and math.isfinite(self.targets[path]):
            return self.targets[path]
        if (formulation := self._read(path)).bound is not None:
            return float(formulation.bound)
        return float(formulation.solve(time_limit=cutoff, seed=2**31).value)

    def warm_up(self, job: Job) -> None:
        from ...anneal.methods import sampler_for

        name, fixed = split_solver(job.solver)
        sampler = sampler_for(str((fixed | job.setting).get("method", name)))
        if not getattr(sampler, "paid", False):
            super().warm_up(job)

    def solve(self, job: Job, name: str, parameters: Setting) -> Outcome:
        from ...anneal.problems.formulation import NoSolutionError

        formulation = self._read(job.path)
        sampler = formulation.sampler_for(str(parameters.pop("method", name)))
        keywords = {key: value for key, value in parameters.items() if key in sampler.parameters}
        if own := {key: value for key, value in parameters.items() if key not in keywords}:
            try:
                sampler = type(sampler)(**own)
            except (TypeError, ValueError) as error:
                raise InputError(f"{name} does not take {describe(own)}: {error}") from None
        keywords |= {"time_limit": job.cutoff, "seed": job.seed, "target": job.target}  # type: ignore[dict-item]
        try:
            answer = formulation.solve(sampler, polish=False, **keywords)
        except NoSolutionError:
            return Outcome(job.cutoff, finished=False)
        return Outcome(answer.seconds, answer.status == "target")

    def _read(self, path: str) -> Any:
        from ...anneal.problems.files import read_formulation

        return read_formulation(self.kind, path)
