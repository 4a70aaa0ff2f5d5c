"""The node loop for problems in plain Python."""

import math
import reprlib
from time import perf_counter
from typing import Any

from ..errors import ProblemError
from ..problem import Order, Problem
from .explorer import Explorer
from .pool import OpenNode
from .repository import Repository, as_number


class PlainExplorer(Explorer):
    """A child waits under its parent's bound, and gets its own when its turn comes."""

    def __init__(self, problem: Problem[Any, Any], repository: Repository, order: Order) -> None:
        super().__init__(repository, order)
        self._problem = problem
        self._stack: list[OpenNode] = []

    def add_root(self) -> None:
        self.pool.push(-math.inf, 0, self._problem.root())

    def run(self, nodes: int, seconds: float) -> int:
        deadline = perf_counter() + seconds
        next_node, expand, prepare = self.next_node, self.expand, self._problem.prepare
        expanded = 0
        while expanded < nodes and (chosen := next_node()):
            expand(chosen[0], chosen[1], prepare(chosen[2]))
            expanded += 1
            if perf_counter() >= deadline:
                break
        return expanded

    def next_node(self) -> OpenNode | None:
        if self._stack and not self.diving:
            self._surface()
        while self._stack:
            chosen = self._stack.pop()
            if not self.repository.prunes(chosen[0]):
                return chosen
        return self.pool.pop()

    def expand(self, parent_bound: float, depth: int, node: Any) -> None:
        problem, repository = self._problem, self.repository
        bound = problem.bound(node)
        if type(bound) is not float and type(bound) is not int:
            bound = as_number(bound)
        if bound != bound or bound is None:
            raise ProblemError(f"bound() returned {bound} for the node {reprlib.repr(node)}")
        bound *= repository.sign
        if bound < parent_bound:
            bound = parent_bound
        if repository.prunes(bound):
            return
        for value, solution in problem.solutions(node) or ():
            repository.offer(value, solution)
        if repository.prunes(bound):
            return
        children = list(problem.branch(node) or ())
        if self.order != "breadth" or self.diving:
            children.reverse()  # the newest is served first
        if self.diving:
            self._stack += [(bound, depth + 1, child) for child in children]
        else:
            for child in children:
                self.pool.push(bound, depth + 1, child)

    def pack(self, node: Any) -> Any:
        return self._problem.pack(node)

    def unpack(self, data: Any) -> Any:
        return self._problem.unpack(data)

    def _stack_size(self) -> int:
        return len(self._stack)

    def _stack_bound(self) -> float:
        return self._stack[0][0] if self._stack else math.inf  # bounds only rise with depth

    def _stack_bottom(self, count: int) -> list[OpenNode]:
        return self._stack[:count]

    def _drop_stack_bottom(self, count: int) -> None:
        del self._stack[:count]
