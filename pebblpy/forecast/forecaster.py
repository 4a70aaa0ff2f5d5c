"""Rank 0's forecasts: it samples the open nodes of all ranks, and sizes their trees on the side.

Nothing that a probe finds reaches the search, and no open node carries anything for it. So the
search is the same with and without, and a resumed one is forecast like any other.
"""

import logging
import math
from collections.abc import Iterator
from functools import cached_property, partial
from random import Random
from typing import TYPE_CHECKING, Any

from .. import codec
from ..context import speaking_for
from ..parallel.waves import Script
from ..problem import BaseProblem
from ..result import Forecast
from ..search.choice import explorer_for
from ..search.explorer import Explorer
from ..search.repository import Repository
from .copying import copy_for_probes
from .gathering import Sample, TakeSample
from .outlook import Mark, Outlook, Sounding
from .probe import ENDLESS, Probe
from .replay import replayed_nodes
from .sampling import Pick
from .sharing import shared_data, signature

if TYPE_CHECKING:
    from ..parallel.rank import Rank

NARROWEST, WIDEST = 10, 256
"""How many nodes of each generation a probe follows."""
PROBE_ERROR = 2.0
"""In natural logarithms, at a width of 1. It falls with the root of the width."""
REPLAY_SHORTFALL, FARTHEST_SHORTFALL = 0.2, 64
"""Replays fall short by this power of the nodes left over those seen, a ratio taken up to this."""
REPLAY_ERROR = 0.5
"""In natural logarithms too, for each factor of 8 between the nodes seen and the nodes left."""
REPLAY_ESTABLISHED = 20
"""A replay that fitted after so many nodes goes on until a probe can take its place."""
SLOW = 3000
"""Nodes a second. Below this, probes are long in coming, and many expansions are on record."""
FEWEST_PROBED_NODES = 100
"""While replays may serve, no probe starts before there is time for so many."""
FASTEST_PACE = 0.2
"""Rank 0 spends the share of all workers, and of the run to come, at up to this pace."""
PRESUMED_AT_FIRST, PRESUMED_IN_DOUBT = 10.0, 6.0
"""The seconds that a run is taken to last: before any forecast, and while one leaves that open.
Otherwise a single low probe would leave no time for a second."""
FIRST_SAMPLE_AT = 0.1
SHORTEST_PAUSE, LONGEST_PAUSE = 0.05, 60.0
WAVES_APART = 20
"""Clusters are not balanced during a wave, so the next waits this many times its duration."""
SLICE_SECONDS, STEP_SECONDS = 0.005, 0.001

log = logging.getLogger("pebblpy")


class _DeafRepository(Repository):
    """For breadth-first order, which meets a probe's deep solutions too late to prune by them."""

    def offer(self, value: float, solution: object) -> None:
        pass


