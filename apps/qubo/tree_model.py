"""The QUBO of a spanning tree of bounded degree.

Node 0 is the root. A *link* variable puts a node in one of a parent's seats, and a node has as
many seats as it may have children. An *order* variable says which of two nodes comes first, and
parents come before their children. Nothing has to sum to a constant, so a node changes its parent
in two flips that cost only the difference in weight, however large the penalties are.
"""

import dimod
import numpy as np

from ..anneal.core.model import Floats
from ..anneal.problems.graph import Mask
from .terms import Integers, Terms, check_interactions, counting_within, pairs_within, qubo

ADVICE = "use a graph with fewer edges"


class TreeModel:
    def __init__(self, weights: Floats, usable: Mask, max_degree: int) -> None:
        self._weights, self._usable = weights, usable
        is_root = np.arange(len(usable)) == 0
        self._crowded = usable.sum(axis=1) > max_degree
        """Any other node cannot have too many children, so they share one seat."""
        self._seat_counts = np.where(self._crowded, max_degree - 1 + is_root, 1)
        parents, children = np.nonzero(usable & ~is_root)
        copies = self._seat_counts[parents]
        self._check_size(np.bincount(children, copies), np.bincount(parents, copies))
        self.parents, self.children = parents.repeat(copies), children.repeat(copies)
        """Of each link. The links are the model's first variables."""
        self._seats = counting_within(copies)

    def bqm(self, known_weight: float) -> dimod.BQM:
        """`known_weight` is that of some feasible tree, or infinite."""
        weights = self._weights[self.parents, self.children]
        lightest = np.where(self._usable, self._weights, np.inf).min(axis=0)[1:]
        heaviest = np.where(self._usable, self._weights, -np.inf).max(axis=0)[1:]
        extras = weights - lightest[self.children - 1]
        margin = extras.sum() / max(len(extras), 1) / 4 or 1.0
        # An orphan or a cycle costs this much, and so more than any saving on the other edges.
        reward = max(min(known_weight, heaviest.sum()) - lightest.sum(), 0) + 4 * margin
        gains = reward - extras
        penalties = np.maximum(gains, 0) + margin

        order, triangles = _order_variables(self._usable, first=len(gains))
        linear = np.zeros(max(order.max() + 1, len(gains)))
        linear[: len(gains)] = -gains
        return qubo(
            linear,
            lightest.sum() + reward * len(lightest),
            self._clashes(penalties),
            self._out_of_order(order, penalties, linear),
            *_cycles(triangles, reward, linear),
        )

    def _clashes(self, penalties: Floats) -> Terms:
        """Two parents, or two nodes in a seat, cost just more than the lesser link gains."""
        links = np.flatnonzero(self._crowded[self.parents])
        seats = self.parents[links] * self._seat_counts.max() + self._seats[links]
        a, b = np.hstack([pairs_within(self.children), links[np.array(pairs_within(seats))]])
        return Terms(a, b, np.minimum(penalties[a], penalties[b]))

    def _out_of_order(self, order: Integers, penalties: Floats, linear: Floats) -> Terms:
        links = np.flatnonzero(self.parents > 0)
        parents, children = self.parents[links], self.children[links]
        needs_one = parents < children  # the penalty is then on link · (1 - order)
        linear[links] += needs_one * penalties[links]
        return Terms(links, order[parents, children], np.where(needs_one, -1, 1) * penalties[links])

    def _check_size(self, incoming: Integers, outgoing: Integers) -> None:
        nodes = len(outgoing)
        in_seats = self._crowded[:nodes] * outgoing**2 / self._seat_counts[:nodes]
        check_interactions(int((incoming**2).sum() + in_seats.sum()) // 2, ADVICE)


def _order_variables(usable: Mask, first: int) -> tuple[Integers, Integers]:
    """For pairs u < v, the variable that puts u first; and those of each triangle u < v < w.

    Pairs are added until the graph is chordal, so that every cycle shows in some triangle. That
    takes few of them in a sparse graph. The root has no parent, and is on no cycle.
    """
    joined = usable.copy()
    joined[0] = joined[:, 0] = False
    left, degrees = joined.copy(), joined.sum(axis=1).astype(float)
    corners, count = [], 0
    for _ in range(len(usable)):
        node = degrees.argmin()
        around = np.flatnonzero(left[node])
        a, b = around[np.array(np.triu_indices(len(around), 1))]
        check_interactions(3 * (count := count + len(a)), ADVICE)
        corners.append(np.array([a, b, np.full_like(a, node)]))
        joined[a, b] = left[a, b] = left[b, a] = True
        left[around, node] = False
        degrees[around], degrees[node] = left[around].sum(axis=1), np.inf

    order = np.full(usable.shape, -1)
    u, v = np.nonzero(np.triu(joined))
    order[u, v] = order[v, u] = first + np.arange(len(u))
    u, v, w = np.sort(np.hstack(corners), axis=0)
    return order, np.array([order[u, v], order[v, w], order[u, w]])


def _cycles(triangles: Integers, penalty: float, linear: Floats) -> list[Terms]:
    """``uw + uv·vw - uv·uw - vw·uw`` is 1 if the three make a cycle, and otherwise 0."""
    uv, vw, uw = triangles
    np.add.at(linear, uw, penalty)
    return [Terms(uv, vw, penalty), Terms(uv, uw, -penalty), Terms(vw, uw, -penalty)]
