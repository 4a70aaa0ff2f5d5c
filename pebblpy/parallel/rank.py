"""One rank: its parts wired together. A serial search is a rank with no peers."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal

from ..context import Context
from ..memory import MemoryGauge, Pressure
from ..options import Options
from ..problem import BaseProblem, DivisibleProblem
from ..result import RankStatistics, Status
from ..search.choice import explorer_for
from ..search.plain import PlainExplorer
from ..search.repository import Repository
from ..search.view import RepositoryView
from ..signals import signalled
from .exchange import Exchange, exchanges_data
from .hub import Hub
from .incumbents import Incumbents
from .layout import Layout
from .leader import Leader
from .messages import Stop
from .outcome import Outcome
from .post import Host, Post
from .ramp_up import RampUp
from .rendezvous import Rendezvous
from .scheduler import Scheduler
from .waves import Answer, Down, Waves
from .worker import Worker, token_holding


class Rank:
    """A transport hands it messages through `receive`, and calls `advance` until it is finished."""

    def __init__(
        self,
        problem: BaseProblem[Any],
        options: Options,
        host: Host,
        layout: Layout,
        memory: MemoryGauge | None,
    ) -> None:
        self.problem = problem
        self.options = options
        self._host = host
        self._memory = memory
        self.repository = Repository(problem, options)
        self.explorer = explorer_for(problem, self.repository, options.order or problem.order)

        self.post = post = Post(host, layout)
        post.route({Stop: lambda _, message: self.stop(message.reason)})
        self.waves = Waves(self, host.send)
        self.incumbents = Incumbents(post, self.repository, options.best)
        self.hub = self.rendezvous = self.worker = self.ramp_up = None
        self._scheduler = self._exchange = None
        if host.rank == layout.hub_of(host.rank):
            self.hub = Hub(post, self.repository, self.explorer.best_first)
            self.rendezvous = Rendezvous(post, self.hub)
        if host.rank in layout.seats:
            self.worker = Worker(post, self.explorer, options.seed, options.node_limit)
            seed = options.seed * host.ranks + host.rank
            self._scheduler = Scheduler(self.explorer, problem, seed, host.now)
        if host.ranks > 1 and exchanges_data(problem):
            self._exchange = Exchange(post, problem)
        if host.ranks > 1 and isinstance(problem, DivisibleProblem):
            assert isinstance(self.explorer, PlainExplorer)
            self.ramp_up = RampUp(self, problem, self.explorer)

        role: Any = "worker" if not self.hub else "working hub" if self.worker else "hub"
        self.statistics = RankStatistics(host.rank, role)
        self.context = self.context_with(self.repository)
        self.phase: Literal["starting", "searching", "suspended"] = "starting"
        self.stop_reason: Status | None = None
        self.outcome: Outcome | None = None
        self._started = host.now()
        self._leader = Leader(self) if host.rank == 0 else None

    def start_clock(self) -> None:
        self._started = self._host.now()

    @property
    def seconds(self) -> float:
        return self._host.now() - self._started

    @property
    def ramp_up_nodes(self) -> int:
        """Every rank expands them, so only rank 0 counts them."""
        return self.ramp_up.nodes if self.ramp_up and self._leader else 0

    @property
    def expanded(self) -> int:
        return self.ramp_up_nodes + (self.worker.expanded if self.worker else 0)

    def receive(self, source: int, message: Any) -> None:
        if type(message) is Down or type(message) is Answer:
            self.waves.receive(source, message)
        else:
            self.post.receive(source, message)

    def advance(self) -> bool:
        """Do what the protocol needs, then a slice of work. Returns False if there was none."""
        self._tick()
        if self._leader and self._leader.advance():
            self._tick()
        return self.phase == "searching" and not self.stop_reason and self._work()

    def patience(self) -> float:
        """For how many seconds an idle rank has nothing to do unless a message arrives."""
        if self.phase != "searching":
            return math.inf
        own = self._exchange.due - self._host.now() if self._exchange else math.inf
        return max(min(own, self._leader.patience() if self._leader else math.inf), 0.0)

    def close(self) -> None:
        """Free the rank's memory.

        Its parts refer to each other, so the garbage collector might not get to them for long.
        """
        if self._leader:
            self._leader.close()
        self._leader = self._scheduler = self._exchange = self.ramp_up = self.outcome = None
        self.post.close()
        self.explorer.close()
        del self.waves, self.context

    def stop(self, reason: Status) -> None:
        if not self.stop_reason:
            self.stop_reason = reason
            self.post.send_up(Stop(reason))

    def check_limits(self) -> None:
        node_limit = self.options.node_limit
        if signalled():
            self.stop("interrupted")
        elif self.seconds >= self.options.time_limit:
            self.stop("time_limit")
        elif node_limit is not None and self.expanded >= node_limit:
            self.stop("node_limit")
        elif (pressure := self.memory_pressure()) == "critical":
            self.stop("memory_limit")
        elif self.phase == "searching":  # in ramp-up, all ranks must keep to one order
            self.explorer.short_of_memory = pressure == "high"

    def memory_pressure(self) -> Pressure:
        """It counts the room for the result, of which every rank gets a copy."""
        if not self._memory:
            return None
        return self._memory.pressure(reserved=self.repository.result_bytes(self._host.ranks))

    def resume(self) -> None:
        self.phase = "searching"
        if self.hub and not self.worker:
            for node in self.explorer.take_all():
                self.hub.tokens.push(*token_holding(node, self.explorer))

    def settle(self) -> None:
        """Send all that is owed in answer to the messages so far."""
        self.post.deliver_own()
        self.incumbents.announce()

    def count_open_nodes(self) -> int:
        """Zero only if none is left to search. A node behind a ticket counts at the hub."""
        self.explorer.sweep(force=True)
        if self.hub:
            self.hub.tokens.sweep(force=True)
        return len(self.explorer) + (len(self.hub.tokens) if self.hub else 0)

    def note_work(self, nodes: float, started: float) -> float:
        """Account for search work that began at `started`, and return its seconds."""
        self._host.charge(nodes)
        seconds = self._host.now() - started
        self.statistics.busy += seconds
        return seconds

    @contextmanager
    def forecasting(self) -> Iterator[None]:
        started = self._host.now()
        yield
        self.statistics.forecasting += self._host.now() - started

    def context_with(self, repository: Repository) -> Context:
        return _RankContext(self, repository)

    def close_statistics(self) -> RankStatistics:
        own = self.statistics
        own.nodes, own.messages = self.expanded, self.post.sent + self.post.received
        own.transfers = dict(+self.post.transfers)
        own.messaging = max(self.seconds - own.busy - own.heuristic - own.idle, 0.0)
        return own

    def _tick(self) -> None:
        if self.phase == "suspended":
            self.settle()
            return
        self.check_limits()
        if self.phase == "starting":
            return
        self.incumbents.announce()
        if self._exchange:
            self._exchange.tick()
        while True:
            if self.worker:
                self.worker.tick()
            self.post.deliver_own()
            if self.hub:
                self.hub.tick()
            if not self.post.deliver_own():
                return

    def _work(self) -> bool:
        if not self.worker or not self._scheduler:
            return False
        host, scheduler = self._host, self._scheduler
        started = host.now()
        if scheduler.heuristic_is_next():
            host.charge(scheduler.run_heuristic(host.slice_nodes, host.slice_seconds))
            scheduler.note_heuristic(host.now() - started)
            self.statistics.heuristic += host.now() - started
            return True
        if not self.explorer:
            return False
        budget = host.slice_nodes
        if (limit := self.options.node_limit) is not None:
            budget = int(min(budget, limit - self.expanded, self.worker.nodes_between_reports))
        nodes = self.explorer.run(budget, host.slice_seconds)
        seconds = self.note_work(nodes, started)
        self.worker.note_slice(nodes, seconds)
        scheduler.note_search(seconds)
        return True


class _RankContext(RepositoryView):
    def __init__(self, rank: Rank, repository: Repository) -> None:
        super().__init__(repository)
        self._of = rank
        self.rank, self.ranks = rank.post.rank, rank.post.layout.ranks

    @property
    def ramping_up(self) -> bool:
        return self._of.ramp_up is not None and self._of.phase == "starting"

    @property
    def seconds_left(self) -> float:
        return 0.0 if signalled() else max(self._of.options.time_limit - self._of.seconds, 0.0)
