"""What the plain and the compiled node loop share: a pool, and a stack for diving."""

import math
from abc import ABC, abstractmethod
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import chain
from random import Random
from typing import Any, NamedTuple

from ..problem import Order
from .pool import OpenNode, Pool
from .repository import Repository

EXPANSIONS_KEPT = 16


class Expansion(NamedTuple):
    """What became of a node."""

    inherited_bound: float
    depth: int
    bound: float
    children: int


class Explorer(ABC):
    """Holds a rank's open nodes and expands them. The stack is always served before the pool."""

    def __init__(self, repository: Repository, order: Order) -> None:
        self.repository = repository
        self.order = order
        self.pool = Pool(repository, breadth_first=order == "breadth")
        self.short_of_memory = False
        self.expansions: dict[int, deque[Expansion]] = defaultdict(
            lambda: deque(maxlen=EXPANSIONS_KEPT)
        )
        """Some of the latest at each depth, if the loop is in Python."""

    @property
    def best_first(self) -> bool:
        """Whether the order is best-first, at least once any dive is over."""
        return self.order in ("best", "dive")

    @property
    def diving(self) -> bool:
        """Whether children stay on the stack."""
        until_solved = self.order == "dive" and self.repository.best == math.inf
        return self.order == "depth" or until_solved or self.short_of_memory

    def __len__(self) -> int:
        return len(self.pool) + self._stack_size()

    def __iter__(self) -> Iterator[OpenNode]:
        return chain(self.pool, self._stack_bottom(self._stack_size()))

    def bound(self) -> float:
        return min(self.pool.bound(), self._stack_bound())

    def sweep(self, force: bool = False) -> None:
        """Drop the nodes that the cutoff prunes: for certain only if forced."""
        if force and self._stack_size() and self.repository.prunes(self._stack_bound()):
            self._drop_stack_bottom(self._stack_size())
        self.pool.sweep(force)

    def give(self, count: int) -> list[OpenNode]:
        """Part with up to `count` nodes: those in the pool, then the shallowest on the stack."""
        given = self.pool.share(count)
        shallowest = self._unstack(min(count - len(given), self._stack_size() - 1))
        return given + [node for node in shallowest if not self.repository.prunes(node[0])]

    def take_all(self) -> list[OpenNode]:
        """Part with every node, in the order of the pool."""
        self._surface()
        return self.pool.take(len(self.pool))

    def sample(self, count: int, random: Random) -> Iterator[tuple[OpenNode, float]]:
        """The stack, and a sample of the pool, with how many nodes each stands for."""
        yield from ((node, 1.0) for node in self._stack_bottom(self._stack_size()))
        yield from self.pool.sample(count, random)

    def pack(self, node: Any) -> Any:
        """The node as data for the codec."""
        return node

    def unpack(self, data: Any) -> Any:
        return data

    def close(self) -> None:
        """Free the nodes and the workspace, though a traceback may hold on to this."""
        vars(self).clear()

    def _surface(self) -> None:
        """End a dive."""
        for node in self._unstack(self._stack_size()):
            self.pool.push(*node)

    def _unstack(self, count: int) -> list[OpenNode]:
        if count <= 0:
            return []
        nodes = self._stack_bottom(count)
        self._drop_stack_bottom(count)
        return nodes

    @abstractmethod
    def add_root(self) -> None: ...

    @abstractmethod
    def run(self, nodes: int, seconds: float) -> int:
        """Expand at most so many nodes, for about so long, and return how many it was."""

    @abstractmethod
    def follow_spine(self, head: OpenNode, nodes: int) -> tuple[int, list[OpenNode]]:
        """For a probe, in a depth-first explorer of its own: expand a node, then its last child,
        and so on, while there are two children or more, for at most so many nodes.

        Returns how many it was, and the children that it left, in the order of a search.
        """

    @abstractmethod
    def _stack_size(self) -> int: ...

    @abstractmethod
    def _stack_bound(self) -> float: ...

    @abstractmethod
    def _stack_bottom(self, count: int) -> list[OpenNode]: ...

    @abstractmethod
    def _drop_stack_bottom(self, count: int) -> None: ...
