"""The one way to stop: suspend every rank, wait until no message is in flight, and take stock.

It serves for the end of the search, for limits and signals, and for checkpoints.
"""

import math
import pickle
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from ..result import RankStatistics, Result, Status
from ..search.repository import Entry
from .outcome import Outcome
from .waves import Notice, Question, Script

if TYPE_CHECKING:
    from .rank import Rank


class Tally(NamedTuple):
    sent: int
    received: int
    open_nodes: int
    expanded: int


def drain() -> Script[Tally]:
    """Sweep until two tallies in a row balance and agree.

    One is not enough. Ranks are counted at different times, so a send that was missed can
    cancel a receive that was missed.
    """
    previous = None
    while True:
        tally: Tally = yield Sweep()
        if tally.sent == tally.received and tally == previous:
            return tally
        previous = tally


class Sweep(Question):
    """Suspends each rank, which from then on sends messages only in answer to others."""

    def arrive(self, rank: "Rank") -> None:
        rank.phase = "suspended"

    def answer(self, rank: "Rank", own: None, below: dict[int, Tally]) -> Tally:
        rank.settle()
        post = rank.post
        here = Tally(post.sent, post.received, rank.count_open_nodes(), rank.expanded)
        return Tally(*map(sum, zip(here, *below.values(), strict=True)))


@dataclass(frozen=True)
class Resume(Notice):
    stop_reason: Status | None
    """A limit that was met before the search had spread."""

    def arrive(self, rank: "Rank") -> None:
        rank.stop_reason = rank.stop_reason or self.stop_reason
        rank.resume()


class Stock(NamedTuple):
    entries: list[Entry]
    open_bound: float
    forgone: float
    statistics: list[RankStatistics]


class TakeStock(Question):
    def arrive(self, rank: "Rank") -> Stock:
        repository = rank.repository
        bound = min(rank.explorer.bound(), rank.hub.tokens.bound() if rank.hub else math.inf)
        return Stock(repository.entries(), bound, repository.forgone, [rank.close_statistics()])

    def answer(self, rank: "Rank", own: Stock, below: dict[int, Stock]) -> Stock:
        if not below:
            return own
        entries, bounds, forgone, statistics = zip(own, *below.values(), strict=True)
        merged = rank.repository.ranked(chain(*entries))
        return Stock(merged, min(bounds), min(forgone), list(chain(*statistics)))


@dataclass(frozen=True)
class Finish(Notice):
    result: Result[Any] | None
    packed_error: bytes

    def arrive(self, rank: "Rank") -> None:
        rank.outcome = rank.outcome or Outcome(self.result, pickle.loads(self.packed_error))
