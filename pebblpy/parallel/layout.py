"""Which ranks are hubs and which are workers, and the tree that joins them all."""

from bisect import bisect_right
from functools import cached_property
from itertools import zip_longest

HUB_TREE_RADIX = 8
DEDICATED_HUB_FROM = 16
"""In a smaller cluster, a hub's slow answers between its own nodes cost less than its core."""


class Layout:
    """Consecutive ranks form clusters of nearly equal size, each led by its first rank."""

    def __init__(self, ranks: int, cluster_size: int) -> None:
        self.ranks = ranks
        clusters = -(-ranks // cluster_size)
        self.hubs = [cluster * ranks // clusters for cluster in range(clusters)]

    def cluster_of(self, rank: int) -> int:
        return bisect_right(self.hubs, rank) - 1

    def hub_of(self, rank: int) -> int:
        return self.hubs[self.cluster_of(rank)]

    def workers_of(self, hub: int) -> range:
        cluster = self.cluster_of(hub)
        end = self.hubs[cluster + 1] if cluster + 1 < len(self.hubs) else self.ranks
        return range(hub + (end - hub >= DEDICATED_HUB_FROM), end)

    @cached_property
    def seats(self) -> dict[int, int]:
        """Each worker's turn when nodes are dealt. Neighbours in turn are in different clusters."""
        rounds = zip_longest(*map(self.workers_of, self.hubs))
        workers = [worker for round_ in rounds for worker in round_ if worker is not None]
        return {worker: seat for seat, worker in enumerate(workers)}

    def parent(self, rank: int) -> int | None:
        if rank != self.hub_of(rank):
            return self.hub_of(rank)
        return self.hubs[(self.cluster_of(rank) - 1) // HUB_TREE_RADIX] if rank else None

    def child_hubs(self, rank: int) -> list[int]:
        if rank != self.hub_of(rank):
            return []
        first = self.cluster_of(rank) * HUB_TREE_RADIX + 1
        return self.hubs[first : first + HUB_TREE_RADIX]

    def children(self, rank: int) -> list[int]:
        if rank != self.hub_of(rank):
            return []
        return self.child_hubs(rank) + [w for w in self.workers_of(rank) if w != rank]
