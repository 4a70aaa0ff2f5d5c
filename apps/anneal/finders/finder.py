"""Runs a sampler for a search, and turns its samples into the problem's solutions.

Importing this loads no dimod, so a problem pays for that only once it makes a `Finder`.
"""

import logging
import math
import time
from collections.abc import Callable, Iterator
from itertools import count
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias, TypeGuard

import numpy as np

import pebblpy
from pebblpy import InputError, Pause, clock, context

from ..methods import sampler_for

if TYPE_CHECKING:
    import dimod

FIRST_SWEEPS = 32
LONGEST_WAIT = 1.0
"""Seconds before the search. A run that takes longer goes on beside it."""
SHARE_OF_WAITING = 0.2
"""The most of a time limit that is spent so."""

log = logging.getLogger("pebblpy")

Found = tuple[float, Any]
Steps = Iterator[Found | Pause | None]
Heuristic: TypeAlias = "str | dimod.Sampler | Finder | None"
"""A method's name or any sampler. None and "none" are no heuristic."""


class Encoding(NamedTuple):
    """A binary model of a problem or of a part of it, with low energies for good solutions."""

    model: Any
    """A `dimod.BQM` or `dimod.BinaryPolynomial`, or as arrays an `Ising` or `Polynomial`."""
    decode: Callable[[Any], Found | None]
    """Checks a sample, and gives the value and the solution. For arrays it gets a row of ±1."""


Encodings = Callable[[np.random.Generator], Iterator[Encoding]]
"""Gives an encoding for each run of the sampler."""


class Finder:
    """One may serve many searches, also at the same time. After a failure it finds nothing."""

    def __init__(self, method: "str | dimod.Sampler") -> None:
        from .drivers import Driver

        self.method = method
        self._driver = Driver(sampler_for(method))
        self._failed = Lock()
        self._seconds_slept = 0.0
        self._unfinished: dict[Encodings, Steps] = {}

    @classmethod
    def of(cls, heuristic: Heuristic) -> "Finder | None":
        if heuristic is None or (isinstance(heuristic, str) and heuristic.lower() == "none"):
            return None
        return heuristic if isinstance(heuristic, Finder) else cls(heuristic)

    def __reduce__(self) -> tuple[Any, ...]:
        return Finder, (self.method,)

    def __deepcopy__(self, _: Any) -> Self:
        return self

    @property
    def takes_polynomials(self) -> bool:
        """If not, long terms cost many added variables."""
        return self._driver.takes_polynomials

    def warm_up(self, polynomial: bool = False) -> None:
        """For `BaseProblem.warm_up`."""
        self._driver.warm_up(polynomial)

    def before_search(self, encodings: Encodings, sweeps: int = FIRST_SWEEPS) -> Iterator[Found]:
        """For `BaseProblem.initial_solutions`: one short run."""
        rng = np.random.default_rng(0)
        wait = min(LONGEST_WAIT - self._seconds_slept, SHARE_OF_WAITING * context().seconds_left)
        deadline = clock() + wait
        if wait <= 0 or not self._may_run() or not (encoding := next(encodings(rng), None)):
            return
        run = self._run(encoding, sweeps, rng)
        for found in run:
            if _is_solution(found):
                yield found
            elif clock() >= deadline or not context().seconds_left:
                self._unfinished = {encodings: run}
                return
            elif isinstance(found, Pause):
                time.sleep(found.seconds)
                self._seconds_slept += found.seconds  # many short searches share one wait

    def beside_search(
        self,
        encodings: Encodings,
        seed: int,
        sweeps: int = FIRST_SWEEPS,
        most_sweeps: int = 2**30,
        patience: float = math.inf,
    ) -> Steps:
        """For `BaseProblem.heuristic`: runs that double in length.

        It ends after `patience` runs in a row that find nothing wanted.
        """
        if context().rank == 0:
            yield from self._unfinished.pop(encodings, ())
        rng = np.random.default_rng([seed, 1])
        offered, last_gain = encodings(rng), 0
        for number in count(1):
            if number > last_gain + patience or not self._may_run():
                return
            if not (encoding := next(offered, None)):
                return
            sweeps = min(2 * sweeps, most_sweeps)
            for found in self._run(encoding, sweeps, rng):
                if _is_solution(found) and context().promising(found[0]):
                    last_gain = number
                yield found

    def _may_run(self) -> bool:
        # A rank of a launched job is also rank 0 of every search that it runs alone.
        is_first = context().rank == 0 and pebblpy.launcher_rank() == 0
        return not self._failed.locked() and (is_first or not self._driver.paid)

    def _run(self, encoding: Encoding, sweeps: int, rng: np.random.Generator) -> Steps:
        model, decode = encoding
        try:
            for sample in self._driver.run(model, sweeps, rng):
                yield sample if sample is None or isinstance(sample, Pause) else decode(sample)
        except InputError as error:
            if self._failed.acquire(blocking=False) and pebblpy.launcher_rank() == 0:
                log.warning("The search goes on without its sampler: %s", error)


def _is_solution(step: Found | Pause | None) -> TypeGuard[Found]:
    return step is not None and not isinstance(step, Pause)
