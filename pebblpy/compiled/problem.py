"""What a compiled application supplies."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from ..problem import BaseProblem, Order, SolutionT
from .loop import Search, Words


class CompiledProblem(BaseProblem[SolutionT], ABC):
    """A problem whose nodes are rows of 64-bit integers, expanded by one compiled step."""

    order: Order = "depth"
    releases_gil = True

    step: Callable[[Any, Words, Search], None]
    """A `kernel` ``step(data, node, search)``, wrapped in `staticmethod`.

    It bounds the node, calls `offer` for solutions and `push` for children. Both copy their
    words, so the step may edit `node` and pass it on.
    """

    solution_words: int
    """How many words of its argument `offer` keeps."""

    hint_words: int = 0
    """How many words at the end of a node point into the workspace.

    A child keeps its hints only while it waits on the stack where its parent put it, so that
    the steps in between were all for its parent's descendants. Otherwise they are zero, as are
    those of every node below it, and the step must rebuild what it needs.
    """

    nodes_per_dive: int = 2000
    """In the orders other than depth-first, how many nodes pass between visits to the pool."""

    @abstractmethod
    def root(self) -> Words:
        """The node that holds every solution, with its hint words."""

    @abstractmethod
    def workspace(self) -> tuple[Any, ...]:
        """The step's `data`: a plain tuple of numbers and arrays, made once for each worker.

        The probes behind a forecast get one of their own.
        """

    @abstractmethod
    def decode(self, value: float, words: Words) -> tuple[float, SolutionT]:
        """Turn what the step offered into a solution, with its value to the last digit."""
