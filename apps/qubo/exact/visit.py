"""What the searches for spins and for independent sets share: nodes, and the work on one.

Every reduction and every branch merges variables, so a node needs to say only which literal of
its own small graph each of the instance's variables has become.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from pebblpy import context

from ...anneal.core.model import Spins
from .semidefinite import Start
from .spins import Integers, Literals, renamed, signs

BEYOND = 2**61
"""No cost is this far from 0."""
LARGEST_PART, NODES_PER_PART = 400, 200


class Node(NamedTuple):
    into: Literals
    start: Start | None = None
    splits: bool = True
    """False below a node with a separate part that was too hard to solve on the spot."""

    @classmethod
    def root(cls, size: int) -> "Node":
        return cls(2 * np.arange(size, dtype=np.int32))

    def merged(self, into: Literals) -> "Node":
        return Node(renamed(self.into, into), self.start and self.start.merged(into), self.splits)


@dataclass
class Visit:
    """The work on one node. Its graph, a `SpinGraph` or a `ConflictGraph`, shrinks on the way."""

    node: Node
    graph: Any
    cutoff: int
    """Only lower costs are wanted."""
    enumerating: bool = False
    error: int = 0
    """How far a state's cost may be from its value, unless that is negligible."""
    scouting: bool = False
    """Whether a first bound and solution may well show that the error is negligible."""
    bound: int = -BEYOND
    found: list[tuple[int, Spins]] = field(default_factory=list)
    """Costs, and states of the whole instance."""

    @property
    def keeps_all(self) -> bool:
        """Whether any state below the cutoff may matter, so that only bounds may drop one."""
        return self.enumerating or self.error > 0

    @property
    def closed(self) -> bool:
        return self.bound >= self.cutoff

    @property
    def over(self) -> bool:
        return self.closed or not context().seconds_left

    def close(self) -> None:
        self.bound = BEYOND

    def raise_bound(self, bound: int) -> None:
        self.bound = max(self.bound, bound)

    def offer(self, states: Spins) -> None:
        """Keep the wanted ones among some states of the present graph."""
        costs, into = self.graph.costs(states), self.node.into
        for row in np.argsort(costs, kind="stable"):
            if (cost := int(costs[row])) >= self.cutoff:
                return
            self.found.append((cost, states[row, into >> 1] * signs(into)))
            if not self.enumerating:
                self.cutoff = min(self.cutoff, cost + 2 * self.error)

    def merge(self, into: Literals | None) -> None:
        """None stands for a contradiction."""
        if into is None:
            self.close()
        else:
            self.node, self.graph = self.node.merged(into), self.graph.merged(into)

    def scout(self, optimise: Callable[["Visit"], object]) -> Spins | None:
        """Take a bound and a state, but no merges, from rules that keep just one optimum."""
        inner = Visit(Node.root(self.graph.size), self.graph, self.cutoff)
        optimise(inner)
        self.raise_bound(min(inner.bound, inner.cutoff))
        if not inner.found:
            return None
        state = inner.found[-1][1]
        self.offer(state[None])
        return state

    def apply(self, rules: Iterable[Callable[["Visit"], None]]) -> None:
        """Apply the rules in turn, and begin again whenever one has made the graph smaller."""
        size = None
        while size != self.graph.size:
            size = self.graph.size
            self.raise_bound(self.graph.floor)
            for rule in rules:
                if self.over or self.graph.size != size:
                    break
                rule(self)


Expand = Callable[[Visit], list[Node]]
"""Bounds a node and looks for solutions. It returns children, which count unless it is closed."""


def smaller_parts(visit: Visit, links: sparse.csr_array, without: int) -> list[Integers]:
    """The connected components once a variable is taken out, but for the largest."""
    if visit.keeps_all or not visit.node.splits:
        return []
    others = np.delete(np.arange(links.shape[0]), without)
    count, labels = connected_components(links[others][:, others], directed=False)
    if count < 2:
        return []
    parts = np.split(others[np.argsort(labels, kind="stable")], np.bincount(labels).cumsum()[:-1])
    return [part for part in sorted(parts, key=len)[:-1] if len(part) <= LARGEST_PART]


def solve_part(visit: Visit, variables: Integers, expand: Expand) -> Spins | None:
    """The best state of a separate part of the graph, if a short depth-first search proves it."""
    graph = visit.graph.induced(variables)
    stack, cutoff, best = [Node.root(graph.size)], BEYOND, None
    for _ in range(NODES_PER_PART):
        if visit.over:
            return None
        node = stack.pop()
        inner = Visit(node, graph.merged(node.into), cutoff)
        children = expand(inner)
        stack += [] if inner.closed else children[::-1]
        if inner.found:
            cutoff, best = inner.found[-1]
        if not stack:
            return best
    visit.node = visit.node._replace(splits=False)
    return None