class Forecaster:
    def __init__(self, rank: "Rank", resumed_nodes: int) -> None:
        self._rank = rank
        self._resumed_nodes = resumed_nodes
        repository = _DeafRepository if rank.explorer.order == "breadth" else Repository
        self._repository = repository(rank.problem, rank.options)
        self._random = Random(rank.options.seed)
        self._outlook = Outlook()
        self._now = Mark(0.0, 0, math.inf, -math.inf)
        self._probing: Iterator[int] | None = None
        self._can_probe = True
        self._is_harmless = False
        self._signatures: list[Any] | None = None
        self._width = NARROWEST
        self._spent_before_probe = -math.inf
        self._sample_at, self._wave_seconds = FIRST_SAMPLE_AT, 0.0
        self._likely_end = self._end_after(PRESUMED_AT_FIRST)

    def forecast(self) -> Forecast | None:
        return self._outlook.forecast(self._now, whole_values=self._rank.repository.best % 1 == 0)

    def advance(self, nodes: int, bound: float) -> Script[None]:
        """Hear where the search stands, and do a slice of work if that is within the share."""
        rank = self._rank
        cutoff = min(rank.repository.cutoff, self._repository.cutoff)
        self._now = Mark(rank.seconds - rank.statistics.forecasting, nodes, cutoff, bound)
        self._outlook.note(self._now)
        if rank.seconds >= self._sample_at and self._credit() > 0 and self._speed():
            to_replay = self._speed() < SLOW and not self._outlook.probes_are_fresh(self._now)
            seed, asked_at = self._random.getrandbits(32), rank.seconds
            sample: Sample = yield TakeSample(4 * self._width, to_replay, seed)
            self._wave_seconds = rank.seconds - asked_at
            with rank.forecasting():
                self._take_in(sample)
                self._plan()
        if self._probing and (credit := self._credit()) * self._speed() >= 1:
            with rank.forecasting(), speaking_for(rank.context_with(self._repository)):
                self._work(self._probing, rank.seconds + min(credit, SLICE_SECONDS))

    def close(self) -> None:
        """Drop the probe under way, which refers back to this and would keep its workspace."""
        self._probing = None

    def _speed(self) -> float:
        """One worker's nodes a second."""
        return self._outlook.speed(self._now) / len(self._rank.post.layout.seats)

    def _allowance(self, seconds: float) -> float:
        """How long forecasts may have taken by a time."""
        pace = max(FASTEST_PACE, self._rank.options.forecast_share)
        return min(self._whole_share(seconds), pace * seconds)

    def _whole_share(self, seconds: float) -> float:
        workers = len(self._rank.post.layout.seats)
        return self._rank.options.forecast_share * workers * max(self._likely_end, seconds)

    def _credit(self, ahead: float = 0.0) -> float:
        """What is left of the allowance, once the run has grown by the share `ahead`."""
        rank = self._rank
        return self._allowance((1 + ahead) * rank.seconds) - rank.statistics.forecasting

    def _end_after(self, seconds: float) -> float:
        rank = self._rank
        end = min(rank.seconds + seconds, rank.options.time_limit)
        return end if rank.options.node_limit is None else 0.0

    def _plan(self) -> None:
        rank = self._rank
        pause = min(rank.seconds / (10 if self._speed() < SLOW else 3), LONGEST_PAUSE)
        if forecast := self.forecast():
            pause = min(pause, forecast.seconds_left / 3)
            presumed = min(PRESUMED_IN_DOUBT - rank.seconds, forecast.high)
            self._likely_end = self._end_after(max(forecast.low, presumed))
        self._sample_at = rank.seconds + max(
            pause, SHORTEST_PAUSE, WAVES_APART * self._wave_seconds
        )

    def _take_in(self, sample: Sample) -> None:
        at = self._now._replace(nodes=self._resumed_nodes + sample.expanded)
        if not (picks := [pick for pick in sample.picks if pick.bound < at.cutoff]):
            return
        hope = self._outlook.improvement(at)
        if self._rank.repository.cutoff == math.inf:  # a probe's solutions are seldom good
            hope = max(hope, (at.cutoff - at.bound) / 2)
        self._outlook.replayed = replayed = self._replay(at, picks, sample, hope)
        affordable = self._allowance(self._rank.seconds) * self._speed() >= FEWEST_PROBED_NODES
        if not affordable and (replayed or sample.expanded < FEWEST_PROBED_NODES):
            self._probing = None
        elif (
            not self._probing and all(pick.node is not None for pick in picks) and self._may_probe()
        ):
            self._probing = self._probe(at, picks, hope)

    def _may_probe(self) -> bool:
        """Not before the search has been seen to leave alone all that a probe would share."""
        if self._can_probe and not self._is_harmless:
            rank = self._rank
            shared = shared_data(rank.problem, copied=self._own_problem is not rank.problem)
            before, self._signatures = self._signatures, [*map(signature, shared)]
            self._is_harmless = not shared or before == self._signatures
            self._can_probe = self._is_harmless or before is None
        return self._can_probe and self._is_harmless

    def _replay(self, at: Mark, picks: list[Pick], sample: Sample, hope: float) -> Sounding | None:
        last = None if self._outlook.probed else self._outlook.replayed
        established = last is not None and last.at.nodes >= self._resumed_nodes + REPLAY_ESTABLISHED
        nodes_under = partial(replayed_nodes, picks, sample.expansions, despite_stalls=established)
        if (left := nodes_under(at.cutoff)) == math.inf:
            return None
        hoped = nodes_under(at.cutoff - hope) if hope else left
        error = REPLAY_ERROR * max(math.log(left / sample.expanded, 8), 1)
        scale = min(max(left / sample.expanded, 1), FARTHEST_SHORTFALL) ** REPLAY_SHORTFALL
        return Sounding(at, scale * left, scale * min(hoped, left), error)

    def _probe(self, at: Mark, picks: list[Pick], hope: float) -> Iterator[int]:
        rank, own, explorer = self._rank, self._repository, self._explorer
        own.restart_from([entry for entry in (own.incumbent, rank.repository.incumbent) if entry])
        own.tighten(rank.repository.best, rank.repository.kth)
        picks = [pick._replace(node=explorer.unpack(codec.decode(pick.node))) for pick in picks]
        probe = Probe(picks, self._next_width(), at.cutoff - hope)
        error, speed = PROBE_ERROR / math.sqrt(self._width), self._outlook.speed(self._now)
        nodes_per_step = max(int(self._speed() * STEP_SECONDS), 1)
        for expanded in probe.steps(explorer, self._random, nodes_per_step):
            surely_left = probe.hoped_nodes / math.exp(error) - (self._now.nodes - at.nodes)
            self._likely_end = max(self._likely_end, self._end_after(surely_left / speed))
            yield expanded
        # Without a cutoff the tree says little, unless it seems to hold no solution at all.
        barren = own.cutoff == math.inf and probe.nodes < ENDLESS
        if probe.nodes and (at.cutoff < math.inf or barren):
            # Most probes fall short of their mean, which a few rare, large subtrees make up.
            scale = math.exp(error**2 / 2)
            sounding = Sounding(at, scale * probe.nodes, scale * probe.hoped_nodes, error)
            self._outlook.probed.append(sounding)

    def _next_width(self) -> int:
        """As wide as the time allows, by the cost of the last probe."""
        spent = self._rank.statistics.forecasting
        growth = min(self._credit(ahead=0.2) / max(spent - self._spent_before_probe, 1e-9), 4)
        self._width = int(min(max(growth * self._width, NARROWEST), WIDEST))
        self._spent_before_probe = spent
        return self._width

    def _work(self, probing: Iterator[int], deadline: float) -> None:
        try:
            for expanded in probing:
                self._rank.post.charge(expanded)
                if self._rank.seconds >= deadline:
                    return
        except Exception as error:  # the search may never meet this node
            log.warning("The forecast stops probing, since the problem raised %r", error)
            self._can_probe = False
        self._probing = None
        self._plan()

    @cached_property
    def _own_problem(self) -> BaseProblem[Any]:
        return copy_for_probes(self._rank.problem)

    @cached_property
    def _explorer(self) -> Explorer:
        return explorer_for(self._own_problem, self._repository, "depth")
