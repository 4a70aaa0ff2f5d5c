"""Graph edit distance, with a variable for matching each node to each node of the other graph."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import dimod
import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from pebblpy.compiled import kernel

from ..anneal.problems.formulation import Answer, Formulation, Sample
from ..anneal.problems.graph import Graph
from .labelled import ABSENT, Labelled, check_attributes
from .matching_model import MatchingModel
from .terms import Integers

if TYPE_CHECKING:
    import networkx as nx

Matching = dict[Hashable, Hashable]

BANDWIDTH = 0.2
"""Eigenvalues of two graphs that are this near count as alike."""


class EditDistance(Formulation[Matching]):
    """The fewest insertions, deletions and relabellings of nodes and edges, at 1 each.

    A solution maps nodes of `first` to nodes of `second`. The others are deleted or inserted.
    `node_label` and `edge_label` name the attributes to compare, if any.
    """

    def __init__(
        self,
        first: "Labelled | Graph | nx.Graph | ArrayLike",
        second: "Labelled | Graph | nx.Graph | ArrayLike",
        node_label: str | None = None,
        edge_label: str | None = None,
    ) -> None:
        self.first = Labelled.of(first, node_label, edge_label)
        self.second = Labelled.of(second, node_label, edge_label)
        check_attributes([self.first, self.second], node_label, edge_label)
        order = max(len(self.first.nodes), len(self.second.nodes))
        codes: dict[Hashable, int] = {}
        self._nodes, self._pairs = self.first.coded(order, codes)
        self._other_nodes, self._other_pairs = self.second.coded(order, codes)
        loops = np.not_equal.outer(self._pairs.diagonal(), self._other_pairs.diagonal())
        self._costs = np.not_equal.outer(self._nodes, self._other_nodes).astype(np.intp) + loops

        self._turned = len(self.first.nodes) > len(self.second.nodes)
        """Padding needs no variables in the model's rows, so the smaller graph goes there."""
        self._model = (
            MatchingModel(self._costs.T, self._other_pairs, self._pairs)
            if self._turned
            else MatchingModel(self._costs, self._pairs, self._other_pairs)
        )
        degrees = np.sort((np.array([self._pairs, self._other_pairs]) != ABSENT).sum(axis=2))
        unmatched = abs(len(self.first.nodes) - len(self.second.nodes))
        self.bound = unmatched + math.ceil(np.abs(degrees[0] - degrees[1]).sum() / 2)
        sweeps = min(20 + 12 * order**2, 3000)
        self.effort = {"num_reads": 32, "num_sweeps": sweeps}  # type: ignore[misc]

    def solve(
        self, method: "str | dimod.Sampler" = "auto", *, polish: bool = True, **keywords: Any
    ) -> Answer[Matching]:
        """With `polish`, two guesses compete with the samples.

        Between near copies one matching is far better than all those around it, and from about
        25 nodes on an annealer misses it.
        """
        answer = super().solve(method, polish=polish, **keywords)
        if not polish or answer.status in ("target", "optimal", "interrupted"):
            return answer
        guess = min(map(self.polish, self._guesses()), key=self.score)
        if (value := self.score(guess)) >= answer.value:
            return answer
        target = self.bound if keywords.get("target") is None else keywords["target"]
        if answer.status == "finished" and target is not None and self.reaches(value, target):
            answer = replace(answer, status="target")
        return replace(answer, value=value, solution=guess, info={**answer.info, "guessed": True})

    def model(self) -> dimod.BQM:
        return self._model.bqm()

    def decode(self, sample: Sample) -> Matching:
        """The one-to-one matching that keeps the most of the sample."""
        chosen = self._model.chosen(sample)
        return self._matching(self._completed(chosen.T if self._turned else chosen))

    def check(self, solution: Matching) -> bool:
        images = set(solution.values())
        known = solution.keys() <= set(self.first.nodes) and images <= set(self.second.nodes)
        return known and len(images) == len(solution)

    def score(self, solution: Matching) -> float:
        return sum(self.edits(solution).values())

    def edits(self, matching: Matching) -> dict[str, int]:
        """How many edits of each kind the matching needs."""
        rows, columns = self.positions(matching)
        ours = np.triu(self._pairs[rows][:, rows])
        theirs = np.triu(self._other_pairs[columns][:, columns])
        kept = (ours != ABSENT) & (theirs != ABSENT)
        return {
            "deleted_nodes": len(self.first.nodes) - len(matching),
            "inserted_nodes": len(self.second.nodes) - len(matching),
            "relabelled_nodes": int((self._nodes[rows] != self._other_nodes[columns]).sum()),
            "deleted_edges": int(np.count_nonzero(np.triu(self._pairs)) - kept.sum()),
            "inserted_edges": int(np.count_nonzero(np.triu(self._other_pairs)) - kept.sum()),
            "relabelled_edges": int((ours != theirs)[kept].sum()),
        }

    def polish(self, solution: Matching) -> Matching:
        chosen = np.zeros_like(self._costs)
        chosen[self.positions(solution)] = 1
        images = self._completed(chosen)
        _swap_images(images, self._costs, self._pairs, self._other_pairs)
        return self._matching(images)

    def positions(self, matching: Matching) -> tuple[Integers, Integers]:
        rows = np.fromiter(map(self.first.nodes.index, matching), np.intp)
        return rows, np.fromiter(map(self.second.nodes.index, matching.values()), np.intp)

    def _guesses(self) -> Iterator[Matching]:
        """By the nodes' names, and by eigenvectors, as in Fan, Mao, Wu and Xu's GRAMPA."""
        yield {node: node for node in self.first.nodes if node in self.second.nodes}
        values, vectors = np.linalg.eigh(self._pairs != ABSENT)
        other_values, other_vectors = np.linalg.eigh(self._other_pairs != ABSENT)
        weights = np.outer(vectors.sum(axis=0), other_vectors.sum(axis=0))
        weights /= np.subtract.outer(values, other_values) ** 2 + BANDWIDTH**2
        likeness = vectors @ weights @ other_vectors.T
        yield self._matching(linear_sum_assignment(self._costs - likeness)[1])

    def _completed(self, chosen: Integers) -> Integers:
        """A permutation, padding and all. Where the choice is free, like labels meet."""
        images: Integers = linear_sum_assignment(self._costs - 3 * len(chosen) * chosen)[1]
        return images

    def _matching(self, images: Integers) -> Matching:
        others = self.second.nodes
        pairs = zip(self.first.nodes, images.tolist(), strict=False)
        return {node: others[image] for node, image in pairs if image < len(others)}


@kernel(allocates=False)
def _swap_images(images: Integers, costs: Integers, pairs: Integers, others: Integers) -> None:
    """Swap the images of two nodes while that saves an edit."""
    improved = True
    while improved:
        improved = False
        for u in range(len(images)):
            for v in range(u):
                i, j = images[u], images[v]
                change = costs[u, j] + costs[v, i] - costs[u, i] - costs[v, j]
                for w in range(len(images)):
                    if w != u and w != v:
                        at_i, at_j = others[i, images[w]], others[j, images[w]]
                        change += (pairs[u, w] != at_j) + (pairs[v, w] != at_i)
                        change -= (pairs[u, w] != at_i) + (pairs[v, w] != at_j)
                if change < 0:
                    images[u], images[v], improved = j, i, True
