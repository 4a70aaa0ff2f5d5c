"""Graph edit distance, with a variable for matching each node to each node of the other graph."""

import math
from collections.abc import Hashable
from typing import TYPE_CHECKING, ClassVar

import dimod
import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from pebblpy.compiled import kernel

from ..anneal.formulation import Formulation, Sample, values_in
from ..anneal.graph import Graph
from ..anneal.limits import Keywords
from .labelled import ABSENT, Labelled
from .terms import Integers, Terms, check_interactions, pairs_within, qubo

if TYPE_CHECKING:
    import networkx as nx

Matching = dict[Hashable, Hashable]


class EditDistance(Formulation[Matching]):
    """The fewest insertions, deletions and relabellings of nodes and edges, at 1 each.

    A solution maps nodes of `first` to nodes of `second`. The others are deleted or inserted.
    `node_label` and `edge_label` name the attributes to compare, if any.
    """

    effort: ClassVar[Keywords] = {"num_reads": 32, "num_sweeps": 300}

    def __init__(
        self,
        first: "Labelled | Graph | nx.Graph | ArrayLike",
        second: "Labelled | Graph | nx.Graph | ArrayLike",
        node_label: str | None = None,
        edge_label: str | None = None,
    ) -> None:
        self.first = Labelled.of(first, node_label, edge_label)
        self.second = Labelled.of(second, node_label, edge_label)
        order = max(len(self.first.nodes), len(self.second.nodes))
        codes: dict[Hashable, int] = {}
        nodes, self._pairs = self.first.coded(order, codes)
        other_nodes, self._other_pairs = self.second.coded(order, codes)
        self._nodes, self._other_nodes = nodes, other_nodes

        loops = np.not_equal.outer(self._pairs.diagonal(), self._other_pairs.diagonal())
        self._costs = np.not_equal.outer(nodes, other_nodes).astype(np.intp) + loops
        self._savings = self._costs.max(axis=1, keepdims=True, initial=0) - self._costs
        # Most pairs are alike, as a rule by having no edge. Only the rest need terms.
        both = np.array([self._pairs, self._other_pairs])
        self._unusual = both != np.bincount(both.ravel(), minlength=1).argmax()
        self._unusual &= ~np.eye(order, dtype=bool)
        self._rows, self._columns = np.nonzero(self._savings | np.outer(*self._unusual.any(axis=2)))
        overlaps = math.prod(map(int, self._unusual.sum(axis=(1, 2)))) // 2
        check_interactions(overlaps + len(self._rows) * order, "compare smaller graphs")

        degrees = np.sort((both != ABSENT).sum(axis=2))
        absent = abs(len(self.first.nodes) - len(self.second.nodes))
        self.bound = absent + math.ceil(np.abs(degrees[0] - degrees[1]).sum() / 2)

    def model(self) -> dimod.BQM:
        """Start from deleting and inserting every edge, and subtract what matched edges save.

        Leaving a node unmatched needs no penalty, since it saves nothing. So a node is held in
        place by its own matched edges alone, and the penalty for matching one twice is no barrier.
        """
        variable = np.zeros_like(self._costs)
        variable[self._rows, self._columns] = np.arange(len(self._rows))
        u, v = np.nonzero(np.triu(self._unusual[0]))
        i, j = np.nonzero(self._unusual[1])
        saved = 1 + np.equal.outer(self._pairs[u, v], self._other_pairs[i, j])
        # A match with the most clashes, c of them, overlaps at most c + 1 matches a neighbour.
        degree = self._unusual.sum(axis=2).max(axis=1, initial=0).min()
        penalty = 4 * degree + self._savings.max(initial=0) + 1
        return qubo(
            -self._savings[self._rows, self._columns],
            self._costs.max(axis=1, initial=0).sum() + self._unusual.sum() / 2,
            Terms(variable[np.ix_(u, i)], variable[np.ix_(v, j)], -saved),
            Terms(*pairs_within(self._rows), penalty),
            Terms(*pairs_within(self._columns), penalty),
        )

    def decode(self, sample: Sample) -> Matching:
        """The one-to-one matching that keeps the most of the sample."""
        chosen = np.zeros_like(self._costs)
        chosen[self._rows, self._columns] = values_in(sample, len(self._rows))
        return self._matching(self._completed(chosen))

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
