"""A worker's side of load balancing: it takes nodes, gives some away, and reports to its hub."""

import math
import random
from itertools import count

from .. import codec
from ..search.explorer import Explorer
from ..search.pool import OpenNode, best_bound
from .messages import Delivery, FairShare, Nodes, Pullback, Report, Ticket, Token, Tokens
from .post import Post

LARGEST_NODE_IN_TOKEN = 2048
"""Bytes. A larger node stays here until a hub has found it a worker, and so travels once."""

RELEASE_RATE = 0.1
"""Nodes released for each chance, by a worker that holds its fair share."""
MOST_CHANCES_PER_SLICE = 64
SCATTER_RATE = 0.5
LARGEST_PULLBACK = 64

REPORT_EVERY_SLICES = 16
REPORT_EVERY_SECONDS = 2.0


class Worker:
    def __init__(self, post: Post, explorer: Explorer, seed: int, node_limit: int | None) -> None:
        self._post = post
        self._explorer = explorer
        self._hub = post.layout.hub_of(post.rank)
        self._alone = post.layout.ranks == 1
        self._random = random.Random(f"{seed} {post.rank}")
        self.kept: dict[int, Token] = {}
        """The nodes behind this worker's tickets."""
        self._ticket_numbers = count()
        self._kept_under_cutoff = math.inf

        self.expanded = 0
        self._received = 0
        self._scattered = 0
        self._departed: list[float] = []
        self._fair_share = 0.0
        self._asked = False
        self._worked_since_pullback = True
        self._chances = 0
        self._slice_seconds = 0.0

        self.nodes_between_reports = (
            math.inf if node_limit is None else max(1, node_limit // (16 * post.layout.ranks))
        )
        self._reported = Report(-1, math.inf, 0, 0, 0, [], False, 0.0, math.inf, [])
        self._reported_at = post.now()
        self._unreported_slices = 0
        post.route(
            {
                Nodes: self._on_nodes,
                Delivery: self._on_delivery,
                Pullback: self._on_pullback,
                FairShare: self._on_fair_share,
            }
        )

    def note_slice(self, nodes: int, seconds: float) -> None:
        self.expanded += nodes
        self._unreported_slices += 1
        self._worked_since_pullback = True
        self._slice_seconds = seconds
        # Best-first ranks need to mix their good nodes; the other orders only need enough work.
        mixing = self._explorer.best_first and not self._explorer.diving
        self._chances = min(nodes, MOST_CHANCES_PER_SLICE if mixing else 1)

    def tick(self) -> None:
        self._explorer.sweep()
        self._forget_pruned()
        pulled = self._answer_pullback()
        tokens = pulled + self._release()
        if tokens or self._report_is_due():
            self._report(tokens, bool(pulled))

    def _answer_pullback(self) -> list[Token]:
        # Once a slice at most, or a node could pass to and fro for ever with no work done.
        if not (self._asked and self._worked_since_pullback):
            return []
        excess = len(self._explorer) - math.ceil(self._fair_share)
        if tokens := self._give(min(max(excess, 1), LARGEST_PULLBACK), "pullback"):
            self._asked = self._worked_since_pullback = False
        return tokens

    def _release(self) -> list[Token]:
        """Give up some nodes unasked. Scatters them, or returns them for the worker's own hub."""
        chances, self._chances = self._chances, 0
        if self._alone or not chances or not self._fair_share:
            return []
        # None at half the fair share, so that tokens cannot pile up at the hubs.
        eagerness = min(max(2 * len(self._explorer) / self._fair_share - 1, 0), 3)
        wanted = int(RELEASE_RATE * eagerness * chances + self._random.random())
        hub = self._hub
        if self._random.random() < SCATTER_RATE:
            hub = self._random.choice(self._post.layout.hubs)
        if hub == self._hub:
            return self._give(wanted, "release")
        if tokens := self._give(wanted, "scatter"):
            self._scattered += len(tokens)
            self._departed.append(best_bound(tokens))
            self._post.send(hub, Tokens(tokens))
        return []

    def _give(self, wanted: int, mechanism: str) -> list[Token]:
        if not wanted or len(self._explorer) < 2:
            return []
        nodes = self._explorer.give(min(wanted, len(self._explorer) - 1))
        self._post.transfers[mechanism] += len(nodes)
        return [self._token_for(node) for node in nodes]

    def _token_for(self, node: OpenNode) -> Token:
        token = bound, depth, data = token_holding(node, self._explorer)
        if len(data) <= LARGEST_NODE_IN_TOKEN:
            return token
        ticket = Ticket(self._post.rank, next(self._ticket_numbers))
        self.kept[ticket.number] = token
        return bound, depth, ticket

    def _forget_pruned(self) -> None:
        repository = self._explorer.repository
        if self.kept and repository.cutoff < self._kept_under_cutoff:
            self._kept_under_cutoff = repository.cutoff
            self.kept = {n: kept for n, kept in self.kept.items() if not repository.prunes(kept[0])}

    def _report_is_due(self) -> bool:
        last = self._reported
        if not self._explorer:  # the end of the search is noticed only through these reports
            has_news = self._unreported_slices > 0 or last.received < self._received
            return has_news or last.open_nodes != 0
        if last.open_nodes < 0 or self.expanded - last.expanded >= self.nodes_between_reports:
            return True
        if not self._unreported_slices:
            return False
        return (
            self._hub == self._post.rank
            or self._unreported_slices >= REPORT_EVERY_SLICES
            or self._post.now() - self._reported_at >= REPORT_EVERY_SECONDS
        )

    def _report(self, tokens: list[Token], pulled: bool) -> None:
        self._reported = Report(
            len(self._explorer),
            self._explorer.bound(),
            self.expanded,
            self._received,
            self._scattered,
            tokens,
            pulled,
            self._slice_seconds,
            self._explorer.repository.closed_bound,
            self._departed,
        )
        self._departed = []
        self._reported_at, self._unreported_slices = self._post.now(), 0
        self._post.send(self._hub, self._reported)

    def _on_nodes(self, _: int, message: Nodes) -> None:
        self._received += message.dispatched
        self._explorer.repository.forgo(message.forgone)
        for bound, depth, data in message.tokens:
            self._explorer.pool.push(bound, depth, self._explorer.unpack(codec.decode(data)))

    def _on_delivery(self, _: int, message: Delivery) -> None:
        found = [self.kept.pop(ticket.number, None) for _, _, ticket in message.tokens]
        nodes, forgone = [node for node in found if node], self._explorer.repository.forgone
        self._post.send(message.worker, Nodes(nodes, len(found), forgone))

    def _on_pullback(self, _: int, __: Pullback) -> None:
        self._asked = True

    def _on_fair_share(self, _: int, message: FairShare) -> None:
        self._fair_share = message.nodes


def token_holding(node: OpenNode, explorer: Explorer) -> Token:
    bound, depth, contents = node
    return bound, depth, codec.encode(explorer.pack(contents))
