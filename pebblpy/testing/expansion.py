"""One node's expansion, taken out of the search so that it can be repeated and compared."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..clock import clock
from ..context import speaking_for
from ..errors import ProblemError
from ..nesting import deep_copy
from ..options import Options
from ..problem import BaseProblem, DivisibleProblem
from ..result import Solution
from ..search.repository import Repository, as_number
from ..search.view import RepositoryView


class Child(NamedTuple):
    node: Any
    bound: float | None = None
    """A compiled step pushes it with the child. A plain node gives its own when it is expanded."""


@dataclass(frozen=True)
class Expansion:
    bound: float | None
    solutions: list[Solution[Any]]
    identities: list[Any]
    children: list[Child]
    """In the order of the search."""


class Witness(Repository):
    """Notes all that it is offered. In an enumeration it prunes only what has no solution."""

    def __init__(self, problem: BaseProblem[Any], enumerating: bool) -> None:
        super().__init__(problem, Options())
        self.enumerating = enumerating
        self.offered: list[Solution[Any]] = []

    def begin(self, incumbent: Solution[Any] | None) -> None:
        self.restart_from([])
        if incumbent:
            super().offer(*incumbent)
        self.offered = []

    def offer(self, value: float, solution: Any) -> None:
        if value != value:
            raise ProblemError(f"the solution {solution!r:.200} has the value NaN")
        self.offered.append(Solution(as_number(value), deep_copy(solution)))
        if not self.enumerating:
            super().offer(value, solution)

    def _update_limits(self) -> None:
        if self.enumerating:
            self.below = self.cutoff = self.sharp_cutoff = math.inf
        else:
            super()._update_limits()


class Moment(RepositoryView):
    """What `context()` answers during an expansion."""

    def __init__(self, expander: "Expander", rank: int) -> None:
        super().__init__(expander.witness)
        self._expander = expander
        self.rank, self.ranks = rank, 2

    @property
    def ramping_up(self) -> bool:
        return isinstance(self._expander.problem, DivisibleProblem)

    @property
    def seconds_left(self) -> float:
        self._expander.watches_the_clock = True
        return max(self._expander.deadline - clock(), 0.0)


class Expander(ABC):
    """Expands any node as the engine would if it held a given incumbent."""

    def __init__(self, problem: BaseProblem[Any], enumerating: bool) -> None:
        self.problem = problem
        self.witness = Witness(problem, enumerating)
        self.deadline = math.inf
        self.watches_the_clock = False

    @property
    def hurried(self) -> bool:
        """Whether the problem may have cut its work short, and so given another answer."""
        return self.watches_the_clock and clock() >= self.deadline

    def expand(self, node: Any, incumbent: Solution[Any] | None, rank: int = 0) -> Expansion:
        self.witness.begin(incumbent)
        with speaking_for(self.moment(rank)):
            return self._expansion(*self._expand(node))

    def moment(self, rank: int = 0) -> Moment:
        return Moment(self, rank)

    def pack(self, node: Any) -> Any:
        return node

    def _expansion(self, bound: float | None, children: list[Child]) -> Expansion:
        solutions = self.witness.offered
        identities = [self.problem.identity(solution) for _, solution in solutions]
        return Expansion(bound, solutions, identities, children)

    @abstractmethod
    def root(self) -> Any: ...

    @abstractmethod
    def _expand(self, node: Any) -> tuple[float | None, list[Child]]:
        """The node's own bound and its children. Solutions go to the witness."""
