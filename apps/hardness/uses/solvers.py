"""The families that run until they have an answer: SAT solvers, and exact search."""

import inspect
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

import pebblpy
from pebblpy import InputError
from pebblpy.lazy import import_extra

from ..sat.cnf import read_dimacs
from .family import Family, Job, Outcome
from .parameters import Setting, describe

SAT_SOLVERS = (
    *("minisat22", "glucose3", "glucose4", "glucose42"),
    *("maplechrono", "maplecm", "maplesat", "mergesat3"),
)
"""Those of python-sat that can be stopped at a cut-off."""
SEARCH_PARAMETERS = ("order", "gap")
SIGNAL_POLL = 0.1


class SatSolvers(Family):
    """python-sat's solvers, on DIMACS files."""

    default_solver = SAT_SOLVERS[0]
    label = "sat"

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
    kind: str = "a problem"
    factory: Callable[..., Any] | None = None
    """The user's code, if `load` only finds it by name."""
    default_solver = "exact"

    @property
    def label(self) -> str:
        return f"exact search of {self.kind}"

    def features(self, path: str) -> dict[str, float]:
        from ..estimates.search_features import problem_features

        return problem_features(self.load(path))

    def shape(self, path: str) -> dict[str, float]:
        from ..estimates.kind_features import instance_features

        return instance_features(self.load(path))

    def fingerprint(self, path: str) -> Any:
        return self.factory or self.load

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
