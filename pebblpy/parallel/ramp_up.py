"""Ramp-up: while there are too few nodes to go round, all ranks work on the same one.

Every rank runs the same search on its own copy of the pool, and only the pieces of each node's
work are divided. At crossover each worker keeps its share of that pool, and no node is sent.
"""

import hashlib
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import reduce
from typing import TYPE_CHECKING, Any

from .. import codec
from ..errors import ProblemError
from ..problem import DivisibleProblem
from ..search.plain import PlainExplorer
from ..search.pool import OpenNode
from ..search.repository import Entry
from .waves import Notice, Question, Script

if TYPE_CHECKING:
    from .rank import Rank


Examined = tuple[bytes | None, list[Any]]
"""The digest of the node in hand, and a subtree's merged finding if it has one."""


class RampUp:
    def __init__(
        self, rank: "Rank", problem: DivisibleProblem[Any, Any], explorer: PlainExplorer
    ) -> None:
        self._rank = rank
        self._problem = problem
        self._explorer = explorer
        self._current: OpenNode | None = None
        self._lined_up: list[OpenNode] = []
        self._undivided_seconds = 0.0
        self.nodes = 0

    def lead(self, interrupted: Callable[[], bool]) -> Script[None]:
        explorer, post = self._explorer, self._rank.post
        yield Begin(explorer.repository.entries())
        speed_up, started = float(post.layout.ranks), post.now()
        while explorer and not self._problem.crossover(len(explorer), speed_up):
            self._rank.check_limits()
            if interrupted():
                break
            digest, findings = yield Examine()
            if digest is None:
                break
            yield Conclude(findings[0] if findings else None)
            explorer.sweep(force=True)
            speed_up = self._undivided_seconds / max(post.now() - started, 1e-9)
        alike = (yield Compare()) is not None
        # A bound may be cut short by a deadline or a signal, which ranks meet at different times.
        if not alike and not self._rank.stop_reason:
            raise ProblemError(
                "during ramp-up the ranks came to hold different nodes. root(), conclude(), "
                "bound(), solutions() and branch() must not depend on the rank, the clock or chance"
            )
        yield Crossover(alike)

    def begin(self, entries: list[Entry]) -> None:
        self._explorer.repository.restart_from(entries)
        self._explorer.add_root()

    def examine(self) -> list[Any]:
        """This rank's finding about the next node, in a list that is empty if it has no pieces."""
        post = self._rank.post
        self._current = self._explorer.next_node()
        if self._current is None:
            return []
        node = self._current[2]
        pieces = self._problem.pieces(node)
        if not (own := range(post.rank, pieces, post.layout.ranks)):
            return []
        started = post.now()
        finding = self._problem.examine(node, own)
        share = len(own) / pieces
        self._undivided_seconds += self._rank.note_work(share, started) / share
        return [finding]

    def merge(self, findings: list[Any], below: Collection[Examined]) -> Examined:
        digest = self.compare([self._current] if self._current else [], [d for d, _ in below])
        findings = findings + [finding for _, found in below for finding in found]
        return digest, [reduce(self._problem.merge, findings)] if digest and findings else []

    def conclude(self, finding: Any) -> None:
        if self._current:
            (bound, depth, node), self._current = self._current, None
            self._explorer.expand(bound, depth, self._problem.conclude(node, finding))
            self.nodes += 1

    def line_up(self) -> list[OpenNode]:
        self._lined_up = [*filter(None, [self._current]), *self._explorer.take_all()]
        return self._lined_up

    def cross_over(self, alike: bool) -> None:
        post = self._rank.post
        seats = post.layout.seats
        if alike:
            own = self._lined_up[seats[post.rank] :: len(seats)] if post.rank in seats else []
            self._rank.incumbents.assume_common_knowledge()
        else:
            own = self._lined_up if post.rank == 0 else []
        post.transfers["crossover"] += len(own)
        for node in reversed(own):
            self._explorer.pool.push(*node)
        self._lined_up = []

    def compare(self, nodes: list[OpenNode], below: Iterable[bytes | None]) -> bytes | None:
        """The digest of the nodes, or None if any rank of the subtree has other ones."""
        self._rank.check_limits()  # so that rank 0 hears of a stop before it hears of its effect
        packed = [(bound, self._explorer.pack(node)) for bound, _, node in nodes]
        digest = hashlib.sha256(codec.content([self._explorer.repository.best, packed])).digest()
        return digest if all(theirs == digest for theirs in below) else None


def _ramp_up_of(rank: "Rank") -> RampUp:
    assert rank.ramp_up
    return rank.ramp_up


@dataclass(frozen=True)
class Begin(Notice):
    entries: list[Entry]

    def arrive(self, rank: "Rank") -> None:
        _ramp_up_of(rank).begin(self.entries)


class Examine(Question):
    def arrive(self, rank: "Rank") -> list[Any]:
        return _ramp_up_of(rank).examine()

    def answer(self, rank: "Rank", own: list[Any], below: dict[int, Examined]) -> Examined:
        return _ramp_up_of(rank).merge(own, below.values())


@dataclass(frozen=True)
class Conclude(Notice):
    finding: Any

    def arrive(self, rank: "Rank") -> None:
        _ramp_up_of(rank).conclude(self.finding)


class Compare(Question):
    """Splitting pools that differ would lose some nodes and repeat others."""

    def answer(self, rank: "Rank", own: None, below: dict[int, bytes | None]) -> bytes | None:
        ramp_up = _ramp_up_of(rank)
        return ramp_up.compare(ramp_up.line_up(), below.values())


@dataclass(frozen=True)
class Crossover(Notice):
    alike: bool
    """If the pools are not, the search is about to stop, and only rank 0's is kept."""

    def arrive(self, rank: "Rank") -> None:
        _ramp_up_of(rank).cross_over(self.alike)
