"""Ranks in virtual time: the real state machines and the real problem, on one core.

Nodes and messages cost what the `Machine` says, not what they take here. Messages between two
ranks keep their order, as in MPI, and seeded delays put all others in any order.
"""

import heapq
import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

from ..checks import check_number, check_whole
from ..context import speaking_for
from ..parallel.outcome import Outcome
from ..parallel.post import Host
from ..parallel.rank import Rank
from ..result import Result
from .realtime import Transport


@dataclass(frozen=True)
class Machine:
    """A simulated cluster. All times are in seconds."""

    ranks: int
    node_seconds: float
    """The mean cost of a node. Each slice takes from half to one and a half times its mean."""
    latency: float = 5e-6
    jitter: float = 0.5
    """A message takes the latency times e to a normal variable with this deviation."""
    message_seconds: float = 1e-4
    """What sending a message costs a rank, and receiving one as well."""

    def __post_init__(self) -> None:
        check_whole("ranks", self.ranks, 1, 100_000, required=True)
        check_number("node_seconds", self.node_seconds, 1e-10, 10**6)
        check_number("latency", self.latency, 0, 1)
        check_number("jitter", self.jitter, 0, 4)
        check_number("message_seconds", self.message_seconds, 0, 1)
        object.__setattr__(self, "ranks", int(self.ranks))  # an unsigned one would overflow


class SimulationError(RuntimeError):
    """The protocol has hung, or has ended with messages in flight."""


class _VirtualHost:
    slice_seconds = math.inf

    def __init__(self, simulation: "Simulation", rank: int) -> None:
        self._simulation = simulation
        machine = simulation.machine
        self.rank, self.ranks = rank, machine.ranks
        self.slice_nodes = max(1, round(Transport.slice_seconds / machine.node_seconds))
        self.time = 0.0
        self.turn_at = 0.0
        self.asleep = False
        self.inbox: list[tuple[float, int, int, Any]] = []
        self.last_arrival_at: dict[int, float] = {}

    def now(self) -> float:
        return self.time

    def send(self, rank: int, message: Any) -> None:
        self._simulation.carry(self, rank, message)

    def charge(self, nodes: float) -> None:
        simulation = self._simulation
        self.time += nodes * simulation.machine.node_seconds * (0.5 + simulation.random.random())


class Simulation:
    def __init__(self, machine: Machine, seed: int, make_rank: Callable[[Host], Rank]) -> None:
        self.machine = machine
        self.random = random.Random(seed)
        self._serial = count()
        self._hosts = [_VirtualHost(self, rank) for rank in range(machine.ranks)]
        self._ranks = [make_rank(host) for host in self._hosts]
        self._turns = [(0.0, rank) for rank in range(machine.ranks)]

    def run(self) -> Result[Any]:
        try:
            while self._turns:
                time, number = heapq.heappop(self._turns)
                if time == self._hosts[number].turn_at:
                    self._take_turn(self._hosts[number], self._ranks[number])
            return self._outcome().unwrapped()
        finally:
            while self._ranks:
                self._ranks.pop().close()
            self._hosts.clear()

    def _outcome(self) -> Outcome:
        if waiting := [rank.post.rank for rank in self._ranks if not rank.outcome]:
            raise SimulationError(f"ranks {waiting[:10]} wait for messages that will never come")
        if unread := [letter[-1] for host in self._hosts for letter in host.inbox]:
            raise SimulationError(f"the search ended with {unread[0]!r} in flight")
        assert self._ranks[0].outcome
        return self._ranks[0].outcome

    def carry(self, sender: _VirtualHost, rank: int, message: Any) -> None:
        machine, receiver = self.machine, self._hosts[rank]
        sender.time += machine.message_seconds
        delay = machine.latency * math.exp(self.random.gauss(0, machine.jitter))
        arrival = max(sender.time + delay, sender.last_arrival_at.get(rank, 0.0))
        sender.last_arrival_at[rank] = arrival
        heapq.heappush(receiver.inbox, (arrival, next(self._serial), sender.rank, message))
        if receiver.asleep and arrival < receiver.turn_at:
            self._schedule(receiver, arrival)

    def _take_turn(self, host: _VirtualHost, rank: Rank) -> None:
        rank.statistics.idle += host.turn_at - host.time
        host.time = started = host.turn_at
        host.asleep, host.turn_at = False, math.inf
        with speaking_for(rank.context):
            while host.inbox and host.inbox[0][0] <= started and not rank.outcome:
                _, _, source, message = heapq.heappop(host.inbox)
                host.time += self.machine.message_seconds
                rank.receive(source, message)
            worked = rank.advance()
        if worked:
            self._schedule(host, host.time)
        elif not rank.outcome:
            host.asleep = True
            # The nanosecond keeps rounding from waking a rank just before its duty is due.
            alarm = host.time + rank.patience() + 1e-9
            self._schedule(host, min(alarm, host.inbox[0][0]) if host.inbox else alarm)

    def _schedule(self, host: _VirtualHost, time: float) -> None:
        host.turn_at = max(time, host.time)
        if host.turn_at < math.inf:
            heapq.heappush(self._turns, (host.turn_at, host.rank))
