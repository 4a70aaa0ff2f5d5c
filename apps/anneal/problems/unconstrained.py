"""The problems in which every state of the model is a solution."""

import math
from collections.abc import Hashable
from itertools import starmap
from typing import TYPE_CHECKING, NamedTuple

import dimod
import numpy as np
from scipy import sparse

from pebblpy import InputError
from pebblpy.checks import check_whole

from ..core.model import bqm_from, check_finite
from .exact_numbers import FEW_TERMS, Numbers, cancels, exact_numbers, exact_sum, exact_weights
from .formulation import Formulation, Sample, values_in
from .graph import Graph, Indices

if TYPE_CHECKING:
    import networkx as nx

MOST_SK_SPINS = 2**14


class QuadraticTerms(NamedTuple):
    """A quadratic model as arrays."""

    labels: list[Hashable]
    rows: Indices
    columns: Indices
    coefficients: Numbers
    """The linear ones, the quadratic ones, and the offset."""

    @classmethod
    def of(cls, bqm: dimod.BQM) -> "QuadraticTerms":
        labels = list(bqm.variables)
        linear, (rows, columns, biases), offset = bqm.to_numpy_vectors(labels)
        coefficients = np.hstack([linear, biases, offset]).astype(np.float64)
        check_finite(coefficients)
        if bqm.dtype == object:
            pairs = (
                (labels[row], labels[column]) for row, column in zip(rows, columns, strict=True)
            )
            given = [*map(bqm.get_linear, labels), *starmap(bqm.get_quadratic, pairs), bqm.offset]
            coefficients = exact_numbers(given, coefficients)
        return cls(labels, rows, columns, coefficients)

    def multipliers(self, sample: Sample) -> Numbers:
        """For each coefficient, how it counts in the sample's energy: as -1, 0 or 1."""
        x = np.array([sample[label] for label in self.labels], np.int8)
        return np.hstack([x, x[self.rows] * x[self.columns], np.int8(1)])


class Qubo(Formulation[dict[Hashable, int]]):
    """Minimise a dimod model as it is. A solution maps each variable to its value."""

    def __init__(self, model: "dimod.BQM | dimod.BinaryPolynomial") -> None:
        if not isinstance(model, dimod.BQM | dimod.BinaryPolynomial):
            raise InputError(f"expected a dimod model, not {type(model).__name__}")
        self._model = model

    def model(self) -> "dimod.BQM | dimod.BinaryPolynomial":
        return self._model

    def decode(self, sample: Sample) -> dict[Hashable, int]:
        return {variable: int(sample[variable]) for variable in self._model.variables}

    def check(self, solution: dict[Hashable, int]) -> bool:
        complete = solution.keys() == set(self._model.variables)
        return complete and set(solution.values()) <= self._model.vartype.value

    def score(self, solution: dict[Hashable, int]) -> float:
        model = self._model
        if isinstance(model, dimod.BinaryPolynomial):
            signed = (
                bias * math.prod(map(solution.__getitem__, term)) for term, bias in model.items()
            )
            return math.fsum(signed)
        if model.num_interactions > FEW_TERMS:
            row = np.array([list(solution.values())], np.int8)
            energy = float(model.energies((row, list(solution)), dtype=np.float64)[0])
            if not cancels(energy, max(map(abs, [model.offset, *model.linear.values()]))):
                return energy
        terms = QuadraticTerms.of(model)
        return exact_sum(terms.coefficients * terms.multipliers(solution))


class MaxCut(Formulation[list[Hashable]]):
    """Split the nodes so that the edges between the sides weigh the most.

    A solution lists the side that has the graph's first node.
    """

    sense = "maximize"

    def __init__(self, graph: "Graph | nx.Graph", weight: str | None = "weight") -> None:
        self.graph = Graph.of(graph, weight)
        self.exact_weights: Numbers = self.graph.weights
        if not isinstance(graph, Graph):
            given = (data.get(weight, 1) for _, _, data in graph.edges(data=True))
            self.exact_weights = exact_weights(given, self.graph.weights)

    def model(self) -> dimod.BQM:
        halves = sparse.triu(self.graph.adjacency) / 2
        return bqm_from(np.zeros(self.graph.size), halves, -halves.data.sum(), "SPIN")

    def decode(self, sample: Sample) -> list[Hashable]:
        spins = values_in(sample, self.graph.size)
        return self.graph.labels(spins == spins[:1])

    def check(self, solution: list[Hashable]) -> bool:
        return self.graph.has_once(solution)

    def score(self, solution: list[Hashable]) -> float:
        side = self.graph.mask(solution)
        return exact_sum(self.exact_weights[side[self.graph.tails] != side[self.graph.heads]])


def sherrington_kirkpatrick(n: int, seed: int | None = None) -> Qubo:
    """The spin glass ``-sum(J[i, j] s[i] s[j] for i < j)``, with J normal of variance 1 / n."""
    check_whole("n", n, 1, MOST_SK_SPINS, required=True)
    couplings = np.triu(np.random.default_rng(seed).normal(size=(n, n)), 1)
    couplings /= -np.sqrt(n)
    return Qubo(dimod.BQM(couplings, "SPIN"))
