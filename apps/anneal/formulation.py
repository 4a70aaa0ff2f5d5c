"""The one shape of a problem that is solved through a binary model."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar, Unpack

import pebblpy

from . import methods
from .limits import Keywords

if TYPE_CHECKING:
    import dimod

SolutionT = TypeVar("SolutionT")
Sample = Mapping[Hashable, int]


@dataclass(frozen=True)
class Answer(Generic[SolutionT]):
    value: float
    """In the problem's own sense."""
    solution: SolutionT
    method: str
    seconds: float


class Formulation(ABC, Generic[SolutionT]):
    sense: pebblpy.Sense = "minimize"

    @abstractmethod
    def model(self) -> "dimod.BQM | dimod.BinaryPolynomial":
        """An energy whose ground state decodes to an optimum."""

    @abstractmethod
    def decode(self, sample: Sample) -> SolutionT | None:
        """The solution in the problem's terms, repaired if need be. None rejects the sample."""

    @abstractmethod
    def check(self, solution: SolutionT) -> bool:
        """Whether it is feasible, judged without the model."""

    @abstractmethod
    def score(self, solution: SolutionT) -> float:
        """Its value, computed without the model."""

    def polish(self, solution: SolutionT) -> SolutionT:
        """A feasible solution that is no worse, found by local search."""
        return solution

    def solve(
        self, method: Any = "auto", *, polish: bool = True, **keywords: Unpack[Keywords]
    ) -> Answer[SolutionT]:
        raise NotImplementedError(methods)
