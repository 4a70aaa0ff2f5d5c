"""What a user writes: a root, a bound, a branching and the feasible solutions."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, Literal, NamedTuple, TypeVar, final

Sense = Literal["minimize", "maximize"]
Order = Literal["best", "depth", "breadth", "dive"]

NodeT = TypeVar("NodeT")
SolutionT = TypeVar("SolutionT")


class Pause(NamedTuple):
    """From a heuristic: it has nothing to do for so long, and the search may have its time."""

    seconds: float


class BaseProblem(Generic[SolutionT]):
    """What plain and compiled problems have in common. All of it is optional.

    A problem holds the instance and nothing that the search changes. Values and bounds are in
    the problem's own sense, and a solution travels as a pair ``(value, solution)``.
    """

    sense: Sense = "minimize"

    order: Order = "best"
    """The search order when the caller names none."""

    tolerance: float | None = None
    """Values this close are ties. None is 1e-12 of the value, but whole numbers are exact."""

    any_ties: bool = False
    """Whether, with ``best=k``, any of the solutions that tie with the k-th will do.

    Otherwise the search visits them all, so that every run lists the same ones.
    """

    least_heuristic_share: float = 0.01
    """The share of the time, below 1, that `heuristic` gets however small the gap is."""

    releases_gil: bool = False
    """Whether the work is done outside the GIL, so that ``workers=N`` is of use."""

    node_format: int = 1
    """Raise it when nodes change their meaning. No checkpoint with another number is resumed."""

    def initial_solutions(self) -> Iterable[tuple[float, SolutionT]]:
        """Solutions found before the search, on rank 0."""
        return ()

    def heuristic(self, seed: int) -> Iterator[tuple[float, SolutionT] | Pause | None]:
        """Look for solutions beside the search, yielding one or None every few milliseconds."""
        return iter(())

    def identity(self, solution: SolutionT) -> Any:
        """What makes two solutions the same one. It also orders ties in an enumeration."""
        return solution

    def checked_solution(self, value: float, solution: Any) -> tuple[float, SolutionT]:
        """Check a solution that this search did not find, such as one given in ``start``.

        Parameters
        ----------
        value : float
            The value that is claimed for it.
        solution : object
            The solution, in any form that a user might give.

        Returns
        -------
        tuple
            Its true value, and the solution in the form that the search would give it.

        Raises
        ------
        InputError
            If it is not feasible.
        """
        return value, solution

    def most_rounding_error(self, value: float) -> float:
        """The most by which the problem's own rounding can move a value or a bound near this one.

        The result's bound allows for it. If it is large beside the answer, the status is ``gap``.
        """
        return 0

    def exchange(self, received: Sequence[Any]) -> Any:
        """Take what other ranks have shared, and return data to share with them, or None."""
        return None

    def fingerprint(self) -> Any:
        """The data that makes this instance, which checkpoints and other ranks must match.

        None stands for all the attributes, and the variables that the methods read. The code is
        compared either way.
        """
        return None

    def warm_up(self) -> None:
        """Call each compiled function once. Rank 0 goes first, and the others load its cache."""


class Problem(BaseProblem[SolutionT], ABC, Generic[NodeT, SolutionT]):
    """A problem in plain Python. Nodes are values: methods return new ones and change none."""

    @abstractmethod
    def root(self) -> NodeT:
        """The node that holds every solution."""

    @abstractmethod
    def bound(self, node: NodeT) -> float:
        """A value that no solution in the node beats."""

    @abstractmethod
    def solutions(self, node: NodeT) -> Iterable[tuple[float, SolutionT]]:
        """Any feasible solutions that are at hand in the node."""

    @abstractmethod
    def branch(self, node: NodeT) -> Iterable[NodeT]:
        """Children that hold all the node's other solutions, the most promising first."""

    def prepare(self, node: NodeT) -> NodeT:
        """Add to a node what `bound`, `solutions` and `branch` all need, such as an LP solution."""
        return node

    def tolerance_at(self, value: float) -> float | None:
        """Define it, in place of `tolerance`, for one that depends on the value.

        It vouches that bounds are rounded outward, so lists then allow for no error in them.
        """
        return self.tolerance

    def pack(self, node: NodeT) -> Any:
        """The node as plain data, if it holds other things."""
        return node

    def unpack(self, data: Any) -> NodeT:
        """The inverse of `pack`."""
        node: NodeT = data
        return node


class DivisibleProblem(Problem[NodeT, SolutionT]):
    """A problem whose work on one node splits into pieces, which ranks share during ramp-up."""

    @abstractmethod
    def pieces(self, node: NodeT) -> int:
        """How many pieces the node's work has."""

    @abstractmethod
    def examine(self, node: NodeT, pieces: range) -> Any:
        """Do some of the pieces, at least one, and return a finding."""

    def merge(self, first: Any, second: Any) -> Any:
        """Combine two findings. The grouping and order of the merges must not matter."""
        return min(first, second)

    @abstractmethod
    def conclude(self, node: NodeT, finding: Any) -> NodeT:
        """The node with the merged finding added. That is None for a node with no pieces."""

    def crossover(self, open_nodes: int, speed_up: float) -> bool:
        """Whether ramp-up should end, and the ranks go on with nodes of their own.

        `speed_up` is how many times faster a node has been when divided, as measured so far. It
        is at most the number of ranks or of pieces. With more nodes open, one each is faster.
        """
        return open_nodes >= speed_up

    @final
    def prepare(self, node: NodeT) -> NodeT:
        pieces = range(self.pieces(node))
        return self.conclude(node, self.examine(node, pieces) if pieces else None)
