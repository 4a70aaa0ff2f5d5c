"""What all samplers share: dimod's interface, limits, workers, and keeping the best states."""

import math
from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, ClassVar, TypeVar, Unpack

import dimod
import numpy as np

import pebblpy
from pebblpy import InputError
from pebblpy.cores import one_blas_thread

from .best import BestStates
from .limits import Keywords, Limits
from .model import Floats, Ising, Model, Spins, in_vartype
from .ranks import Poll
from .run import Device, Run, reaches

T = TypeVar("T")
Search = Iterator[Spins | None]
"""Yields a batch of finished states, one in each row, or None every few milliseconds."""


class Sampler(dimod.Sampler, dimod.PolySampler):  # type: ignore[misc]
    """A method is a subclass that defines `search`. Its own settings go to its constructor."""

    name: ClassVar[str]
    takes_polynomials: ClassVar[bool] = False
    devices: ClassVar[tuple[Device, ...]] = ("cpu",)

    @abstractmethod
    def search(self, model: Any, run: Run) -> Search:
        """Yield batches for as long as is of use, from a model with at least one variable.

        The model is an `Ising`, or a `Polynomial` if the method takes those. The caller stops at
        a batch, so once ``run.over`` one must follow at once. Threads share `self` and `model`.
        """

    @property
    def parameters(self) -> dict[str, list[str]]:
        return {name: [] for name in Keywords.__annotations__}

    @property
    def properties(self) -> dict[str, Any]:
        return {"name": self.name, "devices": self.devices}

    def sample(self, bqm: dimod.BQM, **keywords: Unpack[Keywords]) -> dimod.SampleSet:
        """The best states found, lowest energy first. See `Limits` for the keywords."""
        if not isinstance(bqm, dimod.BQM):
            raise InputError(f"sample takes a dimod.BQM, not a {type(bqm).__name__}")
        return self._sample(bqm, Ising.from_bqm, keywords)

    def sample_poly(
        self, polynomial: dimod.BinaryPolynomial, **keywords: Unpack[Keywords]
    ) -> dimod.SampleSet:
        """Like `sample`, for terms of any order."""
        from .polynomial import Polynomial

        if not self.takes_polynomials:
            raise InputError(f"the method {self.name} takes only quadratic models")
        return self._sample(polynomial, Polynomial.from_dimod, keywords)

    def _sample(
        self, given: Any, convert: Callable[[Any, list[Hashable]], Model], keywords: Any
    ) -> dimod.SampleSet:
        started = pebblpy.clock()
        limits = Limits.from_keywords(self.remove_unknown_kwargs(**keywords))
        labels = list(given.variables)
        best = self.minimise(convert(given, labels), limits, started)
        vartype = getattr(given, "vartype", "DISCRETE")
        samples = in_vartype(best.states, vartype), labels
        info = {"method": self.name, "seconds": pebblpy.clock() - started}
        return dimod.SampleSet.from_samples(
            samples, vartype, best.energies, info=info, sort_labels=False
        )

    def minimise(self, model: Model, limits: Limits, started: float | None = None) -> BestStates:
        """`sample` on arrays. The time limit counts from `started`, by `pebblpy.clock`."""
        if limits.device not in self.devices:
            raise InputError(f"the method {self.name} does not run on the {limits.device}")
        runs = limits.runs(pebblpy.clock() if started is None else started)
        poll = Poll(limits.comm, runs[0].stopped) if limits.comm else None

        def work(run: Run) -> tuple[Spins, Floats]:
            best = limits.best_states(model)
            for _ in self.improve(best, model, run):
                if poll and run is runs[0]:
                    poll.look()
                if limits.progress and run is runs[0] and best.count:
                    limits.progress(best.lowest)
            return best.states, best.energies

        found = _on_threads(work, runs)
        if poll and limits.comm:
            poll.wait_for_all()
            found = [each for share in limits.comm.allgather(found) for each in share]
        merged = limits.best_states(model)
        for states, energies in found:
            merged.add(states, energies)
        return merged

    def improve(self, best: BestStates, model: Model, run: Run) -> Iterator[None]:
        """Add one worker's states to `best`, pausing every few milliseconds."""
        if model.size == 0:
            best.add(np.empty((run.reads or 1, 0), np.int8))
            return
        for batch in self.search(model, run):
            if batch is not None:
                best.add(batch)
                if reaches(best.lowest, run.target):
                    run.stopped.set()
            yield
            if batch is not None and (run.over or best.count >= (run.reads or math.inf)):
                return


def _on_threads(work: Callable[[Run], T], runs: list[Run]) -> list[T]:
    if len(runs) == 1:
        return [work(runs[0])]
    with one_blas_thread(), ThreadPoolExecutor(len(runs)) as threads:
        others = [threads.submit(work, run) for run in runs[1:]]
        try:
            return [work(runs[0]), *(other.result() for other in others)]
        except BaseException:
            runs[0].stopped.set()
            raise
