"""A priority queue of open nodes, or of the tokens that stand for them."""

import heapq
import math
from collections.abc import Iterator
from random import Random
from typing import Any

from .repository import Repository

OpenNode = tuple[float, int, Any]
"""A bound, a depth and the node."""


def best_bound(nodes: list[OpenNode]) -> float:
    return min(node[0] for node in nodes)


class Pool:
    """Gives the best bound first, the newest among equals; or breadth-first."""

    def __init__(self, repository: Repository, breadth_first: bool = False) -> None:
        self._repository = repository
        self._breadth_first = breadth_first
        self._heap: list[tuple[float, int, float, int, Any]] = []
        self._pushes = 0
        self._swept_at_push = 0
        self._swept_at_cutoff = math.inf
        self._least_bound = math.inf

    def __len__(self) -> int:
        return len(self._heap)

    def __iter__(self) -> Iterator[OpenNode]:
        return (entry[2:] for entry in self._heap)

    def push(self, bound: float, depth: int, node: Any) -> None:
        self._pushes += 1
        if self._breadth_first:
            self._least_bound = min(self._least_bound, bound)
            heapq.heappush(self._heap, (depth, self._pushes, bound, depth, node))
        else:
            heapq.heappush(self._heap, (bound, -self._pushes, bound, depth, node))

    def pop(self) -> OpenNode | None:
        """The next node that the cutoff does not prune."""
        while self._heap:
            entry = heapq.heappop(self._heap)
            if not self._repository.prunes(entry[2]):
                return entry[2:]
            if not self._breadth_first:
                self._heap.clear()
        return None

    def take(self, count: int, below: float = math.inf) -> list[OpenNode]:
        """Up to `count` of the next nodes, for as long as their bounds are below the limit."""
        taken: list[OpenNode] = []
        while len(taken) < count and self._heap and self._heap[0][2] < below:
            if node := self.pop():
                taken.append(node)
        return taken

    def share(self, count: int) -> list[OpenNode]:
        """Up to `count` nodes, every second one of the best, so that both sides get good ones."""
        if count >= len(self):
            return self.take(count)
        best = self.take(2 * count)
        alternating = 2 * max(len(best) - count, 0)
        for kept in best[:alternating:2]:
            self.push(*kept)
        return best[1:alternating:2] + best[alternating:]

    def sample(self, count: int, random: Random) -> Iterator[tuple[OpenNode, float]]:
        """Up to `count` nodes from each level of the heap, with how many each stands for."""
        first = 0
        while level := range(first, min(2 * first + 1, len(self._heap))):
            chosen = random.sample(level, count) if len(level) > count else level
            yield from ((self._heap[index][2:], len(level) / len(chosen)) for index in chosen)
            first = level.stop

    def bound(self) -> float:
        """No node here has a lower bound. After a forced `sweep`, one has this bound."""
        if not self._heap:
            return math.inf
        return self._least_bound if self._breadth_first else self._heap[0][2]

    def sweep(self, force: bool = False) -> None:
        """Drop pruned nodes, if enough has happened since the last time to pay for the pass."""
        pushes = self._pushes - self._swept_at_push
        stale = self._repository.cutoff < self._swept_at_cutoff or (self._breadth_first and pushes)
        if not stale or not (force or 2 * pushes >= len(self._heap)):
            return
        prunes = self._repository.prunes
        self._heap = [entry for entry in self._heap if not prunes(entry[2])]
        heapq.heapify(self._heap)
        self._least_bound = min((entry[2] for entry in self._heap), default=math.inf)
        self._swept_at_push, self._swept_at_cutoff = self._pushes, self._repository.cutoff
