"""Communities: the partition of a graph's nodes that has the highest modularity."""

import math
from collections.abc import Hashable
from functools import cached_property
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any

import dimod
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

import pebblpy
from pebblpy import InputError
from pebblpy.checks import check_whole

from ..core.limits import Limits
from ..core.model import Model, bqm_from
from ..core.sampler import Sampler
from .communities import Potts, PottsAnnealer
from .formulation import Candidates, Formulation, Sample, values_in
from .graph import Graph
from .leiden import settle
from .potts import Labels, Network

if TYPE_CHECKING:
    import networkx as nx

Communities = list[list[Hashable]]

DEFAULT_COMMUNITIES = 12
MOST_ONE_HOT_COUPLINGS = 20_000_000
MOST_CATEGORICAL_CASES = 500_000
SECONDS_PER_NODE = 2.5e-6
"""Checking, polishing and scoring a solution take about so long, which the search leaves free."""


class Modularity(Formulation[Communities]):
    """A solution lists the communities, largest first.

    The method ``auto`` finds their number by itself. Other methods have a variable for each
    node in each of `communities`, by default 12, of which they may leave some empty.
    """

    sense = "maximize"

    def __init__(
        self,
        graph: "Graph | nx.Graph",
        weight: str | None = "weight",
        resolution: float = 1.0,
        communities: int | None = None,
    ) -> None:
        self.graph = graph = Graph.of(graph, weight)
        if (graph.weights < 0).any() or not 0 < graph.weights.sum() < math.inf:
            raise InputError("modularity needs edges of positive weight, and none of negative")
        if not 0 <= resolution < math.inf:
            raise InputError(f"resolution must be a number from 0 up, not {resolution}")
        check_whole("communities", communities, 1)
        self.resolution = float(resolution)
        self.communities = min(communities or DEFAULT_COMMUNITIES, graph.size)
        self.complete = self.communities == graph.size
        self._shares = graph.weights / graph.weights.sum()
        ends = np.concatenate([graph.tails, graph.heads])
        self._degrees = np.bincount(ends, np.tile(self._shares, 2), graph.size) / 2
        self._loops = float(self._shares[graph.tails == graph.heads].sum())

    def model(self) -> dimod.BQM:
        """The bit ``node * communities + c`` puts a node in community c, and one must be set."""
        size, count = self.graph.size, self.communities
        couplings = count * math.comb(size, 2) + size * math.comb(count, 2)
        self._refuse_past(couplings, MOST_ONE_HOT_COUPLINGS, "couplings")
        costs = 2 * (self.resolution * np.outer(self._degrees, self._degrees) - self._adjacency())
        np.fill_diagonal(costs, 0)
        # More than a node can gain from a second community, or save by having none.
        gains, losses = -costs.clip(max=0).sum(axis=1), costs.clip(min=0).sum(axis=1)
        penalties = 1.01 * np.maximum(gains, losses / count) + 1e-3 / size
        together = sparse.kron(np.triu(costs), sparse.eye_array(count))
        twice = sparse.kron(sparse.diags_array(2 * penalties), np.triu(np.ones((count, count)), 1))
        offset = penalties.sum() + self.resolution * self._degrees @ self._degrees - self._loops
        return bqm_from(-penalties.repeat(count), (together + twice).tocsr(), offset, "BINARY")

    def decode(self, sample: Sample) -> Communities:
        """A node in several communities stays in the first, and one in none is left alone."""
        bits = values_in(sample, self.graph.size * self.communities).reshape(self.graph.size, -1)
        alone = self.communities + np.arange(self.graph.size)
        return self._grouped(np.where(bits.any(axis=1), bits.argmax(axis=1), alone))

    def check(self, solution: Communities) -> bool:
        nodes = list(chain.from_iterable(solution))
        return len(nodes) == self.graph.size and self.graph.has_once(nodes) and all(solution)

    def score(self, solution: Communities) -> float:
        labels = self.labels(solution)
        inside = self._shares[labels[self.graph.tails] == labels[self.graph.heads]].sum()
        totals = np.bincount(labels, self._degrees)
        return float(inside - self.resolution * totals @ totals)

    def polish(self, solution: Communities) -> Communities:
        """Move single nodes, and split each community into its connected parts."""
        graph, labels = self.graph, self.labels(solution)
        settle(self._potts.network, labels, np.arange(graph.size, dtype=np.int32))
        inside = (labels[graph.tails] == labels[graph.heads]) & (graph.weights > 0)
        ends = graph.tails[inside], graph.heads[inside]
        links = sparse.coo_array((graph.weights[inside], ends), shape=(graph.size, graph.size))
        return self._grouped(connected_components(links, directed=False)[1])

    def labels(self, solution: Communities) -> Labels:
        """For each of the graph's nodes, the position of its community."""
        labels = np.empty(self.graph.size, np.int32)
        positions = self.graph.positions(chain.from_iterable(solution))
        labels[positions] = np.repeat(range(len(solution)), list(map(len, solution)))
        return labels

    def sampler_for(self, method: "str | dimod.Sampler") -> dimod.Sampler:
        sampler = super().sampler_for(method)
        return PottsAnnealer() if getattr(sampler, "name", None) == "auto" else sampler

    def candidates(
        self, sampler: dimod.Sampler, keywords: dict[str, Any]
    ) -> Candidates[Communities]:
        if not isinstance(sampler, Sampler) or sampler.name not in ("potts", "gumbel"):
            return super().candidates(sampler, keywords)
        started = pebblpy.clock()
        model = self._potts if sampler.name == "potts" else self._categorical()
        limits = Limits.from_keywords(keywords)
        spared = min(SECONDS_PER_NODE * self.graph.size, limits.time_limit / 3)
        best = sampler.minimise(model, limits, started - spared)
        return Candidates(map(self._grouped, best.states), {"method": sampler.name})

    def _adjacency(self) -> sparse.csr_array:
        return self.graph.adjacency / (2 * self.graph.weights.sum())

    @cached_property
    def _potts(self) -> Potts:
        rows = self._adjacency()
        starts, neighbours = rows.indptr.astype(np.int32), rows.indices.astype(np.int32)
        network = Network(starts, neighbours, rows.data, self._degrees, self.resolution)
        return Potts(network, self._loops)

    def _categorical(self) -> Model:
        from ..batches.categorical import Categorical

        size = self.graph.size
        self._refuse_past(size * self.communities, MOST_CATEGORICAL_CASES, "probabilities")
        adjacency = (size * self._adjacency()).astype(np.float32)
        degrees = self._degrees.astype(np.float32)
        repulsions = np.float32(size * self.resolution) * degrees

        def gradient(shares: Any) -> Any:
            flat = shares.reshape(size, -1)
            return (np.outer(repulsions, degrees @ flat) - adjacency @ flat).reshape(shares.shape)

        return Categorical(np.full(size, self.communities), gradient, self._potts.energies)

    def _refuse_past(self, count: int, most: int, what: str) -> None:
        if count > most:
            raise InputError(
                f"{self.graph.size:,} nodes in {self.communities} communities take {count:,} "
                f"{what}, over the limit of {most:,}; the method auto has no such limit"
            )

    def _grouped(self, labels: Any) -> Communities:
        """Largest first, and then in the order of their first nodes."""
        _, firsts, groups, sizes = np.unique_all(labels)
        nodes = self.graph.labels(np.lexsort((firsts[groups], -sizes[groups])).astype(np.int32))
        ends = np.sort(sizes)[::-1].cumsum().tolist()
        return [nodes[start:end] for start, end in pairwise([0, *ends])]
