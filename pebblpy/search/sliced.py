"""The node loop for compiled problems: Python's side of `compiled.loop`."""

import math
from collections.abc import Callable
from time import perf_counter
from typing import Any

import numba
import numpy as np

from ..compiled import CompiledProblem, Search
from ..compiled.advice import advising_on, check_step, root_of
from ..compiled.jit import pass_quickly
from ..compiled.loop import STATE, run_slice
from ..problem import Order
from ..ties import LARGEST_WHOLE
from .explorer import Explorer
from .pool import OpenNode
from .repository import Repository

_FIRST_CAPACITY = 64


class SlicedExplorer(Explorer):
    """The compiled stack outlives each slice, so that a pause changes neither speed nor order.

    Outside that stack a node is the bytes of its words, without the hints.
    """

    def __init__(self, problem: CompiledProblem[Any], repository: Repository, order: Order) -> None:
        super().__init__(repository, order)
        self._problem = problem
        self._root = root_of(problem)
        self._words = len(self._root) - problem.hint_words
        self._node, self._backup = self._root.copy(), self._root.copy()
        self._data = tuple(problem.workspace())

        self._state = state = np.zeros(1, STATE)[0]
        state["sign"], state["enumerating"] = repository.sign, repository.enumerating
        state["tolerance"] = -1 if problem.tolerance is None else problem.tolerance
        state["within_gap"], state["forgone"] = repository.gap > 0, math.inf
        self._search = Search(
            state.view((np.record, STATE)) if numba.config.DISABLE_JIT else state,
            nodes=np.zeros((_FIRST_CAPACITY, len(self._root)), np.int64),
            bounds=np.zeros(_FIRST_CAPACITY),
            depths=np.zeros(_FIRST_CAPACITY, np.int64),
            solutions=np.zeros((_FIRST_CAPACITY, problem.solution_words), np.int64),
            values=np.zeros(_FIRST_CAPACITY),
        )
        self._run_slice = self._compile()
        self._burst = 4
        self._left_in_dive = 0

    def add_root(self) -> None:
        self.pool.push(-math.inf, 0, self._root[: self._words].tobytes())

    def run(self, nodes: int, seconds: float) -> int:
        started = now = perf_counter()
        expanded = 0
        while expanded < nodes and now - started < seconds / 2 and self._load():
            budget = min(nodes - expanded, self._burst)
            count = self._call(budget if self.diving else min(budget, self._left_in_dive))
            expanded += count
            self._left_in_dive -= count
            before, now = now, perf_counter()
            self._calibrate(count, now - before, seconds)
        return expanded

    def follow_spine(self, head: OpenNode, nodes: int) -> tuple[int, list[OpenNode]]:
        self._state["probing"] = True
        self._stack_only(head)
        return self._call(nodes), self._unstack(self._stack_size())

    def _compile(self) -> Callable[..., int]:
        if numba.config.DISABLE_JIT:
            return run_slice
        check_step(self._problem, self._data)
        # With the step's type spelled out, the loop is cached, and serves every step of that type.
        data, node, search = map(numba.typeof, (self._data, self._node, self._search))
        step = numba.types.FunctionType(numba.void(data, node, search))
        with advising_on(self._problem.step):
            self._problem.step.compile(step.signature)  # type: ignore[attr-defined]
        pass_quickly(self._problem.step)
        loop: Callable[..., int] = run_slice.compile(  # type: ignore[attr-defined]
            (step, data, search, node, node, numba.int64)
        )
        return loop

    def _load(self) -> bool:
        """Make sure that the next node is on the stack. Returns False if there is none."""
        if self._left_in_dive <= 0 and not self.diving:
            self._surface()
        if self._stack_size():
            return True
        if not (chosen := self.pool.pop()):
            return False
        self._stack_only(chosen)
        self._left_in_dive = self._problem.nodes_per_dive
        return True

    def _stack_only(self, chosen: OpenNode) -> None:
        search = self._search
        search.bounds[0], search.depths[0], node = chosen
        search.nodes[0, : self._words] = np.frombuffer(node, np.int64)
        search.nodes[0, self._words :] = 0
        self._state["stacked"] = 1

    def _call(self, budget: int) -> int:
        state, search, repository = self._state, self._search, self.repository
        state["cutoff"], state["sharp_cutoff"] = repository.cutoff, repository.sharp_cutoff
        state["telling_cost"] = repository.telling_cost()
        state["found"], state["must_report"] = 0, False
        step = self._problem.step
        try:
            count = self._run_slice(step, self._data, search, self._node, self._backup, budget)
        except Exception as error:
            error.add_note(f"The step was expanding the node {self._backup.tolist()!s:.200}")
            raise
        for slot in range(state["found"]):
            value, words = float(search.values[slot]), search.solutions[slot].copy()
            repository.offer(*self._problem.decode(value, words))
        self._report_forgone()
        if state["overflowed"]:
            self._grow()
        return count

    def _report_forgone(self) -> None:
        forgone = float(self._state["forgone"])
        if LARGEST_WHOLE < abs(forgone) < math.inf and isinstance(self.repository.best, int):
            forgone = math.nextafter(forgone, -math.inf)  # it stands for any integer near it
        self.repository.forgo(forgone)

    def _calibrate(self, count: int, took: float, seconds: float) -> None:
        """Aim for bursts that fill a slice."""
        if took > 2 * seconds:
            self._burst = max(1, int(count * seconds / took))
        elif count == self._burst and took < seconds / 2:
            self._burst *= 2

    def _grow(self) -> None:
        """Double the buffer that overflowed, so that the step can be run again."""
        search = self._search
        solutions_full = self._state["found"] == len(search.values)
        names = ("solutions", "values") if solutions_full else ("nodes", "bounds", "depths")
        doubled = {name: np.concatenate([getattr(search, name)] * 2) for name in names}
        self._search = search._replace(**doubled)
        self._search.nodes[:, self._words :] = 0  # the cut-short step has used the workspace
        self._state["overflowed"] = False

    def _stack_size(self) -> int:
        return int(self._state["stacked"])

    def _stack_bound(self) -> float:
        return float(self._search.bounds[: self._stack_size()].min(initial=math.inf))

    def _stack_bottom(self, count: int) -> list[OpenNode]:
        search = self._search
        nodes = [row.tobytes() for row in search.nodes[:count, : self._words]]
        bounds, depths = search.bounds[:count].tolist(), search.depths[:count].tolist()
        return list(zip(bounds, depths, nodes, strict=True))

    def _drop_stack_bottom(self, count: int) -> None:
        size = self._stack_size()
        for column in (self._search.nodes, self._search.bounds, self._search.depths):
            column[: size - count] = column[count:size]
        self._state["stacked"] = size - count
