"""Annealers cannot tell when they are done, so they are timed to a target."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import dimod

from pebblpy import InputError

from ...anneal import Formulation, NoSolutionError, read_formulation, sampler_for
from ..seeds import MAX_SEED
from .family import Family, Job, Outcome
from .parameters import Setting, describe, split_solver


@dataclass(frozen=True)
class Annealers(Family):
    """The methods of `pebblpy anneal`, timed until they reach an instance's target."""

    kind: str
    targets: Mapping[str, float] = field(default_factory=dict)
    """By path. Any other instance's is the value that ``auto`` finds within the cut-off."""
    layout: Mapping[str, Any] = field(default_factory=dict)
    """Keywords of `read_formulation`."""
    default_solver = "auto"

    @property
    def label(self) -> str:
        return f"annealing of {self.kind}"

    def features(self, path: str) -> dict[str, float]:
        from ..estimates.kind_features import quadratic_features

        model = self._read(path).model_for(dimod.NullSampler())
        if isinstance(model, dimod.BinaryPolynomial):
            model = dimod.make_quadratic(model, 1.0, model.vartype)
        return quadratic_features(model)

    def fingerprint(self, path: str) -> Any:
        return self.targets.get(path), sorted(self.layout.items())

    def target(self, path: str, cutoff: float) -> float:
        if path in self.targets:
            return self.targets[path]
        if (formulation := self._read(path)).bound is not None:
            return float(formulation.bound)
        return float(formulation.solve(time_limit=cutoff, seed=MAX_SEED).value)

    def warm_up(self, job: Job) -> None:
        name, fixed = split_solver(job.solver)
        sampler = sampler_for(str((fixed | job.setting).get("method", name)))
        if not getattr(sampler, "paid", False):
            super().warm_up(job)

    def solve(self, job: Job, name: str, parameters: Setting) -> Outcome:
        formulation = self._read(job.path)
        sampler = formulation.sampler_for(str(parameters.pop("method", name)))
        keywords: dict[str, Any] = {
            key: value for key, value in parameters.items() if key in sampler.parameters
        }
        if own := {key: value for key, value in parameters.items() if key not in keywords}:
            try:
                sampler = type(sampler)(**own)
            except (TypeError, ValueError) as error:
                raise InputError(f"{name} does not take {describe(own)}: {error}") from None
        keywords |= {"time_limit": job.cutoff, "seed": job.seed, "target": job.target}
        try:
            answer = formulation.solve(sampler, polish=False, **keywords)
        except NoSolutionError:
            return Outcome(job.cutoff, finished=False)
        target = formulation.bound if job.target is None else job.target
        reached = target is not None and formulation.reaches(answer.value, target)
        return Outcome(answer.seconds, reached and answer.status != "interrupted")

    def _read(self, path: str) -> Formulation[Any]:
        return read_formulation(self.kind, path, **self.layout)
