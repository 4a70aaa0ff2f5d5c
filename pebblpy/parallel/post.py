"""A rank's post office: it sends, counts and routes the messages of all its parts."""

from collections import Counter, deque
from collections.abc import Callable
from typing import Any, Protocol

from .layout import Layout


class Host(Protocol):
    """What a rank needs from its transport."""

    rank: int
    ranks: int

    slice_nodes: int
    slice_seconds: float
    """A slice of work ends at whichever of the two comes first."""

    def now(self) -> float: ...

    def send(self, rank: int, message: Any) -> None:
        """Must not block. Messages between two ranks keep their order."""

    def charge(self, nodes: float) -> None:
        """Hear of work that was just done, for a transport whose time is virtual."""


class Post:
    def __init__(self, host: Host, layout: Layout) -> None:
        self.rank = host.rank
        self.layout = layout
        self.parent = layout.parent(self.rank)
        self.children = layout.children(self.rank)
        self.child_hubs = layout.child_hubs(self.rank)
        self.now, self.charge = host.now, host.charge

        self.sent = 0
        self.received = 0
        self.transfers: Counter[str] = Counter()

        self._host = host
        self._handlers: dict[type, Callable[[int, Any], None]] = {}
        self._to_self: deque[Any] = deque()

    def route(self, handlers: dict[type, Callable[[int, Any], None]]) -> None:
        self._handlers |= handlers

    def close(self) -> None:
        self._handlers.clear()

    def send(self, rank: int, message: Any) -> None:
        if rank == self.rank:
            self._to_self.append(message)
        else:
            self.sent += 1
            self._host.send(rank, message)

    def send_up(self, message: Any) -> None:
        if self.parent is not None:
            self.send(self.parent, message)

    def receive(self, source: int, message: Any) -> None:
        self.received += 1
        self._handlers[type(message)](source, message)

    def deliver_own(self) -> bool:
        """Handle what one part of this rank sent to another. Returns whether there was any."""
        any_waiting = bool(self._to_self)
        while self._to_self:
            message = self._to_self.popleft()
            self._handlers[type(message)](self.rank, message)
        return any_waiting
