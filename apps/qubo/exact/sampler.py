"""Exact search as a dimod sampler."""

import math
from typing import Any

import dimod
import numpy as np

import pebblpy

from ...anneal.finders.finder import Heuristic
from ...anneal.problems.unconstrained import Qubo
from .formulations import ExactQubo

PARAMETERS = ("num_reads", "time_limit", "seed", "workers", "comm")


class ExactSampler(dimod.Sampler):  # type: ignore[misc]
    """Finds the lowest states by branch and bound. The heuristic supplies incumbents."""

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
        result = pebblpy.solve(
            ExactQubo(Qubo(bqm), self.heuristic),
            best=None if num_reads == 1 else num_reads,
            time_limit=time_limit,
            seed=seed,
            workers=workers,
            comm=comm,
        )
        info = {name: getattr(result, name) for name in ("status", "nodes", "seconds")}
        info["bound"] = _rounded_down(result.bound)
        info |= {"method": "exact", "proved": result.status == "optimal"}
        values, states = zip(*result.solutions, strict=True)
        energies = np.array(values, np.float64)
        return dimod.SampleSet.from_samples(list(states), bqm.vartype, energies, info=info)


def _rounded_down(bound: float) -> float:
    """Energies are doubles, but a very large bound is an integer or a fraction."""
    nearest = float(bound)
    return nearest if nearest <= bound else math.nextafter(nearest, -math.inf)
