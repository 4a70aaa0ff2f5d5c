"""Spreading solutions, and the cutoff that follows from them.

A new best solution goes up the tree to rank 0, and its cost comes down to everyone. In an
enumeration each solution also goes to the rank that owns its content. Owners send up the costs
of distinct solutions, and the k-th best of those comes down too.
"""

import math
import zlib
from collections import defaultdict

from ..search.repository import BestCosts, Entry, Repository
from .messages import Costs, Cutoff, Incumbent, Owned
from .post import Post


class Incumbents:
    def __init__(self, post: Post, repository: Repository, best: int | None) -> None:
        self._post = post
        self._repository = repository
        self._subtree_costs = BestCosts(best) if best else None
        self._new_costs: list[float] = []
        self._known_above = math.inf
        self._known_below = Cutoff(math.inf, math.inf)
        post.route(
            {
                Incumbent: self._on_incumbent,
                Owned: self._on_owned,
                Costs: self._on_costs,
                Cutoff: self._on_cutoff,
            }
        )

    def announce(self) -> None:
        """Pass on all that this rank has learnt since the last call."""
        post, repository = self._post, self._repository
        if repository.fresh:
            self._send_to_owners()
        if self._new_costs:
            post.send_up(Costs(self._new_costs))
            self._new_costs = []
        if repository.incumbent and repository.incumbent.cost < self._known_above:
            self._known_above = repository.incumbent.cost
            post.send_up(Incumbent(repository.incumbent))
        if (repository.best, repository.kth) != self._known_below:
            self._known_below = Cutoff(repository.best, repository.kth)
            for child in post.children:
                post.send(child, self._known_below)

    def assume_common_knowledge(self) -> None:
        """After ramp-up, when every rank holds every solution."""
        repository = self._repository
        repository.fresh = [e for e in repository.fresh if self._owner(e) == self._post.rank]
        self._known_above = repository.best
        self._known_below = Cutoff(repository.best, repository.kth)

    def _owner(self, entry: Entry) -> int:
        return zlib.crc32(entry.identity) % self._post.layout.ranks

    def _send_to_owners(self) -> None:
        by_owner = defaultdict(list)
        for entry in self._repository.fresh:
            by_owner[self._owner(entry)].append(entry)
        self._repository.fresh = []
        self._count([entry.cost for entry in by_owner.pop(self._post.rank, [])])
        for owner, entries in by_owner.items():
            self._post.send(owner, Owned(entries))

    def _count(self, costs: list[float]) -> None:
        if self._subtree_costs:
            self._new_costs += filter(self._subtree_costs.add, costs)
            self._repository.tighten(math.inf, self._subtree_costs.kth)

    def _on_incumbent(self, _: int, message: Incumbent) -> None:
        self._repository.add(message.entry)

    def _on_owned(self, _: int, message: Owned) -> None:
        for entry in message.entries:
            self._repository.add(entry)

    def _on_costs(self, _: int, message: Costs) -> None:
        self._count(message.costs)

    def _on_cutoff(self, _: int, message: Cutoff) -> None:
        self._repository.tighten(*message)
        self._known_above = min(self._known_above, message.best)
