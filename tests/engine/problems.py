"""Small problems whose answers brute force can check."""

import itertools
import math
import random
from collections import Counter

import pebblpy


class Knapsack(pebblpy.Problem):
    """A node is (items decided, weight, value, items taken). Subsets are offered many times."""

    sense = "maximize"
    releases_gil = True  # untrue, but it lets the tests use threads

    def __init__(self, size: int, seed: int, spread: int = 30):
        draw = random.Random(seed)
        weights = [draw.randint(1, spread) for _ in range(size)]
        items = [(weight, weight + draw.randint(0, spread // 4)) for weight in weights]
        self.items = sorted(items, key=lambda item: item[0] / item[1])
        self.capacity = sum(weights) // 2

    def root(self):
        return 0, 0, 0, ()

    def bound(self, node):
        decided, weight, value, _ = node
        for item_weight, item_value in self.items[decided:]:
            if weight + item_weight > self.capacity:
                return value + item_value * (self.capacity - weight) / item_weight
            weight, value = weight + item_weight, value + item_value
        return value

    def solutions(self, node):
        yield node[2], node[3]

    def branch(self, node):
        decided, weight, value, taken = node
        if decided < len(self.items):
            item_weight, item_value = self.items[decided]
            if weight + item_weight <= self.capacity:
                yield decided + 1, weight + item_weight, value + item_value, (*taken, decided)
            yield decided + 1, weight, value, taken

    def every_solution(self):
        for size in range(len(self.items) + 1):
            for taken in itertools.combinations(range(len(self.items)), size):
                if sum(self.items[i][0] for i in taken) <= self.capacity:
                    yield sum(self.items[i][1] for i in taken), taken


class RandomTree(pebblpy.Problem):
    """An explicit tree that counts its visits. Nodes are numbers, and some hold a solution."""

    releases_gil = True

    def __init__(self, size, seed, shape="bushy", feasible=0.3, sense="minimize", padding=0):
        draw = random.Random(seed)
        self.sense, self.padding = sense, padding
        self.sign = 1 if sense == "minimize" else -1
        self.children = [[] for _ in range(size)]
        for node in range(1, size):
            reach = {"chain": 1, "thin": 4, "bushy": node}[shape]
            self.children[draw.randrange(max(node - reach, 0), node)].append(node)
        # Few distinct names and costs, so that duplicates and ties are common.
        names = max(size // 2, 1)
        costs = [draw.randint(-20, 40) / 4 for _ in range(names)]
        self.held = {}
        for node in range(size):
            if draw.random() < feasible:
                name = draw.randrange(names)
                self.held[node] = costs[name], f"s{name}"
        least = [self.held.get(node, (11,))[0] for node in range(size)]
        for node in reversed(range(size)):
            least[node] = min([least[node], *(least[child] for child in self.children[node])])
        self.bounds = [cost - draw.choice([0, 0, 1, 5, 30]) for cost in least]
        self.visits = Counter()

    def fingerprint(self):
        return self.children, self.held, self.bounds

    def __deepcopy__(self, _):
        return self  # so that all simulated ranks count their visits together

    def root(self):
        return 0

    def bound(self, node):
        self.visits[node] += 1
        return self.sign * self.bounds[node]

    def solutions(self, node):
        return [(self.sign * cost, name) for cost, name in filter(None, [self.held.get(node)])]

    def branch(self, node):
        return self.children[node]

    def pack(self, node):
        return node, bytes(self.padding)

    def unpack(self, data):
        assert len(data[1]) == self.padding
        return data[0]

    def every_solution(self):
        return {(self.sign * cost, name) for cost, name in self.held.values()}


class DividedTree(RandomTree, pebblpy.DivisibleProblem):
    """Checks that the pieces of each node are examined exactly once."""

    def pieces(self, node):
        return (node + 6) % 7

    def examine(self, node, pieces):
        return Counter(pieces)

    def crossover(self, open_nodes, speed_up):
        return open_nodes >= min(pebblpy.context().ranks, 6)

    def merge(self, first, second):
        return first + second

    def conclude(self, node, finding):
        assert (finding or Counter()) == Counter(range(self.pieces(node)))
        return node

    def bound(self, node):
        if pebblpy.context().rank == 0 or not pebblpy.context().ramping_up:
            self.visits[node] += 1
        return self.sign * self.bounds[node]


class Leaves(pebblpy.Problem):
    """A root with one child for each given value."""

    def __init__(self, *leaves, sense="minimize"):
        self.leaves, self.sense = leaves, sense

    def root(self):
        return None

    def bound(self, node):
        best = min if self.sense == "minimize" else max
        return best(self.leaves) if node is None else self.leaves[node]

    def solutions(self, node):
        return [] if node is None else [(self.leaves[node], node)]

    def branch(self, node):
        return range(len(self.leaves)) if node is None else []


class Chain(pebblpy.Problem):
    """A node is a linked list of decisions, with its length. Only the last one is a choice."""

    sense = "maximize"

    def __init__(self, depth: int):
        self.depth = depth

    def root(self):
        return 0, None

    def bound(self, node):
        return 1

    def solutions(self, node):
        return [(node[1][0], node[1])] * (node[0] == self.depth) if node[0] else []

    def branch(self, node):
        left = self.depth - node[0]
        return [(node[0] + 1, (choice, node[1])) for choice in [(), (0, 1), (1,)][min(left, 2)]]


def links(chain):
    choices = []
    while chain:
        choice, chain = chain
        choices.append(choice)
    return choices


class Endless(pebblpy.Problem):
    """A binary tree that no test could finish. Its best solution, 0, is never proved."""

    releases_gil = True

    def root(self):
        return 0, 0

    def bound(self, node):
        return -1 / (1 + node[0])

    def solutions(self, node):
        yield max(20 - node[0], 0), node

    def branch(self, node):
        depth, number = node
        return [(depth + 1, (2 * number + side) % 2**60) for side in (0, 1)]


class Wide(pebblpy.Problem):
    """A full binary tree of large nodes, with nothing to find and nothing to prune."""

    def __init__(self, depth: int, node_bytes: int):
        self.depth, self.node_bytes = depth, node_bytes

    def root(self):
        return 0, b""

    def bound(self, node):
        return 0

    def solutions(self, node):
        return []

    def branch(self, node):
        sides = (b"l", b"r") if node[0] < self.depth else ()
        return [(node[0] + 1, side * self.node_bytes) for side in sides]


def expected_values(problem, best=None, within_abs=None, within_rel=None, cutoff=None):
    """By brute force: the values that a search with these criteria must return, best first."""
    sign = 1 if problem.sense == "minimize" else -1
    costs = sorted(sign * value for value, _ in problem.every_solution())
    if (best, within_abs, within_rel, cutoff) == (None,) * 4:
        best = 1
    limit = math.inf
    if costs and within_abs is not None:
        limit = costs[0] + within_abs
    if costs and within_rel is not None:
        limit = min(limit, costs[0] + within_rel * abs(costs[0]))
    wanted = [c for c in costs if c <= limit + 1e-9 and (cutoff is None or c < sign * cutoff)]
    return [sign * cost for cost in wanted[:best]]


def values(result):
    return [solution.value for solution in result.solutions]
