"""The three formulations as exact problems."""

import math
from collections.abc import Hashable, Iterator
from typing import Any

import dimod
import numpy as np

from pebblpy import InputError

from ...anneal.core.descent import descended
from ...anneal.core.model import Spins
from ...anneal.finders.finder import Heuristic
from ...anneal.problems.formulation import Formulation, SolutionT
from ...anneal.problems.independent_set import IndependentSet
from ...anneal.problems.unconstrained import MaxCut, Qubo
from . import set_search, spin_search
from .conflicts import ConflictGraph
from .problem import FIRST_SWEEPS, MANY_VARIABLES, ExactProblem
from .scale import Scale
from .spins import SpinGraph


def exact_problem(
    formulation: Formulation[Any], heuristic: Heuristic = "auto"
) -> ExactProblem[Any]:
    """A problem for `pebblpy.solve`, with the formulation's own sense, values and solutions.

    The heuristic, a method's name or a dimod sampler, finds incumbents. None turns it off.
    """
    if isinstance(formulation, Qubo):
        return ExactQubo(formulation, heuristic)
    if isinstance(formulation, MaxCut):
        return ExactMaxCut(formulation, heuristic)
    if isinstance(formulation, IndependentSet):
        return ExactIndependentSet(formulation, heuristic)
    raise InputError(
        f"expected a Qubo, a MaxCut or an IndependentSet, not {type(formulation).__name__}. "
        'Other formulations have solve("exact")'
    )


class _SpinProblem(ExactProblem[SolutionT]):
    expand = staticmethod(spin_search.expand)

    def initial_solutions(self) -> Iterator[tuple[float, SolutionT]]:
        ising = self._graph.ising
        state = descended(ising, np.ones((1, ising.size), np.int8))[0]
        yield self._scored(self.solution_of(state))
        # Elsewhere the root goes first, as it often ends the search.
        if self._finder and ising.size > MANY_VARIABLES:
            yield from self._finder.before_search(self._encodings, FIRST_SWEEPS)

    def warm_up(self) -> None:
        spin_search.warm_up()
        if self._finder and self._graph.size > MANY_VARIABLES:
            self._finder.warm_up()


class ExactQubo(_SpinProblem[dict[Hashable, int]]):
    """Fields become couplings to an added spin 0, and variables are read relative to that one."""

    def __init__(self, qubo: Qubo, heuristic: Heuristic) -> None:
        bqm = qubo.model()
        if not isinstance(bqm, dimod.BQM):
            raise InputError("exact search takes only quadratic models: see dimod.make_quadratic")
        self._labels, self._low = list(bqm.variables), min(bqm.vartype.value)
        linear, (rows, columns, biases), offset = bqm.to_numpy_vectors(self._labels)
        self._terms = linear, rows, columns, biases, offset
        scale = Scale.fitting(linear, biases, offset)
        fields, weights, constant = scale.whole(linear), scale.whole(biases), scale.whole(offset)
        if bqm.vartype is dimod.BINARY:
            constant = 4 * constant + 2 * fields.sum() + weights.sum()
            fields, scale = 2 * fields, scale.finer(2)
            np.add.at(fields, rows, weights)
            np.add.at(fields, columns, weights)
        spins = np.arange(len(fields))
        first, second = np.append(rows + 1, spins + 1), np.append(columns + 1, 0 * spins)
        weights = np.append(weights, fields)
        graph = SpinGraph.from_edges(len(spins) + 1, first, second, weights, int(constant))
        super().__init__(qubo, graph, scale, heuristic)

    def solution_of(self, state: Spins) -> dict[Hashable, int]:
        values = np.where(state[1:] == state[0], 1, self._low)
        return dict(zip(self._labels, values.tolist(), strict=True))

    def _scored(self, solution: dict[Hashable, int]) -> tuple[float, dict[Hashable, int]]:
        """The errors of dimod's running sum would outgrow the tolerance on a large model."""
        linear, rows, columns, biases, offset = self._terms
        x = np.array([solution[label] for label in self._labels], np.int8)
        terms = np.hstack([linear * x, biases * (x[rows] * x[columns]), offset])
        return math.fsum(terms[terms != 0].tolist()), solution


class ExactMaxCut(_SpinProblem[list[Hashable]]):
    def __init__(self, cut: MaxCut, heuristic: Heuristic) -> None:
        self._given = given = cut.graph
        proper = given.tails != given.heads
        scale = Scale.fitting(given.weights[proper])
        weights = scale.whole(given.weights[proper])
        ends = given.tails[proper], given.heads[proper]
        graph = SpinGraph.from_edges(max(given.size, 1), *ends, weights, -int(weights.sum()))
        super().__init__(cut, graph, scale.finer(1), heuristic)

    def solution_of(self, state: Spins) -> list[Hashable]:
        return self._given.labels(state[: self._given.size] == state[0])


class ExactIndependentSet(ExactProblem[list[Hashable]]):
    expand = staticmethod(set_search.expand)

    def __init__(self, sets: IndependentSet, heuristic: Heuristic) -> None:
        self._given, self._eligible = sets.graph, np.flatnonzero(sets.eligible).astype(np.int32)
        scale = Scale.fitting(sets.weights[self._eligible])
        tails, heads = sets.conflicts[self._eligible][:, self._eligible].nonzero()
        weights = np.append(0, scale.whole(sets.weights[self._eligible]))
        graph = ConflictGraph.from_arcs(tails + 1, heads + 1, weights)
        super().__init__(sets, graph, scale, heuristic)

    def solution_of(self, state: Spins) -> list[Hashable]:
        return self._given.labels(self._eligible[state[1:] > 0])

    def initial_solutions(self) -> Iterator[tuple[float, list[Hashable]]]:
        yield self._scored(self.formulation.polish([]))

    def warm_up(self) -> None:
        set_search.warm_up()
