"""Column generation: rank 0 runs the LP and the heuristic, and all ranks price exactly."""

import math
from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import pebblpy
from pebblpy import clock

from ..mma import DominanceMMA, Instance, Monomial, local_search
from .examples import Column, Examples, Floats, Votes
from .journal import Journal
from .master import Master
from .result import Round, Stop

COLUMNS_PER_ROUND = 25
MIN_GAIN = 1e-11
"""By how much a rule must beat the objective to enter the LP."""
MAX_GAP = 1e-9
"""The most by which the bound of an optimal run exceeds its objective."""


@dataclass(frozen=True)
class Budget:
    """Where to give up on a proof."""

    rounds: float = math.inf
    lp_work: float = math.inf
    nodes: int | None = None
    deadline: float = math.inf
    exact_from: float = math.inf
    """From this time on all pricing is exact, as only that tightens the bound."""


class Search(NamedTuple):
    """An exact pricing problem, with all that another rank needs to join in."""

    instance: Instance
    max_degree: int | None = None
    cutoff: float | None = None
    node_limit: int | None = None
    time_limit: float | None = None
    checkpoint: Path | None = None

    def run(self, **engine_options: Any) -> pebblpy.Result[Monomial]:
        return pebblpy.solve(
            DominanceMMA(self.instance, max_degree=self.max_degree),
            best=COLUMNS_PER_ROUND,
            cutoff=self.cutoff,
            node_limit=self.node_limit,
            time_limit=self.time_limit,
            checkpoint=self.checkpoint,
            **engine_options,
        )


class Prices(NamedTuple):
    """The duals of the examples, and the edge under them that a new rule must beat."""

    duals: Floats
    cutoff: float


