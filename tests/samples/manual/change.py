import pebblpy


class Change(pebblpy.Problem):
    """Pay an amount with the fewest coins. A node is the count of each coin so far."""

    sense = "minimize"

    def __init__(self, amount: int):
        self.amount, self.coins = amount, [25, 20, 7, 1]

    def root(self):
        return ()

    def bound(self, counts):
        left, unused = self.left(counts), self.coins[len(counts) :]
        return sum(counts) + (left / unused[0] if unused else 0)

    def solutions(self, counts):
        if len(counts) == len(self.coins) and self.left(counts) == 0:
            yield sum(counts), counts

    def branch(self, counts):
        if len(counts) < len(self.coins):
            for count in range(self.left(counts) // self.coins[len(counts)], -1, -1):
                yield (*counts, count)

    def left(self, counts):
        return self.amount - sum(count * coin for count, coin in zip(counts, self.coins))
