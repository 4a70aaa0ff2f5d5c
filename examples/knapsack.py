"""A 0-1 knapsack in plain Python: `python knapsack.py`, or `pebblpy solve knapsack.py:Knapsack`."""

import random

import pebblpy


class Knapsack(pebblpy.Problem):
    """A node is (items decided, room left, value so far, items taken)."""

    sense = "maximize"

    def __init__(self, size: int = 30, seed: int = 0):
        draw = random.Random(seed)
        weights = sorted(draw.randint(100, 1000) for _ in range(size))
        self.items = [(weight, weight + 100) for weight in weights]  # best value per weight first
        self.capacity = sum(weights) // 2

    def root(self):
        return 0, self.capacity, 0, ()

    def bound(self, node):
        decided, room, value, _ = node
        for weight, worth in self.items[decided:]:
            if weight > room:
                return value + worth * room // weight
            room, value = room - weight, value + worth
        return value

    def solutions(self, node):
        _, _, value, taken = node
        yield value, taken

    def branch(self, node):
        item, room, value, taken = node
        if item < len(self.items):
            weight, worth = self.items[item]
            if weight <= room:
                yield item + 1, room - weight, value + worth, (*taken, item)
            yield item + 1, room, value, taken


if __name__ == "__main__":
    result = pebblpy.solve(Knapsack(), best=3, comm=pebblpy.world())
    if pebblpy.launcher_rank() == 0:
        print(result.status, *result.solutions, sep="\n")