class Boosting:
    """One run of LPBoost. It hands out exact searches, and so knows nothing of ranks."""

    def __init__(
        self,
        examples: Examples,
        nu: float,
        max_degree: int | None,
        budget: Budget,
        progress: Callable[[Round], None],
        journal: Journal | None = None,
    ) -> None:
        self.examples, self.max_degree, self.budget = examples, max_degree, budget
        self.progress, self.journal = progress, journal or Journal()
        self.master = Master(examples, nu)
        self.pool: dict[Monomial, None] = {}
        """Every monomial that has been in the LP, in order of arrival."""
        self.stop: Stop | None = None
        self.rounds = self.searches = self.nodes = 0
        # Equal weights are feasible duals, and under them no rule beats the larger class's share.
        share = float(np.average(examples.positive, weights=examples.counts))
        self._bound = max(share, 1 - share)

        self._pending: Prices | None = None
        """What the unfinished exact search prices. A resumed LP might give other duals."""

        self._enter(Column(Monomial(), sign) for sign in (1, -1))
        self.master.solve()
        if self.journal.saved is not None:
            self._restore(**self.journal.saved)

    @property
    def state(self) -> Round:
        objective = self.master.objective
        bound = max(self._bound, objective)
        return Round(self.rounds, objective, bound, self.searches, self.nodes)

    def next_search(self) -> Search | None:
        """Run rounds until the heuristic finds no rule. None means that the run is over."""
        while self.stop is None:
            self.stop = self._reason_to_stop()
            if self.stop is None and (self._pending or not self._heuristic_round()):
                return self._search()
            self.journal.save_if_due(self._snapshot)
        self._save()
        return None

    def watch_search(self, moment: pebblpy.Progress) -> None:
        self.progress(replace(self.state, nodes=self.nodes + moment.nodes))

    def finish_search(self, result: pebblpy.Result[Monomial]) -> None:
        assert self._pending
        prices = self._pending
        self.nodes += result.nodes - result.resumed_nodes
        # Any feasible duals bound the objective by their best rule, which the search bounds.
        self._bound = min(self._bound, max(result.bound, prices.cutoff))
        match result.status:
            case "node_limit":
                self.stop = "work_limit"
            case "time_limit" | "memory_limit" | "interrupted":
                self.stop = result.status
            case _ if not result.solutions:
                self.stop = "optimal"
            case _ if not self._add((monomial for _, monomial in result.solutions), prices):
                # Only rounding keeps these rules above the cutoff, as the LP has them already.
                closed = self._bound <= self.master.objective + MAX_GAP
                self.stop = "optimal" if closed else "work_limit"
        if result.status in ("optimal", "infeasible"):
            self.searches += 1
            self._pending = None
        self.progress(self.state)

    def _search(self) -> Search:
        self._pending = duals, cutoff = self._pending or self._prices
        folder = self._save()
        nodes, seconds = self.budget.nodes, max(self.budget.deadline - clock(), 0)
        return Search(
            self.examples.instance(duals),
            self.max_degree,
            cutoff,
            node_limit=None if nodes is None else nodes - self.nodes,
            time_limit=seconds if math.isfinite(seconds) else None,
            checkpoint=folder,
        )

    def _save(self) -> Path | None:
        return self.journal.save(self._snapshot, self._pending and self._pending.duals.tobytes())

    def _snapshot(self) -> dict[str, Any]:
        weighted = zip(self.master.columns, self.master.weights.tolist(), strict=True)
        return {
            "columns": {(column.monomial.literals, column.sign): w for column, w in weighted},
            "pool": [monomial.literals for monomial in self.pool],
            "state": astuple(self.state),
            "pending": self._pending and tuple(self._pending),
        }

    def _restore(self, columns: Any, pool: Any, state: Any, pending: Any) -> None:
        weights = {Column(Monomial(literals), sign): w for (literals, sign), w in columns.items()}
        self._enter(column for column in weights if column not in self.master.columns)
        self.master.weights = np.array([weights.get(each, 0.0) for each in self.master.columns])
        self.rounds, self.master.objective, self._bound, self.searches, self.nodes = state
        self.pool = dict.fromkeys(map(Monomial, pool))
        self._pending = pending and Prices(*pending)
        self.master.solve(self.budget.deadline)

    def _enter(self, columns: Iterable[Column]) -> None:
        if votes := {each: each.sign * self.examples.votes(each.monomial) for each in columns}:
            self.master.add(votes)

    @property
    def _prices(self) -> Prices:
        return Prices(self.master.duals, self._cutoff)

    @property
    def _cutoff(self) -> float:
        return self.master.objective + MIN_GAIN

    def _reason_to_stop(self) -> Stop | None:
        if self._bound <= self._cutoff + MIN_GAIN:
            return "optimal"
        if pebblpy.signalled():
            return "interrupted"
        if clock() >= self.budget.deadline:
            return "time_limit"
        spent = (
            self.rounds >= self.budget.rounds
            or self.master.work >= self.budget.lp_work
            or self.nodes >= (self.budget.nodes or math.inf)
        )
        return "work_limit" if spent else None

    def _heuristic_round(self) -> bool:
        if clock() >= self.budget.exact_from:
            return False
        prices = self._prices
        instance = self.examples.instance(prices.duals)
        starts = [column.monomial for column in self.master.active]
        found = local_search(instance, COLUMNS_PER_ROUND, self.max_degree, starts)
        if added := self._add((monomial for _, monomial in found), prices):
            self.progress(self.state)
        return added

    def _add(self, monomials: Iterable[Monomial], prices: Prices) -> bool:
        """Give the LP those of the rules that can improve it, if any, and solve it again."""
        present = set(self.master.columns)
        improving: dict[Column, Votes] = {}
        for monomial in monomials:
            votes = self.examples.votes(monomial)
            edge = votes @ prices.duals
            column = Column(monomial, 1 if edge > 0 else -1)
            if abs(edge) > prices.cutoff and column not in present:
                improving[column] = column.sign * votes
                self.pool[monomial] = None
        if improving:
            self.rounds += 1
            self.master.add(improving)
            self.master.solve(self.budget.deadline)
        return bool(improving)
