"""The symmetric travelling salesman, by Held and Karp's 1-tree bound.

    pebblpy solve tsp.py:load cities.tsp

tsplib.py reads the file. A solution is a tour of the cities' numbers, which starts at 1.
"""

import math
from typing import NamedTuple

import numpy as np
from tsplib import read_distances

import pebblpy
from pebblpy.compiled import kernel

REQUIRED, FREE, FORBIDDEN = -np.inf, 0.0, np.inf  # each is added to an edge's price


class Node(NamedTuple):
    required: tuple  # edges, as pairs of cities counted from 0
    forbidden: tuple
    penalties: np.ndarray  # for each city; the parent's, to start from
    bound: float = -math.inf
    tree: tuple = ()


class Salesman(pebblpy.Problem):
    def __init__(self, distances):
        self.distances = np.array(distances, float)
        self.size = len(self.distances)
        self.whole = bool((self.distances % 1 == 0).all())
        self.first_tour = self.solution(two_opt(self.distances))

    def initial_solutions(self):
        yield self.first_tour

    def root(self):
        return Node((), (), np.zeros(self.size))

    def prepare(self, node):
        """Raise the bound by penalising the cities that have too many edges in the 1-tree."""
        prices, penalties, target = self.prices(node), node.penalties, self.first_tour[0]
        steps = 30 if node.forbidden or node.required else 20 * self.size
        for pace in np.geomspace(1.5, 0.01, steps):
            if not len(tree := one_tree(prices, penalties)):
                return node._replace(bound=math.inf)
            excess = np.bincount(tree.ravel()) - 2
            bound = self.distances[tree[:, 0], tree[:, 1]].sum() + penalties @ excess
            if bound > node.bound or not excess.any():
                node = node._replace(penalties=penalties, bound=bound, tree=tree)
            search = pebblpy.context()
            if not (excess.any() and search.promising(self.bound(node)) and search.seconds_left):
                break
            distance = max(target - bound, 0.005 * abs(target))
            penalties = penalties + pace * distance / (excess @ excess) * excess
        return node._replace(tree=tuple(map(tuple, node.tree.tolist())))

    def bound(self, node):
        rounds_up = self.whole and math.isfinite(node.bound)
        return math.ceil(node.bound - 1e-6 - 1e-12 * abs(node.bound)) if rounds_up else node.bound

    def solutions(self, node):
        if np.bincount(np.ravel(node.tree)).max() == 2:
            tour, edges = [0], set(node.tree)
            while len(tour) < self.size:
                edges.remove(edge := min(edge for edge in edges if tour[-1] in edge))
                tour.append(sum(edge) - tour[-1])
            yield self.solution(tour)

    def branch(self, node):
        """Every other tour lacks one of some edges of the tree. Split by which is the first."""
        degrees = np.bincount(np.ravel(node.tree))
        edges = [edge for edge in node.tree if edge not in node.required]
        if degrees[city := int(degrees.argmax())] > 2:
            spare = 2 - sum(city in edge for edge in node.required)
            edges = [edge for edge in edges if city in edge][:spare]
            yield Node((*node.required, *edges), node.forbidden, node.penalties)
        for kept, edge in enumerate(edges):
            yield Node((*node.required, *edges[:kept]), (*node.forbidden, edge), node.penalties)

    def warm_up(self):
        one_tree(np.ones((3, 3)), np.zeros(3))

    def prices(self, node):
        states = np.full_like(self.distances, FREE)
        full = np.bincount(np.array(node.required, int).ravel(), minlength=self.size) == 2
        states[full, :] = states[:, full] = FORBIDDEN
        for edges, state in (node.forbidden, FORBIDDEN), (node.required, REQUIRED):
            for a, b in edges:
                states[a, b] = states[b, a] = state
        return self.distances + states

    def solution(self, tour):
        """A tour from city 0 and its mirror image are one solution."""
        tour = min(tour, [0, *tour[:0:-1]])
        length = math.fsum(self.distances[tour, np.roll(tour, 1)])
        return int(length) if self.whole else length, tuple(city + 1 for city in tour)


def load(path: str) -> Salesman:
    return Salesman(read_distances(path))


@kernel
def one_tree(prices, penalties):
    """The cheapest tree on the cities from 1, and two edges at city 0. Empty if there is none."""
    size = len(penalties)
    edges, link = np.zeros((size, 2), np.int64), np.zeros(size, np.int64)
    cheapest, joined = np.full(size, np.inf), np.zeros(size, np.bool_)
    last = 1
    for count in range(size):
        if count >= size - 2:  # the tree is complete, and city 0 picks its edges
            last = 0
            for city in range(size):
                cheapest[city], joined[city] = np.inf, count == size - 1 and city == edges[-2, 1]
        joined[last], chosen = True, 0
        for city in range(1, size):
            if not joined[city]:
                price = prices[last, city] + penalties[last] + penalties[city]
                if price < cheapest[city]:
                    cheapest[city], link[city] = price, last
                if cheapest[city] < cheapest[chosen]:
                    chosen = city
        if chosen == 0:
            return edges[:0]
        edges[count, 0], edges[count, 1] = min(link[chosen], chosen), max(link[chosen], chosen)
        last = chosen
    return edges


def two_opt(distances):
    """The nearest-neighbour tour, with stretches reversed for as long as that shortens it."""
    size, tour = len(distances), [0]
    for _ in range(size - 1):
        onward = distances[tour[-1]].copy()
        onward[tour] = np.inf
        tour.append(int(onward.argmin()))
    tour, improved, noise = np.array([*tour, 0]), True, 1e-9 * abs(distances).max()
    while improved:
        improved = False
        for start in range(1, size - 1):
            a, b, c, d = tour[start - 1], tour[start], tour[start + 1 : -1], tour[start + 2 :]
            gains = distances[a, b] + distances[c, d] - distances[a, c] - distances[b, d]
            if gains.max() > noise:
                end = start + 1 + gains.argmax()
                tour[start : end + 1], improved = tour[end : start - 1 : -1], True
    return tour[:-1].tolist()


if __name__ == "__main__":
    raise SystemExit(__doc__)  # it says how to run this
