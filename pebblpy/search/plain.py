"""The node loop for problems in plain Python."""

import math
import reprlib
from time import perf_counter
from typing import Any

from ..errors import ProblemError
from ..problem import Order, Problem
from .explorer import Expansion, Explorer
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
        if not nodes or not (chosen := next_node()):
            return 0
        self._expand_on_record(*chosen)  # one in a slice costs nothing, and slow nodes are all seen
        expanded = 1
        while expanded < nodes and perf_counter() < deadline and (chosen := next_node()):
            expand(chosen[0], chosen[1], prepare(chosen[2]))
            expanded += 1
        return expanded

    def follow_spine(self, head: OpenNode, nodes: int) -> tuple[int, list[OpenNode]]:
        left, expanded = [head], 0
        while expanded < nodes and not self.repository.prunes(left[-1][0]):
            bound, depth, node = left.pop()
            self.expand(bound, depth, self._problem.prepare(node))
            expanded += 1
            children, self._stack = self._stack, []
            left += reversed(children)
            if len(children) < 2:
                break
        return expanded, [node for node in left if not self.repository.prunes(node[0])]

    def _expand_on_record(self, inherited: float, depth: int, node: Any) -> None:
        waiting = len(self)
        bound = self.expand(inherited, depth, self._problem.prepare(node))
        self.expansions[depth].append(Expansion(inherited, depth, bound, len(self) - waiting))

    def next_node(self) -> OpenNode | None:
        if self._stack and not self.diving:
            self._surface()
        while self._stack:
            chosen = self._stack.pop()
            if not self.repository.prunes(chosen[0]):
                return chosen
        return self.pool.pop()

    def expand(self, parent_bound: float, depth: int, node: Any) -> float:
        """Returns the node's own bound."""
        problem, repository = self._problem, self.repository
        bound: float = problem.bound(node)
        if type(bound) is not float and type(bound) is not int:
            bound = as_number(bound)
        if bound != bound or bound is None:
            raise ProblemError(
                f"bound() returned {bound} for the node {reprlib.repr(node)}. It must return a "
                f"number, and {repository.value(math.inf)} for a node with no solution"
            )
        bound *= repository.sign
        if bound < parent_bound:
            bound = parent_bound
        if repository.prunes(bound):
            return bound
        for value, solution in problem.solutions(node) or ():
            repository.offer(value, solution)
        if repository.prunes(bound):
            return bound
        children = list(problem.branch(node) or ())
        if self.order != "breadth" or self.diving:
            children.reverse()  # the newest is served first
        if self.diving:
            self._stack += [(bound, depth + 1, child) for child in children]
        else:
            for child in children:
                self.pool.push(bound, depth + 1, child)
        return bound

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
