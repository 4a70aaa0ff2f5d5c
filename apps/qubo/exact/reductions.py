"""Rules that shrink a graph and keep one of its heaviest independent sets."""

import numpy as np

from pebblpy import context

from .conflicts import FALSE, TRUE, ConflictGraph
from .spins import Literals

LARGEST_DEGREE = 16
"""Vertices with more neighbours seldom set off a rule, and are slow to test."""
STEPS_PER_LOOK_AT_CLOCK = 256


class Reducer:
    def __init__(self, graph: ConflictGraph) -> None:
        heads, starts = graph.edges.indices.tolist(), graph.edges.indptr.tolist()
        self._near = {v: set(heads[starts[v] : starts[v + 1]]) for v in range(1, graph.size)}
        self._weights: list[int] = graph.weights.tolist()
        self._changed = list(self._near)
        self._links: list[tuple[int, int]] = []
        """Each vertex that has gone, with the literal that it became."""

    def reduce(self) -> Literals:
        """Apply the rules, the cheap ones first, and return the merge that they come to."""
        for worthless in [vertex for vertex in self._near if self._weights[vertex] <= 0]:
            self._remove(worthless, FALSE)
        untested, steps = list(self._near), 0
        while self._changed or untested:
            if steps % STEPS_PER_LOOK_AT_CLOCK == 0 and not context().seconds_left:
                break
            steps += 1
            if self._changed:
                if (vertex := self._changed.pop()) in self._near:
                    self._reduce_by_degree(vertex)
            elif (vertex := untested.pop()) in self._near and self._is_unconfined(vertex):
                self._remove(vertex, FALSE)

        into = [TRUE] * len(self._weights)
        for number, vertex in enumerate(self._near, start=1):
            into[vertex] = 2 * number
        for vertex, literal in reversed(self._links):
            into[vertex] = into[literal >> 1] ^ (literal & 1)
        return np.array(into, np.int32)

    def _reduce_by_degree(self, vertex: int) -> None:
        near, weights, weight = self._near[vertex], self._weights, self._weights[vertex]
        if len(near) > LARGEST_DEGREE:
            return
        if weight >= sum(map(weights.__getitem__, near)):
            for other in list(near):
                self._remove(other, FALSE)
            self._remove(vertex, TRUE)
        elif len(near) == 1:
            self._make_opposite(vertex, *near)
        elif len(near) == 2:
            small, large = sorted(near, key=lambda other: len(self._near[other]))
            if weight >= max(weights[small], weights[large]):
                self._fold(vertex, small, large)

    def _fold(self, vertex: int, small: int, large: int) -> None:
        """The vertex is as good as either of its two neighbours, so it yields only to both."""
        if small in self._near[large]:
            self._remove(small, FALSE)
            return
        self._near[large] |= self._near[small]
        for other in self._near[small]:
            self._near[other].add(large)
        self._weights[large] += self._weights[small]
        self._remove(small, 2 * large)
        self._make_opposite(vertex, large)

    def _make_opposite(self, leaf: int, stem: int) -> None:
        self._weights[stem] -= self._weights[leaf]
        self._remove(leaf, 2 * stem + 1)

    def _is_unconfined(self, vertex: int) -> bool:
        """Whether it is absurd that every best set has the vertex. This covers domination.

        `sure` would then be in every best set. A neighbour that is worth its neighbours in `sure`
        could replace them, unless the set has another of its neighbours.
        """
        near, weight_of = self._near, self._weights.__getitem__
        sure, excluded = {vertex}, set(near[vertex])
        rivals = list(excluded)
        while rivals:
            rival = rivals.pop()
            if len(near[rival]) > LARGEST_DEGREE:
                continue
            possible = near[rival] - excluded
            if weight_of(rival) >= sum(map(weight_of, possible)):
                return True
            others = possible - sure
            if len(others) == 1 and weight_of(rival) >= sum(map(weight_of, possible & sure)):
                if len(sure) == LARGEST_DEGREE:
                    return False
                sure |= others
                excluded |= near[others.pop()]
                rivals = list(excluded)
        return False

    def _remove(self, vertex: int, literal: int) -> None:
        self._links.append((vertex, literal))
        for other in self._near.pop(vertex):
            self._near[other].remove(vertex)
            self._changed.append(other)
