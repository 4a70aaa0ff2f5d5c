"""Rank 0's extra duty: it takes the search through its phases, by sending waves."""

import math
from contextlib import ExitStack
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from ..checkpoint.search import SearchCheckpoint
from ..errors import InputError
from ..forecast.forecaster import Forecaster
from ..result import Result, Statistics
from ..search.proof import final_status
from ..search.start import checked_start
from .monitor import Monitor
from .outcome import Outcome, packed_error
from .rendezvous import Census, Survey
from .termination import Finish, Resume, Stock, TakeStock, Tally, drain
from .waves import Script

if TYPE_CHECKING:
    from .rank import Rank

SURVEY_EVERY_AT_LEAST, SURVEY_EVERY_AT_MOST = 0.01, 0.1
"""Between these, clusters are surveyed four times in the measured time of a slice."""
FIRST_SAVE_AFTER = 5.0
"""So that nodes which cannot be saved are found before much work depends on it."""


class Leader:
    def __init__(self, rank: "Rank") -> None:
        self._rank = rank
        self._script = self._lead()
        self._monitor = Monitor(rank.repository, rank.options, rank.stop)
        self._checkpoint: SearchCheckpoint | None = None
        self._forecaster: Forecaster | None = None
        self._resumed_nodes = 0
        self._round = 0
        self._fair_share = 0.0
        self._survey_at = 0.0
        self._save_at = math.inf
        self._saved_before = False

    def advance(self) -> bool:
        """Run the script until it has to wait. Returns whether the phase has changed."""
        waves, phase = self._rank.waves, self._rank.phase
        changed = False
        while not waves.under_way and not self._rank.outcome:
            wave = self._script.send(waves.result)
            if wave is None:
                waves.result = None
                break
            waves.start(wave)
            changed |= self._rank.phase != phase
        return changed

    def close(self) -> None:
        """Let go of the checkpoint folder and the probes, however the search has ended."""
        self._script.close()
        self._monitor.error = None
        if self._forecaster:
            self._forecaster.close()

    def patience(self) -> float:
        if self._rank.waves.under_way:
            return math.inf
        next_duty = min(self._survey_at, self._save_at, self._rank.options.time_limit)
        return next_duty - self._rank.seconds

    def _lead(self) -> Script[None]:
        with ExitStack() as cleanup:
            try:
                start = checked_start(self._rank.problem, self._rank.options.start)
                resumed = yield from self._open_checkpoint(cleanup)
            except InputError as error:
                yield from drain()
                outcome = Outcome(None, error)
            else:
                yield from self._start(start, resumed)
                outcome = yield from self._search()
        self._rank.outcome = outcome  # here the error keeps its traceback
        yield Finish(outcome.result, packed_error(outcome.error))

    def _open_checkpoint(self, cleanup: ExitStack) -> Script[bool]:
        """Returns whether the search goes on from a checkpoint."""
        if self._rank.options.checkpoint is None:
            return False
        self._checkpoint = cleanup.enter_context(SearchCheckpoint(self._rank))
        nodes = yield from self._checkpoint.restore()
        self._resumed_nodes, self._saved_before = nodes or 0, nodes is not None
        wait = self._rank.options.checkpoint_every
        self._save_at = self._rank.seconds + (wait if nodes else min(wait, FIRST_SAVE_AFTER))
        return nodes is not None

    def _start(self, start: list[tuple[float, Any]], resumed: bool) -> Script[None]:
        rank = self._rank
        started = rank.post.now()
        for value, solution in start:
            rank.repository.offer(value, solution)
        for value, solution in () if self._resumed_nodes else rank.problem.initial_solutions():
            rank.repository.offer(value, solution)
            if not rank.context.seconds_left:
                break
        rank.statistics.heuristic += rank.post.now() - started
        if resumed:
            return
        if rank.ramp_up:
            yield from rank.ramp_up.lead(self._watch_ramp_up)
        else:
            rank.explorer.add_root()

    def _watch_ramp_up(self) -> bool:
        rank = self._rank
        self._monitor.observe(
            rank.seconds, rank.expanded, len(rank.explorer), rank.explorer.bound()
        )
        return self._must_pause()

    def _search(self) -> Script[Outcome]:
        rank = self._rank
        if rank.options.progress and rank.options.forecast_share:
            self._forecaster = Forecaster(rank, self._resumed_nodes)
            self._monitor.forecast = self._forecaster.forecast
        while True:
            yield Resume(rank.stop_reason)
            yield from self._balance()
            tally = yield from drain()
            last = bool(rank.stop_reason) or not tally.open_nodes
            if self._checkpoint and (last or rank.seconds >= self._save_at):
                nodes = self._resumed_nodes + tally.expanded
                trial = not (last or self._saved_before)
                try:
                    yield from self._checkpoint.save(nodes, trial)
                except InputError as error:
                    return Outcome(None, error)
                self._saved_before = True
                self._save_at = rank.seconds + rank.options.checkpoint_every
            if last:
                result = self._result(tally, (yield TakeStock()))
                return Outcome(result, self._monitor.error)

    def _balance(self) -> Script[None]:
        """Survey and balance the clusters until the work seems done or something else is due."""
        rank, layout = self._rank, self._rank.post.layout
        assert rank.hub and rank.rendezvous
        while True:
            yield None
            if self._must_pause():
                return
            at_home_only = len(layout.hubs) == 1 and not rank.hub.open_nodes
            if rank.seconds < self._survey_at and not at_home_only and layout.ranks > 1:
                continue
            census: Census = yield Survey(self._fair_share)
            bound = rank.rendezvous.bound_of_search(census)
            expanded = rank.ramp_up_nodes + census.expanded
            if rank.options.node_limit is not None and expanded >= rank.options.node_limit:
                rank.stop("node_limit")
            if not census.open_nodes or rank.stop_reason:
                return
            self._round += 1
            self._fair_share = census.open_nodes / len(layout.seats)
            rank.rendezvous.pair_up(self._round, census)
            nodes = self._resumed_nodes + expanded
            if self._forecaster:
                yield from self._forecaster.advance(nodes, census.bound)
            self._monitor.observe(rank.seconds, nodes, census.open_nodes, bound)
            interval = min(rank.hub.slice_seconds / 4, SURVEY_EVERY_AT_MOST)
            self._survey_at = rank.seconds + max(interval, SURVEY_EVERY_AT_LEAST)

    def _must_pause(self) -> bool:
        return bool(self._rank.stop_reason) or self._rank.seconds >= self._save_at

    def _result(self, tally: Tally, stock: Stock) -> Result[Any]:
        rank, repository = self._rank, self._rank.repository
        status = rank.stop_reason if tally.open_nodes else final_status(repository, stock.forgone)
        assert status
        bound = min(stock.open_bound, stock.forgone)
        nodes, seconds = self._resumed_nodes + tally.expanded, rank.seconds
        solutions = repository.solutions(stock.entries)
        history = self._monitor.close(seconds, nodes, tally.open_nodes, bound, solutions)
        by_rank = tuple(sorted(stock.statistics, key=attrgetter("rank")))
        return Result(
            status=status,
            bound=history[-1].bound,
            solutions=solutions,
            nodes=nodes,
            resumed_nodes=self._resumed_nodes,
            seconds=seconds,
            ranks=len(by_rank),
            statistics=Statistics(by_rank, history, rank.ramp_up_nodes),
        )
