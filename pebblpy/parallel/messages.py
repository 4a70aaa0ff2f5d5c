"""The messages that pass between two ranks. Those that visit every rank are in `waves`."""

from typing import NamedTuple

from ..result import Status
from ..search.pool import OpenNode
from ..search.repository import Entry


class Ticket(NamedTuple):
    """Where a node waits that is too large to travel in its token."""

    keeper: int
    number: int


Token = OpenNode
"""A bound, a depth, and either the encoded node or a ticket for it."""


class Report(NamedTuple):
    """From a worker to its hub. All counts but the first are totals since the start."""

    open_nodes: int
    bound: float
    expanded: int
    received: int
    scattered: int
    tokens: list[Token]
    pulled: bool
    slice_seconds: float
    closed_bound: float
    """Of all that the worker has found or discarded."""
    departed: list[float]
    """The best bound in each batch of tokens that it has scattered since its last report."""


class Pullback(NamedTuple):
    """From a hub to a worker: give what you hold above your share, or one node, once you can."""


class FairShare(NamedTuple):
    """From a hub to a worker: the open nodes of the whole search, for each worker."""

    nodes: float


class Tokens(NamedTuple):
    """To a hub, from a worker or a hub of another cluster."""

    tokens: list[Token]


class Delivery(NamedTuple):
    """From a hub to the keeper of these nodes: send them to a worker."""

    worker: int
    tokens: list[Token]


class Nodes(NamedTuple):
    """To a worker. `dispatched` also counts those that were pruned on the way."""

    tokens: list[Token]
    dispatched: int
    forgone: float
    """No node that was pruned on the way had a lower bound."""


class Numbering(NamedTuple):
    """Down the tree of hubs: the numbers of a subtree's first donor and first receiver."""

    round: int
    donor: int
    receiver: int
    donors: int
    receivers: int


class Need(NamedTuple):
    """From a receiver to its meeting point, and from there to its donor."""

    round: int
    hub: int
    load: float
    workers: int
    starving: int


class Surplus(NamedTuple):
    """From a donor to its meeting point."""

    round: int
    hub: int


class Match(NamedTuple):
    """From a meeting point to the donor."""

    need: Need


class Incumbent(NamedTuple):
    """Up the tree: a solution that is better than any that the sender knew of."""

    entry: Entry


class Owned(NamedTuple):
    """To the rank that owns these solutions, where duplicates meet."""

    entries: list[Entry]


class Costs(NamedTuple):
    """Up the tree: costs of distinct solutions that have entered the subtree's k best."""

    costs: list[float]


class Cutoff(NamedTuple):
    """Down the tree: the best and the k-th best cost."""

    best: float
    kth: float


class Shared(NamedTuple):
    """Along the tree: encoded data from the problem's `exchange` on other ranks."""

    items: list[bytes]


class Stop(NamedTuple):
    """Up the tree: a rank has met a limit or a signal."""

    reason: Status
