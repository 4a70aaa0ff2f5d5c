"""The engine's view of an exact search: whole costs become values, and states solutions."""

from abc import abstractmethod
from bisect import bisect_left
from collections.abc import Iterator
from itertools import repeat
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

import pebblpy
from pebblpy import context
from pebblpy.cores import one_blas_thread

from ...anneal.core.model import Spins
from ...anneal.finders.finder import Encoding, Finder, Heuristic, Steps
from ...anneal.problems.formulation import Formulation, SolutionT
from .scale import Scale
from .visit import BEYOND, Expand, Node, Visit

FIRST_SWEEPS = 100
FEW_VARIABLES, MANY_VARIABLES = 16, 500
"""With few, the search is quicker than an annealer. With many, it may well never end."""


class Outcome(NamedTuple):
    bound: int
    found: list[tuple[int, Spins]]
    children: list[Node]


class ExactProblem(pebblpy.Problem[Any, SolutionT]):
    """`prepare` does all the work on a node, and the other methods read its `Outcome`."""

    releases_gil = True
    any_ties = True
    expand: Expand

    def __init__(
        self, formulation: Formulation[SolutionT], graph: Any, scale: Scale, heuristic: Heuristic
    ) -> None:
        self.formulation, self.sense = formulation, formulation.sense
        self._graph, self._scale, self.tolerance = graph, scale, scale.tolerance
        finder = Finder.of(heuristic)
        self._finder = finder if graph.size > FEW_VARIABLES else None
        if graph.size > MANY_VARIABLES:
            self.least_heuristic_share = 0.5

    @abstractmethod
    def solution_of(self, state: Spins) -> SolutionT:
        """A state of the whole graph in the formulation's terms."""

    def root(self) -> Node:
        return Node.root(self._graph.size)

    def prepare(self, node: Node) -> Outcome:
        visit = Visit(node, self._graph.merged(node.into), self._cutoff(), context().enumerating)
        with one_blas_thread():
            children = self.expand(visit)
        # The bound leaves out the states that were found, and those that are not wanted.
        bound = min(visit.bound, visit.cutoff, *(cost for cost, _ in visit.found))
        found = sorted(visit.found, key=itemgetter(0))
        return Outcome(bound, found, [] if visit.closed else children)

    def bound(self, node: Outcome) -> float:
        return self._value(node.bound)

    def solutions(self, node: Outcome) -> Iterator[tuple[float, SolutionT]]:
        for cost, state in node.found:
            if not context().promising(self._value(cost)):
                return
            yield self._scored(self.solution_of(state))

    def branch(self, node: Outcome) -> list[Node]:
        return node.children

    def heuristic(self, seed: int) -> Steps:
        if self._finder:
            yield from self._finder.beside_search(self._encodings, seed, FIRST_SWEEPS)

    def fingerprint(self) -> Any:
        return self._graph.fingerprint(), self._scale.exponent

    def _encodings(self, _: np.random.Generator) -> Iterator[Encoding]:
        return repeat(Encoding(self.formulation.model(), self._decode))

    def _decode(self, sample: Any) -> tuple[float, SolutionT] | None:
        solution = self.formulation.decode(sample)
        return None if solution is None else self._scored(self.formulation.polish(solution))

    def _scored(self, solution: SolutionT) -> tuple[float, SolutionT]:
        return self.formulation.score(solution), solution

    def _value(self, cost: int) -> float:
        return self.formulation.sign * self._scale.least_value(cost)

    def _cutoff(self) -> int:
        """The least cost that the search does not want."""
        promising, costs = context().promising, range(-BEYOND, BEYOND)
        return bisect_left(costs, True, key=lambda cost: not promising(self._value(cost))) - BEYOND
