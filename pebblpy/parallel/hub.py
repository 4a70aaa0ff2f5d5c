"""A hub: it keeps a pool of tokens, and uses them to keep its workers busy with good nodes."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from operator import attrgetter

from ..search.pool import Pool, best_bound
from ..search.repository import Repository
from .messages import Delivery, FairShare, Nodes, Pullback, Report, Ticket, Token, Tokens
from .post import Post

LARGEST_BATCH = 256


@dataclass(slots=True)
class Load:
    """What the hub believes about one worker."""

    rank: int
    open_nodes: int = 1  # no worker counts as idle before it has said so
    bound: float = -math.inf
    expanded: int = 0
    dispatched: int = 0
    scattered: int = 0
    fair_share: float = 0.0


class Hub:
    def __init__(self, post: Post, repository: Repository, by_quality: bool) -> None:
        self._post = post
        self._repository = repository
        self._by_quality = by_quality
        self.tokens = Pool(repository)
        self.loads = {rank: Load(rank) for rank in post.layout.workers_of(post.rank)}
        self.starving: dict[int, Load] = {}
        self._unasked = list(self.loads) if post.layout.ranks > 1 else []

        self.fair_share = 0.0
        self.slice_seconds = 0.0
        self.expanded = 0
        self.exported = 0
        """Tokens that the cluster has sent to other hubs, less those received from outside."""
        self.departures: Counter[float] = Counter()
        """The same since the last survey, in batches, by the best bound in each."""
        self._closed_at_workers = math.inf
        self._at_workers = len(self.loads)
        post.route({Report: self._on_report, Tokens: self._on_tokens})

    @property
    def open_nodes(self) -> int:
        return self._at_workers + len(self.tokens)

    def bound(self) -> float:
        return min(self.tokens.bound(), *map(attrgetter("bound"), self.loads.values()))

    def closed_bound(self) -> float:
        """Of all that the cluster has found or discarded."""
        return min(self._closed_at_workers, self._repository.closed_bound)

    def tick(self) -> None:
        self.tokens.sweep()
        self._dispatch_by_quantity()
        if self._by_quality:
            self._dispatch_by_quality()
        self._pull_back()

    def donate(self, hub: int, count: int) -> None:
        if tokens := self.tokens.share(count):
            self.exported += len(tokens)
            self.departures[best_bound(tokens)] += 1
            self._post.transfers["rendezvous"] += len(tokens)
            self._post.send(hub, Tokens(tokens))

    def _batch(self) -> int:
        return min(max(len(self.tokens) // len(self.loads), 1), LARGEST_BATCH)

    def _dispatch_by_quantity(self) -> None:
        while self.starving and (tokens := self.tokens.take(self._batch())):
            self._dispatch(next(iter(self.starving.values())), tokens, "quantity")

    def _dispatch_by_quality(self) -> None:
        """Send the best tokens to the worker whose best node is the worst."""
        while self.tokens:
            load = max(self.loads.values(), key=attrgetter("bound"))
            if not (tokens := self.tokens.take(self._batch(), below=load.bound)):
                return
            self._dispatch(load, tokens, "quality")

    def _dispatch(self, load: Load, tokens: list[Token], mechanism: str) -> None:
        self._post.transfers[mechanism] += len(tokens)
        load.dispatched += len(tokens)
        self._believe(load, load.open_nodes + len(tokens), min(load.bound, tokens[0][0]))
        by_keeper: dict[int | None, list[Token]] = defaultdict(list)
        for token in tokens:
            by_keeper[token[2].keeper if isinstance(token[2], Ticket) else None].append(token)
        for keeper, batch in by_keeper.items():
            if keeper is None:
                self._post.send(load.rank, Nodes(batch, len(batch), math.inf))
            else:
                self._post.send(keeper, Delivery(load.rank, batch))

    def _pull_back(self) -> None:
        """Refill the pool early, so that an idle worker need not wait for a busy one."""
        if 2 * len(self.tokens) >= len(self.loads):
            return
        for worker in self._unasked:
            self._post.send(worker, Pullback())
        self._unasked.clear()

    def _believe(self, load: Load, open_nodes: int, bound: float) -> None:
        self._at_workers += open_nodes - load.open_nodes
        load.open_nodes, load.bound = open_nodes, bound
        if open_nodes:
            self.starving.pop(load.rank, None)
        else:
            self.starving[load.rank] = load

    def _on_report(self, worker: int, report: Report) -> None:
        load = self.loads[worker]
        in_transit = load.dispatched - report.received
        bound = min(report.bound, load.bound) if in_transit else report.bound
        self._believe(load, report.open_nodes + in_transit, bound)
        self.expanded += report.expanded - load.expanded
        self.exported += report.scattered - load.scattered
        load.expanded, load.scattered = report.expanded, report.scattered
        self._closed_at_workers = min(self._closed_at_workers, report.closed_bound)
        for departed in report.departed:
            self.departures[departed] += 1
        self.slice_seconds += (report.slice_seconds - self.slice_seconds) / 16
        for token in report.tokens:
            self.tokens.push(*token)
        if report.pulled:
            self._unasked.append(worker)
        if abs(self.fair_share - load.fair_share) > max(load.fair_share / 4, 0.5):
            load.fair_share = self.fair_share
            self._post.send(worker, FairShare(self.fair_share))

    def _on_tokens(self, _: int, message: Tokens) -> None:
        self.exported -= len(message.tokens)
        self.departures[best_bound(message.tokens)] -= 1
        for token in message.tokens:
            self.tokens.push(*token)
