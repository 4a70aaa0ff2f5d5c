"""What the transports that run in real time share: the loop that drives a rank."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import closing
from typing import Any

from ..clock import clock
from ..context import speaking_for
from ..parallel.outcome import Outcome
from ..parallel.rank import Rank

LONGEST_SLEEP = 0.1
"""An idle rank still looks at its limits, and for signals, this often."""


class Transport(ABC):
    rank: int
    ranks: int
    slice_nodes = sys.maxsize
    slice_seconds = 0.005

    def now(self) -> float:
        return clock()

    def charge(self, nodes: float) -> None:  # noqa: B027  (real time passes by itself)
        pass

    @abstractmethod
    def send(self, rank: int, message: Any) -> None: ...

    @abstractmethod
    def arrivals(self) -> Iterable[tuple[int, Any]]:
        """The messages that are waiting, with their senders."""

    @abstractmethod
    def wait(self, seconds: float) -> None:
        """Sleep until a message arrives, for at most so long."""

    def drive(self, rank: Rank) -> Outcome:
        """Run a rank to its end, and close it."""
        with speaking_for(rank.context), closing(rank):
            rank.start_clock()
            while not rank.outcome:
                for source, message in self.arrivals():
                    rank.receive(source, message)
                if not rank.advance() and not rank.outcome:
                    fell_asleep = self.now()
                    self.wait(min(rank.patience(), LONGEST_SLEEP))
                    rank.statistics.idle += self.now() - fell_asleep
            return rank.outcome
