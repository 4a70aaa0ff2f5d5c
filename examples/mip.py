"""A small solver for mixed-integer linear programs, with HiGHS for the LP bounds.

    pebblpy solve mip.py:MixedInteger model.lp

mip_files.py reads the MPS or LP file. A solution maps the names of the variables that are not 0 to
their values. An unbounded model gets an infinite value, with one of its feasible points.
"""

import math
from pathlib import Path
from typing import NamedTuple

import highspy
import numpy as np
from highspy import HighsModelStatus, HighsVarType
from mip_files import read_model

import pebblpy

INTEGRALITY = 1e-6
STATUSES = {int(status): status for status in highspy.HighsBasisStatus.__members__.values()}


class Node(NamedTuple):
    ranges: dict  # (lower, upper), for each variable that has been branched on
    basis: bytes = b""  # the parent's, to start from; after `prepare`, its own
    value: float = math.nan
    point: np.ndarray | None = None


class MixedInteger(pebblpy.Problem):
    order = "dive"

    def __init__(self, path: Path):
        self.source = Path(path).read_bytes()
        self.highs = read_model(path)
        model = self.highs.getLp()
        self.names, self.offset = model.col_names_, model.offset_
        self.costs = np.array(model.col_cost_)
        self.sense = "maximize" if model.sense_ == highspy.ObjSense.kMaximize else "minimize"
        self.worst = -math.inf if self.sense == "maximize" else math.inf
        self.integers = np.flatnonzero(
            [kind == HighsVarType.kInteger for kind in model.integrality_]
        )
        self.lower = np.ceil(np.array(model.col_lower_)[self.integers] - INTEGRALITY)
        self.upper = np.floor(np.array(model.col_upper_)[self.integers] + INTEGRALITY)
        self.leverage = largest_coefficients(model)[self.integers]

        # Tolerances, ours and HiGHS's, are absolute, and would swallow costs that are all tiny.
        size, unit = len(self.costs), min(float(abs(self.costs).max()), 1) or 1
        self.tolerance = 1e-6 * unit
        self.highs.changeColsCost(size, np.arange(size), self.costs / unit)

        self.highs.setOptionValue("solve_relaxation", True)
        self.highs.setOptionValue("presolve", "off")
        # If the LP is unbounded, so is the model, unless it has no solution at all. Look for one.
        self.has_ray = self.relax(self.root()) in (
            HighsModelStatus.kUnbounded,
            HighsModelStatus.kUnboundedOrInfeasible,
        )
        if self.has_ray:
            self.highs.changeColsCost(size, np.arange(size), np.zeros(size))
            self.order = "breadth"  # a dive along the ray might never end

    def root(self):
        return Node({})

    def prepare(self, node):
        status = self.relax(node)
        if status == HighsModelStatus.kInfeasible:
            return node._replace(value=self.worst)
        if status != HighsModelStatus.kOptimal:
            raise RuntimeError(f"HiGHS ended an LP with the status {status.name}")
        basis, point = self.highs.getBasis(), np.array(self.highs.getSolution().col_value)
        packed = bytes(map(int, basis.col_status + basis.row_status))
        solved = Node(node.ranges, packed, self.value(point), point)
        # A warm start may leave a fixed variable a little off its value. A cold one does not.
        if node.basis and (self.unsettled(solved) & np.equal(*self.box(node))).any():
            return self.prepare(Node(node.ranges))
        return solved

    def bound(self, node):
        return self.worst if self.has_ray and pebblpy.context().incumbent else node.value

    def solutions(self, node):
        if not self.unsettled(node).any():
            point = node.point.copy()
            point[self.integers] = point[self.integers].round()
            named = {name: x for name, x in zip(self.names, point.tolist(), strict=True) if x}
            yield self.value(point), named

    def branch(self, node):
        lower, upper = self.box(node)
        fractions = self.fractions(node)
        splittable = (lower < upper) & (self.unsettled(node) | pebblpy.context().enumerating)
        if fractions.max(initial=0) > INTEGRALITY:
            chosen = int(fractions.argmax())
            x = node.point[self.integers[chosen]]
            parts = [(lower[chosen], math.floor(x)), (math.ceil(x), upper[chosen])]
            parts = parts if x % 1 < 0.5 else parts[::-1]
        elif splittable.any():
            chosen = int(splittable.argmax())
            x = round(node.point[self.integers[chosen]])
            parts = [(x, x), (lower[chosen], x - 1), (x + 1, upper[chosen])]
        else:
            return
        for low, high in parts:
            if low <= high:
                yield Node({**node.ranges, chosen: (float(low), float(high))}, node.basis)

    def identity(self, solution):
        """A list has one solution for each setting of the integers."""
        return [solution.get(self.names[column], 0) for column in self.integers]

    def fingerprint(self):
        return self.source

    def relax(self, node):
        """Solve the node's LP. HiGHS forgets the last one, so that every rank gets this answer."""
        self.highs.clearSolver()
        self.highs.changeColsBounds(len(self.integers), self.integers, *self.box(node))
        if node.basis:
            basis, statuses = highspy.HighsBasis(), [STATUSES[code] for code in node.basis]
            basis.col_status = statuses[: len(self.costs)]
            basis.row_status = statuses[len(self.costs) :]
            self.highs.setBasis(basis)
        self.highs.run()
        return self.highs.getModelStatus()

    def box(self, node):
        lower, upper = self.lower.copy(), self.upper.copy()
        for variable, limits in node.ranges.items():
            lower[variable], upper[variable] = limits
        return lower, upper

    def fractions(self, node):
        return abs(node.point[self.integers] - node.point[self.integers].round())

    def unsettled(self, node):
        """Which integers cannot just be rounded. In `x <= 1e7 y`, a y of 1e-7 is not 0."""
        return self.fractions(node) * self.leverage > INTEGRALITY

    def value(self, point):
        return -self.worst if self.has_ray else float(self.costs @ point + self.offset)


def largest_coefficients(model):
    """For each variable, in its column or its cost, and at least 1."""
    largest, matrix = np.maximum(np.abs(model.col_cost_), 1), model.a_matrix_
    columns = np.repeat(np.arange(model.num_col_), np.diff(matrix.start_))
    np.maximum.at(largest, columns, np.abs(matrix.value_))
    return largest


if __name__ == "__main__":
    raise SystemExit(__doc__)  # it says how to run this
