"""LPBoost's linear program over the rules found so far, kept warm in HiGHS.

HiGHS holds the dual form, with one variable for each example and one constraint for each rule:

    minimise beta   subject to   sum_i u_i vote_ji <= beta,   sum_i u_i = 1,   0 <= u_i <= cap_i

Its basis is only as large as the set of rules, and a new rule is a cut for the dual simplex
method. Most examples lie far from the margin with `u` at a bound, so HiGHS sees only a working
set of them, and the others are constants on the right-hand side.
"""

import math
from typing import NamedTuple

import highspy
import numpy as np
from numpy.typing import NDArray

from pebblpy import clock

from .columns import Floats, Integers
from .features import Literals

Ballots = NDArray[np.int8]
"""For each rule and example: 1 for a right vote, -1 for a wrong one, and 0 for none."""

TOLERANCE = 1e-10
WORKING_EXAMPLES = 600
IDLE_SOLVES = 4
"""A rule leaves the LP after being slack in this many solves in a row."""

HIGHS_OPTIONS = {
    "output_flag": False,
    "threads": 1,
    "presolve": "off",
    "simplex_scale_strategy": 0,  # every entry is 1 or -1 already
    "simplex_dual_edge_weight_strategy": 1,  # Devex: steepest edge restarts at every change
    "primal_feasibility_tolerance": 1e-9,
    "dual_feasibility_tolerance": 1e-9,
}


class Column(NamedTuple):
    """Where the rule holds, it votes for the class of this sign."""

    rule: Literals
    sign: int


