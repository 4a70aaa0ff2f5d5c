"""The problems in which every state of the model is a solution."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

import dimod
import numpy as np
from scipy import sparse

from pebblpy import InputError
from pebblpy.checks import check_whole

from ..core.model import bqm_from
from .formulation import Formulation, Sample, values_in
from .graph import Graph

if TYPE_CHECKING:
    import networkx as nx

MOST_SK_SPINS = 2**14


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
        row = np.array([list(solution.values())], np.int8)
        return float(self._model.energies((row, list(solution)), dtype=np.float64)[0])


class MaxCut(Formulation[list[Hashable]]):
    """Split the nodes so that the edges between the sides weigh the most.

    A solution lists the side that has the graph's first node.
    """

    sense = "maximize"

    def __init__(self, graph: "Graph | nx.Graph", weight: str | None = "weight") -> None:
        self.graph = Graph.of(graph, weight)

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
        return float(self.graph.weights[side[self.graph.tails] != side[self.graph.heads]].sum())


def sherrington_kirkpatrick(n: int, seed: int | None = None) -> Qubo:
    """The spin glass ``-sum(J[i, j] s[i] s[j] for i < j)``, with J normal of variance 1 / n."""
    check_whole("n", n, 1, MOST_SK_SPINS, required=True)
    couplings = np.triu(np.random.default_rng(seed).normal(size=(n, n)), 1)
    couplings /= -np.sqrt(n)
    return Qubo(dimod.BQM(couplings, "SPIN"))
