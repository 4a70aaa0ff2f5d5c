"""Exact search as a dimod sampler."""

import math
from collections.abc import Sequence
from typing import Any

import dimod
import numpy as np

import pebblpy

from ...anneal.finders.finder import Heuristic
from ...anneal.problems.formulation import Formulation
from ...anneal.problems.independent_set import IndependentSet
from ...anneal.problems.unconstrained import MaxCut, Qubo
from .formulations import exact_problem

PARAMETERS = ("num_reads", "time_limit", "seed", "workers", "comm")


class ExactSampler(dimod.Sampler):  # type: ignore[misc]
    """Finds the lowest states by branch and bound. The heuristic supplies incumbents."""

    proves = True
    """Tells `Formulation.solve` that `info` has the search's status and bound."""

    def __init__(self, heuristic: Heuristic = "auto") -> None:
        self.heuristic = heuristic

    @property
    def parameters(self) -> dict[str, list[str]]:
        return {name: [] for name in PARAMETERS}

    @property
    def properties(self) -> dict[str, Any]:
        return {"name": "exact"}

    def sample(
        self,
        bqm: dimod.BQM,
        *,
        num_reads: int | None = None,
        time_limit: float | str | None = None,
        seed: int | None = None,
        workers: int = 1,
        comm: "pebblpy.Communicator | None" = None,
        **unknown: Any,
    ) -> dimod.SampleSet:
        """The `num_reads` lowest distinct states, or by default one ground state.

        If a limit or a signal stops the search, ``info["proved"]`` is False. No state is ever
        lower than ``info["bound"]``.
        """
        self.remove_unknown_kwargs(**unknown)
        limits = {"time_limit": time_limit, "seed": seed, "workers": workers, "comm": comm}
        solutions, info = self._search(Qubo(bqm), num_reads, **limits)
        values, states = zip(*solutions, strict=True)
        energies = np.array(values, np.float64)
        return dimod.SampleSet.from_samples(list(states), bqm.vartype, energies, info=info)

    def search_directly(
        self, formulation: Formulation[Any], keywords: dict[str, Any]
    ) -> tuple[list[Any], dict[str, Any]] | None:
        """Solutions and `info`, for the formulations that have a search without a model."""
        if type(formulation) not in (MaxCut, IndependentSet):  # a subclass may change the model
            return None
        limits = {name: keywords[name] for name in PARAMETERS if name in keywords}
        solutions, info = self._search(formulation, **limits)
        return [solution for _, solution in solutions], info

    def _search(
        self, formulation: Formulation[Any], num_reads: int | None = None, **limits: Any
    ) -> tuple[Sequence[pebblpy.Solution[Any]], dict[str, Any]]:
        problem = exact_problem(formulation, self.heuristic)
        result = pebblpy.solve(problem, best=None if num_reads == 1 else num_reads, **limits)
        info = {name: getattr(result, name) for name in ("status", "nodes", "seconds")}
        info["bound"] = _rounded_down(formulation.sign * result.bound)
        return result.solutions, info | {"method": "exact", "proved": result.status == "optimal"}


def _rounded_down(bound: float) -> float:
    """Energies are doubles, but a very large bound is an integer or a fraction."""
    nearest = float(bound)
    return nearest if nearest <= bound else math.nextafter(nearest, -math.inf)
