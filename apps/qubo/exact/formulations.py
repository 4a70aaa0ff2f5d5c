"""The three formulations as exact problems."""

from collections.abc import Hashable, Iterator
from typing import Any

import dimod
import numpy as np

from pebblpy import InputError

from ...anneal.core.descent import descended
from ...anneal.core.model import Spins
from ...anneal.finders.finder import Heuristic
from ...anneal.problems.exact_numbers import Numbers
from ...anneal.problems.formulation import Formulation, SolutionT
from ...anneal.problems.independent_set import IndependentSet
from ...anneal.problems.unconstrained import MaxCut, QuadraticTerms, Qubo
from . import set_search, spin_search
from .checks import check_independent, checked_nodes, checked_sample
from .conflicts import ConflictGraph
from .problem import FIRST_SWEEPS, MANY_VARIABLES, ExactProblem
from .spins import SpinTerms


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
        self._terms = terms = QuadraticTerms.of(bqm)
        self._labels, self._low = terms.labels, min(bqm.vartype.value)
        super().__init__(qubo, terms.coefficients, heuristic, bits=2 if self._low == 0 else 0)

    def terms_of(self, whole: Numbers) -> SpinTerms:
        spins, rows, columns = np.arange(len(self._labels)), self._terms.rows, self._terms.columns
        fields, weights, constant = whole[: len(spins)], whole[len(spins) : -1], whole[-1]
        if self._low == 0:
            constant = 4 * constant + 2 * fields.sum() + weights.sum()
            fields = 2 * fields
            np.add.at(fields, rows, weights)
            np.add.at(fields, columns, weights)
        first, second = np.append(rows + 1, spins + 1), np.append(columns + 1, 0 * spins)
        return SpinTerms(len(spins) + 1, first, second, np.append(weights, fields), int(constant))

    def solution_of(self, state: Spins) -> dict[Hashable, int]:
        values = np.where(state[1:] == state[0], 1, self._low)
        return dict(zip(self._labels, values.tolist(), strict=True))

    def multipliers(self, solution: dict[Hashable, int]) -> Numbers:
        return self._terms.multipliers(solution)

    def normalised(self, solution: Any) -> dict[Hashable, int]:
        return checked_sample(solution, self._labels, self._low)

    def fingerprint(self) -> Any:
        ends = self._terms.rows, self._terms.columns
        return self._labels, self._low, ends, _as_data(self._coefficients)


class ExactMaxCut(_SpinProblem[list[Hashable]]):
    def __init__(self, cut: MaxCut, heuristic: Heuristic) -> None:
        self._given = given = cut.graph
        proper = given.tails != given.heads
        self._tails, self._heads = given.tails[proper], given.heads[proper]
        super().__init__(cut, cut.exact_weights[proper], heuristic, bits=1)

    def terms_of(self, whole: Numbers) -> SpinTerms:
        size = max(self._given.size, 1)
        return SpinTerms(size, self._tails, self._heads, whole, -int(whole.sum()))

    def solution_of(self, state: Spins) -> list[Hashable]:
        return self._given.labels(state[: self._given.size] == state[0])

    def multipliers(self, solution: list[Hashable]) -> Numbers:
        side = self._given.mask(solution)
        return np.asarray(side[self._tails] != side[self._heads], np.int8)

    def normalised(self, solution: Any) -> list[Hashable]:
        side = checked_nodes(solution, self._given)
        return self._given.labels(side == side[:1])

    def fingerprint(self) -> Any:
        ends = np.sort([self._tails, self._heads], axis=0)
        order = np.lexsort([self._coefficients.astype(np.float64), *ends])
        return list(self._given.nodes), ends[:, order], _as_data(self._coefficients[order])


class ExactIndependentSet(ExactProblem[list[Hashable]]):
    expand = staticmethod(set_search.expand)

    def __init__(self, sets: IndependentSet, heuristic: Heuristic) -> None:
        self._given, self._eligible = sets.graph, np.flatnonzero(sets.eligible).astype(np.int32)
        self._conflicts = sets.conflicts
        super().__init__(sets, sets.exact_weights[self._eligible], heuristic)

    def terms_of(self, whole: Numbers) -> ConflictGraph:
        tails, heads = self._conflicts[self._eligible][:, self._eligible].nonzero()
        return ConflictGraph.from_arcs(tails + 1, heads + 1, np.insert(whole, 0, 0))

    def solution_of(self, state: Spins) -> list[Hashable]:
        return self._given.labels(self._eligible[state[1:] > 0])

    def multipliers(self, solution: list[Hashable]) -> Numbers:
        return self._given.mask(solution)[self._eligible].view(np.int8)

    def normalised(self, solution: Any) -> list[Hashable]:
        chosen = checked_nodes(solution, self._given)
        check_independent(chosen, self._given)
        return self._given.labels(chosen)

    def fingerprint(self) -> Any:
        labels = self._given.labels(self._eligible)
        return labels, *self._graph.arcs, _as_data(self._coefficients)

    def initial_solutions(self) -> Iterator[tuple[float, list[Hashable]]]:
        yield self._scored(self.formulation.polish([]))

    def warm_up(self) -> None:
        set_search.warm_up()


def _as_data(coefficients: Numbers) -> Any:
    """An array of Python's numbers is not plain data."""
    return coefficients.tolist() if coefficients.dtype == object else coefficients
