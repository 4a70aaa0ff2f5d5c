"""The engine's view of an exact search: whole costs become values, and states solutions."""

from abc import abstractmethod
from collections.abc import Iterator
from fractions import Fraction
from itertools import repeat
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

import pebblpy
from pebblpy import context
from pebblpy.cores import one_blas_thread

from ...anneal.core.model import Spins
from ...anneal.finders.finder import Encoding, Finder, Heuristic, Steps
from ...anneal.problems.exact_numbers import Numbers
from ...anneal.problems.formulation import Formulation, SolutionT
from .rescaling import AnyNode, Rescaler, Rough, Terms
from .scale import Scale
from .visit import Expand, Visit

FIRST_SWEEPS = 100
FEW_VARIABLES, MANY_VARIABLES = 16, 500
"""With few, the search is quicker than an annealer. With many, it may well never end."""


class Outcome(NamedTuple):
    scale: Scale
    bound: int
    found: list[tuple[int, Spins]]
    children: list[AnyNode]


class ExactProblem(pebblpy.Problem[Any, SolutionT]):
    """`prepare` does all the work on a node, and the other methods read its `Outcome`."""

    releases_gil = True
    any_ties = True
    node_format = 1
    expand: Expand

    def __init__(
        self,
        formulation: Formulation[SolutionT],
        coefficients: Numbers,
        heuristic: Heuristic,
        bits: int = 0,
    ) -> None:
        """The costs of `terms_of` are `2**bits` times the values."""
        self.formulation, self.sense = formulation, formulation.sense
        self._coefficients = coefficients
        self._rescaler = rescaler = Rescaler(coefficients, self.terms_of, bits)
        self._graph: Any = rescaler.graph
        self._precision = rescaler.precision
        self.tolerance = float(self._precision.tolerance)
        finder = Finder.of(heuristic)
        self._finder = finder if self._graph.size > FEW_VARIABLES else None
        if self._graph.size > MANY_VARIABLES:
            self.least_heuristic_share = 0.5

    @abstractmethod
    def terms_of(self, whole: Numbers) -> Terms:
        """The costs to minimise, if the coefficients were these whole numbers."""

    @abstractmethod
    def solution_of(self, state: Spins) -> SolutionT:
        """A state of the whole graph in the formulation's terms."""

    @abstractmethod
    def multipliers(self, solution: SolutionT) -> Numbers:
        """For each coefficient, how it counts in the solution's value: as -1, 0 or 1."""

    @abstractmethod
    def normalised(self, solution: Any) -> SolutionT:
        """A user's solution as `solution_of` gives it. Raises `InputError` if it is infeasible."""

    def root(self) -> AnyNode:
        return self._rescaler.root()

    def prepare(self, node: AnyNode) -> Outcome:
        rounding = self._rescaler.round(node, self._is_wanted)
        enumerating = context().enumerating
        visit = Visit(rounding.node, rounding.graph, rounding.cutoff, enumerating, rounding.error)
        visit.scouting = visit.error > 0 and isinstance(node, Rough) and node.is_root
        with one_blas_thread():
            children = self.expand(visit)
        # The bound leaves out the states that were found, and those that are not wanted.
        bound = min(visit.bound, visit.cutoff, *(cost for cost, _ in visit.found))
        found = sorted(visit.found, key=itemgetter(0))
        open_ones = [] if visit.closed else [rounding.child(each, bound) for each in children]
        return Outcome(rounding.scale, bound, found, open_ones)

    def bound(self, node: Outcome) -> float:
        return self._reported(node.scale.least_value(node.bound))

    def solutions(self, node: Outcome) -> Iterator[tuple[float, SolutionT]]:
        for cost, state in node.found:
            if not self._is_wanted(node.scale.least_value(cost)):
                return
            yield self._scored(self.solution_of(state))

    def branch(self, node: Outcome) -> list[AnyNode]:
        return node.children

    def heuristic(self, seed: int) -> Steps:
        if self._finder:
            yield from self._finder.beside_search(self._encodings, seed, FIRST_SWEEPS)

    def tolerance_at(self, value: float) -> float:
        """`tolerance`, or less if that would be large beside the value."""
        tolerance: float = self._precision.tolerance_at(value)
        return tolerance

    def most_rounding_error(self, value: float) -> float:
        """Only the last rounding to a double, since bounds allow for the rest."""
        return self._precision.rounding_error(value)

    def checked_solution(self, value: float, solution: Any) -> tuple[float, SolutionT]:
        return self._scored(self.normalised(solution))

    def format_1_fingerprint(self) -> Any:
        """What checkpoints of format 1 hold. Their searches pruned by the scale's tolerance."""
        scale = self._rescaler.scale
        if scale.tolerance > self._precision.tolerance:
            return "a search whose rounding hid differences between coefficients"
        exponent = scale.unit.numerator.bit_length() - scale.unit.denominator.bit_length()
        return self._graph.fingerprint(), exponent

    def _encodings(self, _: np.random.Generator) -> Iterator[Encoding]:
        return repeat(Encoding(self.formulation.model(), self._decode))

    def _decode(self, sample: Any) -> tuple[float, SolutionT] | None:
        solution = self.formulation.decode(sample)
        return None if solution is None else self._scored(self.formulation.polish(solution))

    def _scored(self, solution: SolutionT) -> tuple[float, SolutionT]:
        return self._precision.total(self._coefficients * self.multipliers(solution)), solution

    def _reported(self, value: Fraction) -> float:
        """From the search's sense, in which lower is better, to the formulation's."""
        reported: float = self._precision.reported(value)
        return self.formulation.sign * reported

    def _is_wanted(self, value: Fraction) -> bool:
        return context().promising(self._reported(value))
