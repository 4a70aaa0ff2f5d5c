"""Balancing between clusters.

A survey adds up the loads over the tree of hubs, and counts the donors and the receivers. Prefix
sums then number both from 0. Donor i and receiver i meet at hub i, so no hub handles them all.
"""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from .hub import Hub
from .messages import Match, Need, Numbering, Surplus
from .post import Post
from .waves import Question

if TYPE_CHECKING:
    from .rank import Rank

RECEIVER_BELOW = 0.75
"""A cluster with less than this share of the average load asks for more."""
LARGEST_DONATION = 4096


class Census(NamedTuple):
    """The state of some clusters, by their workers' latest reports."""

    open_nodes: int
    expanded: int
    bound: float
    closed_bound: float
    departures: dict[float, int]
    """How many more batches of tokens with each best bound have left than have arrived."""
    donors: int
    receivers: int


@dataclass(frozen=True)
class Survey(Question):
    hubs_only = True
    fair_share: float

    def answer(self, rank: "Rank", own: None, below: dict[int, Census]) -> Census:
        assert rank.rendezvous
        return rank.rendezvous.count(self.fair_share, below)


def _net(counts: Iterable[dict[float, int]]) -> dict[float, int]:
    total: Counter[float] = Counter()
    for each in counts:
        total.update(each)
    return {bound: count for bound, count in total.items() if count}


class Rendezvous:
    def __init__(self, post: Post, hub: Hub) -> None:
        self._post = post
        self._hub = hub
        self._own = Census(0, 0, math.inf, math.inf, {}, 0, 0)
        self._below: dict[int, Census] = {}
        self._in_transit: dict[float, int] = {}
        self._waiting: dict[int, Need | Surplus] = {}
        post.route(
            {
                Numbering: self._on_numbering,
                Need: self._on_arrival,
                Surplus: self._on_arrival,
                Match: self._on_match,
            }
        )

    def count(self, fair_share: float, below: dict[int, Census]) -> Census:
        hub = self._hub
        hub.fair_share = fair_share
        receiver = bool(hub.starving) or self._load() < RECEIVER_BELOW * fair_share
        donor = not receiver and len(hub.tokens) > 0 and self._load() >= fair_share
        held = hub.open_nodes + hub.exported
        departures, hub.departures = hub.departures, Counter()
        bounds = hub.bound(), hub.closed_bound()
        self._own = Census(held, hub.expanded, *bounds, departures, donor, receiver)
        self._below = below
        if not below:
            return self._own
        nodes, expanded, bound, closed, moved, *roles = zip(self._own, *below.values(), strict=True)
        donors, receivers = map(sum, roles)
        return Census(
            sum(nodes), sum(expanded), min(bound), min(closed), _net(moved), donors, receivers
        )

    def bound_of_search(self, census: Census) -> float:
        """On rank 0, after every survey. It covers the tokens that are between two clusters.

        An arrival may cancel another batch's departure, but only if its own sender was counted
        while it still held that bound.
        """
        if census.departures:
            self._in_transit = _net([self._in_transit, census.departures])
        return min(census.bound, census.closed_bound, *self._in_transit)

    def pair_up(self, round_: int, census: Census) -> None:
        """On rank 0, after a survey."""
        if census.donors and census.receivers:
            # Numbers start further along in each round, so that everyone gets a turn.
            self._on_numbering(0, Numbering(round_, round_, round_, *census[-2:]))

    def _load(self) -> float:
        return self._hub.open_nodes / len(self._hub.loads)

    def _on_numbering(self, _: int, numbering: Numbering) -> None:
        post, hub = self._post, self._hub
        round_, donor, receiver, donors, receivers = numbering
        pairs = min(donors, receivers)
        if self._own.donors and donor % donors < pairs:
            post.send(post.layout.hubs[donor % donors], Surplus(round_, post.rank))
        if self._own.receivers and receiver % receivers < pairs:
            need = Need(round_, post.rank, self._load(), len(hub.loads), len(hub.starving))
            post.send(post.layout.hubs[receiver % receivers], need)
        before = self._own
        for child, census in self._below.items():
            donor, receiver = donor + before.donors, receiver + before.receivers
            if census.donors or census.receivers:
                post.send(child, Numbering(round_, donor, receiver, donors, receivers))
            before = census

    def _on_arrival(self, _: int, message: Need | Surplus) -> None:
        partner = self._waiting.pop(message.round, None)
        if partner is None:
            self._waiting[message.round] = message
        elif isinstance(message, Need):
            self._post.send(partner.hub, Match(message))
        else:
            assert isinstance(partner, Need)
            self._post.send(message.hub, Match(partner))

    def _on_match(self, _: int, match: Match) -> None:
        need = match.need
        to_even_out = int((self._load() - need.load) * need.workers / 2)
        self._hub.donate(need.hub, min(max(to_even_out, need.starving), LARGEST_DONATION))
