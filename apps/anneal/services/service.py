"""What the services share: dimod's interface, the cap, waiting, and messages without secrets."""

import inspect
import logging
import time
from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol, Self, TypeVar

import dimod
import numpy as np
from numpy.typing import NDArray

import pebblpy
from pebblpy import InputError
from pebblpy.units import parse_duration

from ..core.limits import Limits
from ..core.model import Ising, Spins, in_vartype
from . import outstanding, spending

DEFAULT_PATIENCE = "1h"

AnswerT = TypeVar("AnswerT")
Answer_co = TypeVar("Answer_co", covariant=True)

log = logging.getLogger("pebblpy")


class Submission(Protocol[Answer_co]):
    def poll(self) -> Answer_co | None:
        """None until the service is done. After an error it is called again."""

    def cancel(self) -> None: ...


@dataclass(frozen=True)
class Reads:
    states: Spins
    info: dict[str, Any] = field(default_factory=dict)
    columns: dict[str, NDArray[Any]] = field(default_factory=dict)
    """More figures of each state."""


class ServiceSampler(dimod.Sampler):  # type: ignore[misc]
    """A service sees numbered spins only. Nothing is contacted until `sample`."""

    name: ClassVar[str]
    service: ClassVar[str]
    """Its name in messages."""
    paid = True

    def __init__(self, max_submissions: int | None, patience: float | str) -> None:
        self.max_submissions = spending.submission_cap(max_submissions)
        self.patience = parse_duration(patience)

    @abstractmethod
    def read(self, model: Ising, limits: Limits) -> Reads:
        """Sample a model that has a coefficient. Paid work goes through `submit`."""

    @abstractmethod
    def secrets(self) -> Iterable[str | None]:
        """What must not be shown, should an error quote it."""

    @classmethod
    def from_text(cls, text: str) -> Self:
        """From the solver or device, ``setting=number``, or several of these divided by commas."""
        first, *settings = inspect.signature(cls).parameters
        given: dict[str, Any] = {}
        for part in filter(None, map(str.strip, text.split(","))):
            name, equals, value = (word.strip() for word in part.partition("="))
            if name in settings:
                given[name] = _number_or_text(value)
            elif first in given or (equals and name.isidentifier()):
                raise InputError(
                    f"the method {cls.name} takes one {first} and values for {', '.join(settings)}"
                )
            else:
                given[first] = part
        return cls(**given)

    @property
    def parameters(self) -> dict[str, list[str]]:
        return {"time_limit": [], "num_reads": [], "seed": [], "comm": []}

    @property
    def properties(self) -> dict[str, Any]:
        return {"name": self.name, "paid": self.paid}

    def __deepcopy__(self, memo: Any) -> Self:
        return self  # scikit-learn's clone copies parameters, and a connection cannot be copied

    def sample(self, bqm: dimod.BQM, **keywords: Any) -> dimod.SampleSet:
        """All reads, lowest energy first. With `comm`, rank 0 submits and all get the result."""
        started = pebblpy.clock()
        limits = Limits.from_keywords(self.remove_unknown_kwargs(**keywords))
        labels = list(bqm.variables)
        model = Ising.from_bqm(bqm, labels)
        reads = pebblpy.on_root(limits.comm, lambda: self._read_safely(model, limits))
        energies = model.energies(reads.states)
        order = np.argsort(energies, kind="stable")
        return dimod.SampleSet.from_samples(
            (in_vartype(reads.states[order], bqm.vartype), labels),
            bqm.vartype,
            energies[order],
            info={"method": self.name, "seconds": pebblpy.clock() - started, **reads.info},
            sort_labels=False,
            **{name: column[order] for name, column in reads.columns.items()},
        )

    def submit(
        self, send: Callable[[], Submission[AnswerT]], running_seconds: float = 0
    ) -> AnswerT:
        """Pay, send and wait. Unless its answer comes, the submission is cancelled."""
        with outstanding.delaying_exit():
            self.charge()
            submission = send()
            try:
                return self._wait(submission.poll, running_seconds)
            except BaseException:
                self._cancel(submission)
                raise

    def charge(self) -> None:
        if pebblpy.signalled() or outstanding.unwanted():
            raise InputError(f"interrupted before anything was submitted to {self.service}")
        spending.ledger.charge(self.max_submissions, self.service)

    def _wait(self, poll: Callable[[], AnswerT | None], running_seconds: float) -> AnswerT:
        """Look less and less often. A poll that fails says nothing about the work."""
        started, reported = pebblpy.clock(), set()
        while True:
            try:
                if (answer := poll()) is not None:
                    return answer
            except Exception as error:  # the clients raise those of a dozen libraries
                if type(error) not in reported:
                    reported.add(type(error))
                    cause = self._cause(error)
                    log.warning("A poll of %s failed, and is retried: %s", self.service, cause)
            waited = pebblpy.clock() - started
            if pebblpy.signalled() or outstanding.unwanted():
                raise InputError(f"interrupted while waiting for {self.service}")
            if waited >= running_seconds + self.patience:
                raise InputError(
                    f"{self.service} gave no answer in {waited:.0f} s; set patience to wait longer"
                )
            time.sleep(min(0.01 + waited / 10, 1))

    def _cancel(self, submission: Submission[Any]) -> None:
        try:
            submission.cancel()
        except Exception as error:  # work that has begun cannot be cancelled
            log.warning("%s did not cancel the submission: %s", self.service, self._cause(error))

    def _cause(self, error: Exception) -> str:
        """On one line, and without secrets."""
        cause = str(error) or type(error).__name__
        for secret in filter(None, self.secrets()):
            cause = cause.replace(secret.strip(), "***")
        return " ".join(cause.split())

    def _read_safely(self, model: Ising, limits: Limits) -> Reads:
        if not (model.fields.any() or model.couplings.nnz):  # every state is a ground state
            return Reads(np.ones((limits.num_reads or 1, model.size), np.int8))
        if self.paid:
            spending.ledger.check(self.max_submissions)
        try:
            return self.read(model, limits)
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"{self.service} failed: {self._cause(error)}") from None


def withhold_debug_log(library: str) -> None:
    """Such a log quotes credentials, so it must be asked for by name, not through the root's."""
    logger = logging.getLogger(library)
    if logger.level == logging.NOTSET:
        logger.setLevel(logging.WARNING)


def _number_or_text(text: str) -> float | str:
    try:
        return int(text) if text.isdecimal() else float(text)
    except ValueError:
        return text
