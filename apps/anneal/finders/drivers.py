"""Takes a sampler through one run, in pieces of a few milliseconds."""

import time
from collections.abc import Hashable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from threading import Event, Lock, Thread
from typing import Any

import dimod
import numpy as np

from pebblpy import InputError, Pause

from .. import methods
from ..core.best import BestStates
from ..core.model import Ising, Model, Spins, in_vartype
from ..core.polynomial import Polynomial
from ..core.run import Run
from ..core.sampler import Sampler
from ..services import outstanding

MOST_SAMPLES = 16
"""Of one run, that are decoded."""
POLL = Pause(0.01)
REST_PER_CPU_SECOND = 4
"""Keeps a thread to a fifth of the time, which is the most that the scheduler would give."""

Sampling = Iterator[Any]
"""Yields None or a `Pause` often, and samples in the form that the model's decoder expects."""


class Driver:
    """Our samplers pause by themselves. Any other is called on a thread, one call at a time."""

    def __init__(self, sampler: dimod.Sampler) -> None:
        if not hasattr(sampler, "parameters"):
            raise InputError(f"expected the name of a method or a dimod sampler, not {sampler!r}")
        self._sampler = sampler
        self.paid: bool = getattr(sampler, "paid", False)
        self.takes_polynomials = methods.takes_polynomials(sampler)
        self._line = Lock()
        self._rested_at = 0.0
        self._converted: tuple[Any, Model, list[Hashable]] | None = None
        self._warm: set[bool] = set()

    def run(self, model: Any, sweeps: int, rng: np.random.Generator) -> Sampling:
        """Whatever goes wrong in a foreign sampler is an `InputError`."""
        if not self._pauses(isinstance(model, Polynomial | dimod.BinaryPolynomial)):
            return self._call(model, {"num_sweeps": sweeps, "seed": int(rng.integers(2**31))})
        return self._improve(model, Run(rng, reads=1, sweeps=sweeps))

    def warm_up(self, polynomial: bool) -> None:
        if self._pauses(polynomial) and polynomial not in self._warm:
            self._warm.add(polynomial)
            tiny = dimod.BinaryPolynomial({"abc": 1}, "SPIN")
            model = tiny if polynomial else dimod.BQM.from_ising({}, {"ab": 1})
            with suppress(InputError):
                list(self.run(model, 1, np.random.default_rng(0)))

    def _pauses(self, polynomial: bool) -> bool:
        is_ours = isinstance(self._sampler, Sampler) and not self.paid
        return is_ours and (self.takes_polynomials or not polynomial)

    def _improve(self, given: Any, run: Run) -> Sampling:
        model, labels = (given, None) if isinstance(given, Model) else self._as_arrays(given)
        best = BestStates(model, MOST_SAMPLES)
        yield from self._sampler.improve(best, model, run)
        for state in {state.tobytes(): state for state in best.states}.values():
            if labels is None:
                yield state
            else:
                yield dict(zip(labels, in_vartype(state, given.vartype).tolist(), strict=True))

    def _as_arrays(self, given: Any) -> tuple[Model, list[Hashable]]:
        last = self._converted
        if not last or last[0] is not given:
            labels = list(given.variables)
            convert = Ising.from_bqm if isinstance(given, dimod.BQM) else Polynomial.from_dimod
            last = self._converted = given, convert(given, labels), labels
        return last[1:]

    def _call(self, model: Any, keywords: dict[str, int]) -> Sampling:
        reply: Future[list[Any]] = Future()
        abandoned = Event()
        while time.monotonic() < self._rested_at or not self._line.acquire(blocking=False):
            yield POLL
        # A daemon, unlike a pool's thread, does not keep the process from ending.
        Thread(target=self._answer, args=(reply, abandoned, model, keywords), daemon=True).start()
        try:
            while not reply.done():
                yield POLL
        finally:
            abandoned.set()
        yield from reply.result()

    def _answer(
        self, reply: Future[Any], abandoned: Event, model: Any, keywords: dict[str, int]
    ) -> None:
        outstanding.abandoned.set(abandoned)
        try:
            as_dimod = model.to_dimod() if isinstance(model, Ising | Polynomial) else model
            found = methods.sample(self._sampler, as_dimod, **keywords)
            samples = [_as_given(each, model) for each in found.aggregate().samples(MOST_SAMPLES)]
            reply.set_result(samples)
        except Exception as error:
            named = InputError(f"{type(error).__name__}: {error}")
            reply.set_exception(error if isinstance(error, InputError) else named)
        finally:
            self._rested_at = time.monotonic() + REST_PER_CPU_SECOND * time.thread_time()
            self._line.release()


def _as_given(sample: Any, model: Any) -> dict[Hashable, int] | Spins:
    if isinstance(model, Model):
        return np.array([1 if sample[index] > 0 else -1 for index in range(model.size)], np.int8)
    return {label: int(sample[label]) for label in model.variables}
