"""LPBoost's column generation, for one class against the rest and one nu."""

import math
from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import pebblpy
from pebblpy import clock

from ..mma import Monomial, local_search
from .columns import Floats
from .examples import Examples, Votes
from .features import Literals
from .job import reason_to_stop
from .journal import Journal
from .master import Ballots, Column, Master
from .result import Round, Status
from .search import COLUMNS_PER_ROUND, Search, is_finished

MIN_GAIN = 1e-11
"""By how much a rule must beat the objective to enter the LP."""
MAX_GAP = 1e-9
"""The most by which the bound of an optimal run exceeds its objective."""
CONSTANTS = (Column((), 1), Column((), -1))


@dataclass(frozen=True)
class Budget:
    """Where to give up on a proof."""

    rounds: float = math.inf
    nodes: int | None = None
    deadline: float = math.inf
    exact_from: float = math.inf
    """From this time on all pricing is exact, as only that tightens the bound."""


class Prices(NamedTuple):
    """The duals of the examples, and the edge under them that a new rule must beat."""

    duals: Floats
    cutoff: float


class Boosting:
    """It hands out exact searches, and so knows nothing of ranks."""

    def __init__(
        self,
        examples: Examples,
        label: int,
        nu: float,
        max_degree: int | None,
        budget: Budget,
        progress: Callable[[Round], None] = lambda _: None,
        journal: Journal | None = None,
        start: Iterable[Column] = (),
    ) -> None:
        self.examples, self.nu, self.max_degree, self.budget = examples, nu, max_degree, budget
        self.progress, self.journal = progress, journal or Journal()
        self.signs = np.where(examples.labels == label, 1, -1).astype(np.int8)
        self.stop: Status | None = None
        self.rounds = self.searches = self.nodes = 0
        self._nodes_used = 0
        """Of the budget, which is for this run and not for those that it resumes."""
        self.history: list[Round] = []
        # Equal weights are feasible duals, and under them no rule beats the larger class's share.
        self._bound = (1 + abs(float(np.average(self.signs, weights=examples.weights)))) / 2
        self._pending: Prices | None = None
        """What the unfinished exact search prices. A resumed LP might give other duals."""
        self._begin(start)
        if self.journal.saved is not None:
            self._restore(**self.journal.saved)
        elif self.journal.outdated is not None:
            self._reuse(self.journal.outdated["columns"])

    @property
    def state(self) -> Round:
        objective = self.master.objective
        bound = max(self._bound, objective)
        return Round(self.nu, self.rounds, objective, bound, self.searches, self.nodes)

    @property
    def votes(self) -> Votes:
        votes: Votes = {(): 0.0}
        for (rule, sign), weight in self.master.active.items():
            votes[rule] = votes.get(rule, 0.0) + sign * weight
        return votes

    def next_search(self) -> Search | None:
        """Run rounds until the heuristic finds no rule. None means that the run is over."""
        while self.stop is None:
            self.stop = self._reason_to_stop()
            if self.stop is None and (self._pending or not self._heuristic_round()):
                if self.budget.nodes is None or self._nodes_used < self.budget.nodes:
                    return self._search()
                self.stop = "work_limit"
            self.journal.save_if_due(self._snapshot)
        self._save()
        return None

    def watch_search(self, moment: pebblpy.Progress) -> None:
        self.progress(replace(self.state, nodes=self.nodes + moment.nodes))

    def finish_search(self, result: pebblpy.Result[Monomial]) -> None:
        assert self._pending
        prices = self._pending
        self.nodes += result.nodes - result.resumed_nodes
        self._nodes_used += result.nodes - result.resumed_nodes
        # Any feasible duals bound the objective by their best rule, which the search bounds.
        self._bound = min(self._bound, max(result.bound, prices.cutoff))
        if result.status in ("time_limit", "memory_limit", "interrupted"):
            self.stop = result.status
        elif not is_finished(result):
            self.stop = "work_limit"
        else:
            self.searches += 1
            self._pending = None
            if not self._add(result.solutions, prices):
                # Only rounding keeps any rules above the cutoff, as the LP has them already.
                closed = self._bound <= self.master.objective + MAX_GAP
                self.stop = "optimal" if closed else "work_limit"
        self._note_round()

    def shrink(self, max_rules: int) -> None:
        """Drop the lightest rules, a few at a time, and solve the LP over the others."""
        while len(rules := [c for c in self.master.active if c.rule]) > max_rules:
            rules.sort(key=self.master.active.__getitem__, reverse=True)
            self._begin(rules[: max(max_rules, len(rules) * 4 // 5)])
            self.stop = "rule_limit" if self.stop == "optimal" else self.stop

    def _begin(self, columns: Iterable[Column]) -> None:
        self.master = Master(self.examples.weights, self.nu)
        self._enter(CONSTANTS)
        self._enter(columns)
        self.master.solve()

    def _enter(self, columns: Iterable[Column]) -> None:
        if new := [column for column in columns if column not in self.master.columns]:
            signs = np.array([[column.sign] for column in new], dtype=np.int8)
            self.master.add(new, signs * self._ballots([column.rule for column in new]))

    def _ballots(self, rules: list[Literals]) -> Ballots:
        return self.signs * self.examples.covers(rules)

    @property
    def _prices(self) -> Prices:
        return Prices(self.master.duals, self.master.objective + MIN_GAIN)

    def _reason_to_stop(self) -> Status | None:
        if self._bound <= self.master.objective + 2 * MIN_GAIN:
            return "optimal"
        spent = self.rounds >= self.budget.rounds
        return reason_to_stop(self.budget.deadline) or ("work_limit" if spent else None)

    def _heuristic_round(self) -> bool:
        if clock() >= self.budget.exact_from:
            return False
        prices = self._prices
        instance = self.examples.instance(self.signs * prices.duals)
        starts = [Monomial(column.rule) for column in self.master.active]
        found = local_search(instance, COLUMNS_PER_ROUND, self.max_degree, starts)
        if added := self._add(found, prices):
            self._note_round()
        return added

    def _search(self) -> Search:
        self._pending = duals, cutoff = self._pending or self._prices
        return Search(
            self.examples.instance(self.signs * duals),
            self.max_degree,
            cutoff,
            node_limit=self.budget.nodes and self.budget.nodes - self._nodes_used,
            seconds=self.budget.deadline - clock(),
            checkpoint=self._save(),
        )

    def _add(self, found: Iterable[tuple[float, Monomial]], prices: Prices) -> bool:
        """Give the LP those of the rules that can improve it, if any, and solve it again."""
        rules = list(dict.fromkeys(monomial.literals for _, monomial in found))
        edges = zip(rules, self._ballots(rules) @ prices.duals, strict=True)
        before = len(self.master.columns)
        self._enter(Column(r, int(np.sign(edge))) for r, edge in edges if abs(edge) > prices.cutoff)
        if added := len(self.master.columns) > before:
            self.rounds += 1
            self.master.solve(self.budget.deadline)
        return added

    def _note_round(self) -> None:
        self.history.append(self.state)
        with self.journal.saving_on_error(self._snapshot):
            self.progress(self.state)

    def _save(self) -> Path | None:
        """Returns the folder of the unfinished search, if there is one."""
        folder = self.journal.search_folder(self._pending.duals) if self._pending else None
        if self.journal.save(self._snapshot):
            self.journal.forget_searches(keep=folder)
        return folder

    def _snapshot(self) -> dict[str, Any]:
        weighted = zip(self.master.columns, self.master.weights.tolist(), strict=True)
        return {
            "columns": [(*column, weight) for column, weight in weighted],
            "history": [astuple(state) for state in (*self.history, self.state)],
            "pending": self._pending and tuple(self._pending),
        }

    def _reuse(self, columns: Any) -> None:
        """Any rule may enter the LP, and where the features are much the same these are good."""
        literals = 2 * len(self.examples.ranges)
        self._enter(Column(r, sign) for r, sign, _ in columns if max(r, default=-1) < literals)
        self.master.solve(self.budget.deadline)

    def _restore(self, columns: Any, history: Any, pending: Any) -> None:
        weights = {Column(rule, sign): weight for rule, sign, weight in columns}
        *self.history, state = (Round(*fields) for fields in history)
        self.rounds, self.searches, self.nodes = state.rounds, state.searches, state.nodes
        self._bound, self._pending = state.bound, pending and Prices(*pending)
        self._enter(weights)
        self.master.weights = np.array([weights.get(each, 0.0) for each in self.master.columns])
        self.master.objective = state.objective
        self.master.solve(self.budget.deadline)