class Master:
    def __init__(self, counts: Floats, nu: float) -> None:
        self.counts = counts
        self.columns: list[Column] = []
        self.weights: Floats = np.zeros(0)
        """The weight of each column. They sum to 1 after a solve."""
        self.objective = -math.inf
        """The soft margin that `weights` reach, computed here and not taken from HiGHS."""

        # HiGHS's tolerances are absolute, so its variables are u times this, with caps >= 1.
        # Any nu worth less than the lightest row is the hard margin.
        self._scale = max(nu * float(counts.sum()), min(float(counts.min()), 1.0))
        self._scaled_duals = counts * self._scale / counts.sum()
        self._votes = np.zeros((0, len(counts)), dtype=np.int8)
        self._idle = np.zeros(0, dtype=int)
        self._working = np.zeros(0, dtype=int)
        # HiGHS refuses to run if an earlier user of it asked for another number of threads.
        highspy.Highs.resetGlobalScheduler(True)
        self._highs = highspy.Highs()
        for name, value in HIGHS_OPTIONS.items():
            self._highs.setOptionValue(name, value)
        self._highs.addCol(1.0, -math.inf, math.inf, 0, [], [])
        self._highs.addRow(0.0, 0.0, 0, [], [])
        self._admit(np.random.default_rng(0).permutation(len(counts))[:WORKING_EXAMPLES])

    @property
    def active(self) -> dict[Column, float]:
        """The columns with a weight."""
        weighted = zip(self.columns, self.weights.tolist(), strict=True)
        return {column: weight for column, weight in weighted if weight}

    @property
    def duals(self) -> Floats:
        """Weights of the examples, moved by rounding errors at most so that they are feasible."""
        duals: Floats = self._scaled_duals.clip(0, self.counts)
        shortfall = self._scale - float(duals.sum())
        if shortfall < 0:
            return duals / float(duals.sum())
        room = (self.counts - duals) * (duals > 0)  # zero weights make pricing easier: keep them
        room = room if room.sum() >= shortfall else self.counts - duals
        duals += room * shortfall / max(room.sum(), TOLERANCE)
        return duals / self._scale

    def add(self, columns: list[Column], votes: Ballots) -> None:
        entries = np.column_stack([np.full(len(columns), -1), votes[:, self._working]])
        free = np.full(len(columns), math.inf)
        self._highs.addRows(len(columns), -free, free, *_compressed(entries))
        self.columns += columns
        self._votes = np.vstack([self._votes, votes])
        self._idle = np.append(self._idle, np.zeros(len(columns), dtype=int))
        self.weights = np.append(self.weights, np.zeros(len(columns)))

    def solve(self, deadline: float = math.inf) -> bool:
        """Solve the LP, or return False at the deadline. Either way keep the best weights."""
        before = self.objective
        while self._run(deadline):
            solution = self._highs.getSolution()
            self._scaled_duals[self._working] = solution.col_value[1:]
            threshold, *row_duals = solution.row_dual
            weights = np.maximum(np.negative(row_duals), 0)
            weights /= weights.sum()
            used = weights > 0
            margins = weights[used] @ self._votes[used]
            if (objective := self._soft_margin(margins)) >= self.objective - TOLERANCE:
                self.weights, self.objective = weights, objective
            misplaced = self._misplaced(margins - threshold)
            if len(misplaced) == 0:
                # Rules leave only after progress, so that no set of them can come round again.
                self._retire_rules(leave=self.objective > before + TOLERANCE)
                self._dismiss_examples(np.abs(margins - threshold))
                return True
            self._admit(misplaced)
        return False

    def _run(self, deadline: float) -> bool:
        """Solve over the working set."""
        outside = self._scaled_duals.copy()
        outside[self._working] = 0
        total = self._scale - outside.sum()
        upper = np.append(total, -np.einsum("ji,i->j", self._votes, outside))
        lower = np.append(total, np.full(len(self.columns), -math.inf))
        self._highs.changeRowsBounds(len(upper), np.arange(len(upper)), lower, upper)
        if (seconds := deadline - clock()) <= 0:
            return False
        # HiGHS counts its limit over all runs of one object.
        self._highs.setOptionValue("time_limit", self._highs.getRunTime() + seconds)
        self._highs.run()
        status = self._highs.getModelStatus()
        if status not in (highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kTimeLimit):
            raise RuntimeError(f"HiGHS failed on the master LP: {status.name}")
        return bool(status == highspy.HighsModelStatus.kOptimal)

    def _soft_margin(self, margins: Floats) -> float:
        """The objective with the best rho, which is the mean of the lowest share nu of margins."""
        order = margins.argsort()
        taken = np.minimum(self.counts[order].cumsum(), self._scale)
        return float(np.diff(taken, prepend=0) @ margins[order] / self._scale)

    def _misplaced(self, excess: Floats) -> Integers:
        """The examples outside the working set whose duals most need to move."""
        too_heavy = np.where(self._scaled_duals > TOLERANCE, excess, 0)
        too_light = np.where(self._scaled_duals < self.counts - TOLERANCE, -excess, 0)
        need = np.maximum(too_heavy, too_light)
        need[self._working] = 0
        examples = np.flatnonzero(need > TOLERANCE)
        limit = max(WORKING_EXAMPLES, len(self._working))
        return examples[np.argsort(-need[examples], kind="stable")[:limit]]

    def _admit(self, examples: Integers) -> None:
        entries = np.column_stack([np.ones(len(examples)), self._votes[:, examples].T])
        zeros = np.zeros(len(examples))
        caps = self.counts[examples]
        self._highs.addCols(len(examples), zeros, zeros, caps, *_compressed(entries))
        self._working = np.append(self._working, examples)

    def _dismiss_examples(self, distance: Floats) -> None:
        """Shrink the working set to the examples nearest the margin, and those in the basis."""
        leaving = np.zeros(len(self._working), dtype=bool)
        leaving[np.argsort(distance[self._working], kind="stable")[WORKING_EXAMPLES:]] = True
        leaving &= distance[self._working] > 1e3 * TOLERANCE
        self._highs.deleteCols(leaving.sum(), np.flatnonzero(leaving) + 1)
        self._working = self._working[~leaving]

    def _retire_rules(self, leave: bool) -> None:
        statuses = self._highs.getBasis().row_status[1:]
        slack = np.array([status == highspy.HighsBasisStatus.kBasic for status in statuses])
        self._idle = np.where(slack & (self.weights == 0), self._idle + 1, 0)
        stay = (self._idle < IDLE_SOLVES) | (not leave)
        self._highs.deleteRows((~stay).sum(), np.flatnonzero(~stay) + 1)
        self.columns = [column for column, stays in zip(self.columns, stay, strict=True) if stays]
        self._votes, self._idle = self._votes[stay], self._idle[stay]
        self.weights = self.weights[stay]


def _compressed(matrix: NDArray[np.number]) -> tuple[int, Integers, Integers, Floats]:
    """A dense matrix in the compressed form that HiGHS takes, line by line."""
    lines, positions = matrix.nonzero()
    starts = np.searchsorted(lines, np.arange(len(matrix)))
    return len(lines), starts, positions, matrix[lines, positions].astype(float)
