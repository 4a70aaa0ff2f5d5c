"""What a search returns, and what it reports on the way."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple

from .problem import SolutionT

Status = Literal[
    "optimal", "infeasible", "gap", "time_limit", "node_limit", "memory_limit", "interrupted"
]


class Solution(NamedTuple, Generic[SolutionT]):
    value: float
    solution: SolutionT

    def to_dict(self, show: Callable[[SolutionT], Any] | None = None) -> dict[str, Any]:
        return {"value": self.value, "solution": show(self.solution) if show else self.solution}


def relative_gap(value: float | None, bound: float) -> float:
    """The distance from a value to the bound, as a share of the value."""
    if value == bound:
        return 0.0
    return float(abs(bound - value) / abs(value)) if value else math.inf


@dataclass(frozen=True)
class Forecast:
    """What is left of a search. Four times in five, the seconds are between `low` and `high`."""

    share_done: float
    """Of the nodes, with those of earlier runs."""
    seconds_left: float
    low: float
    high: float
    nodes_left: float


@dataclass(frozen=True)
class Progress:
    """A moment of the search. No solution beats `bound`, which in parallel may lag a little."""

    seconds: float
    nodes: int
    open_nodes: int
    value: float | None
    bound: float
    forecast: Forecast | None = None
    """Made only for a `progress` callback, and once enough is known."""

    @property
    def gap(self) -> float:
        return relative_gap(self.value, self.bound)


@dataclass
class RankStatistics:
    """Where one rank's time went, in seconds, and what it did."""

    rank: int
    role: Literal["worker", "hub", "working hub"]
    busy: float = 0.0
    heuristic: float = 0.0
    messaging: float = 0.0
    """All the rest: messages, and the engine's own bookkeeping."""
    idle: float = 0.0
    nodes: int = 0
    messages: int = 0
    """Sent and received."""
    transfers: dict[str, int] = field(default_factory=dict)
    """Nodes that this rank moved, by mechanism."""
    forecasting: float = 0.0
    """The part of `messaging` that went into forecasts."""


@dataclass(frozen=True)
class Statistics:
    ranks: tuple[RankStatistics, ...]
    history: tuple[Progress, ...]
    ramp_up_nodes: int

    @property
    def busy_share(self) -> float:
        """The share of all the ranks' time that went into the search."""
        total = len(self.ranks) * self.history[-1].seconds
        return min(sum(rank.busy for rank in self.ranks) / total, 1.0) if total else 0.0

    @property
    def transfers(self) -> dict[str, int]:
        """Nodes moved by each mechanism, over all ranks."""
        used = sorted({name for rank in self.ranks for name in rank.transfers})
        return {name: sum(rank.transfers.get(name, 0) for rank in self.ranks) for name in used}


@dataclass(frozen=True)
class Result(Generic[SolutionT]):
    """The outcome of a search. No solution beats `bound`, whatever the status."""

    status: Status
    bound: float
    solutions: tuple[Solution[SolutionT], ...]
    """Best first. A plain solve gives one at most."""
    nodes: int
    resumed_nodes: int
    seconds: float
    ranks: int
    statistics: Statistics = field(repr=False)

    @property
    def value(self) -> float | None:
        return self.solutions[0].value if self.solutions else None

    @property
    def solution(self) -> SolutionT | None:
        return self.solutions[0].solution if self.solutions else None

    @property
    def gap(self) -> float:
        return relative_gap(self.value, self.bound)

    def to_dict(self, show: Callable[[SolutionT], Any] | None = None) -> dict[str, Any]:
        """The fields that ``--json`` prints. `show` puts a solution in the user's terms."""
        names = ("status", "value", "bound", "gap", "nodes", "resumed_nodes", "seconds", "ranks")
        summary = {name: getattr(self, name) for name in names}
        return {**summary, "solutions": [solution.to_dict(show) for solution in self.solutions]}
