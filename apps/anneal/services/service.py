"""What the services share: dimod's interface, the cap, waiting, and messages without secrets."""

import inspect
import logging
import time
from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import dimod
import numpy as np
from numpy.typing import NDArray

import pebblpy
from pebblpy import InputError
from pebblpy.units import parse_duration

from ..core.limits import Limits
from ..core.model import Ising, Spins, in_vartype
from . import spending

DEFAULT_PATIENCE = "1h"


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
        """Sample a model that has a coefficient. Call `charge` just before submitting it."""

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

    def charge(self) -> None:
        if pebblpy.signalled():
            raise InputError(f"interrupted before anything was submitted to {self.service}")
        spending.ledger.charge(self.max_submissions, self.service)

    def wait(self, is_done: Callable[[], bool], running_seconds: float = 0) -> None:
        """Wait for submitted work, looking less and less often."""
        started = pebblpy.clock()
        while not is_done():
            waited = pebblpy.clock() - started
            if pebblpy.signalled():
                raise InputError(f"interrupted while waiting for {self.service}")
            if waited >= running_seconds + self.patience:
                raise InputError(
                    f"{self.service} gave no answer in {waited:.0f} s; set patience to wait longer"
                )
            time.sleep(min(0.01 + waited / 10, 1))

    def _read_safely(self, model: Ising, limits: Limits) -> Reads:
        if not (model.fields.any() or model.couplings.nnz):  # every state is a ground state
            return Reads(np.ones((limits.num_reads or 1, model.size), np.int8))
        if self.paid:
            spending.ledger.check(self.max_submissions)
        try:
            return self.read(model, limits)
        except InputError:
            raise
        except Exception as error:  # the clients raise those of a dozen libraries
            cause = str(error) or type(error).__name__
            for secret in filter(None, self.secrets()):
                cause = cause.replace(secret.strip(), "***")
            raise InputError(f"{self.service} failed: {' '.join(cause.split())}") from None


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
