"""Expanding a node in plain Python, and watching that no method changes it."""

import math
from collections.abc import Callable, Iterable
from functools import reduce
from numbers import Real
from typing import Any

from .. import codec
from ..context import speaking_for
from ..errors import ProblemError
from ..problem import DivisibleProblem, Problem
from ..result import Solution
from ..search.repository import as_number
from .expansion import Child, Expander, Expansion


class PlainExpander(Expander):
    problem: Problem[Any, Any]

    def root(self) -> Any:
        with speaking_for(self.moment()):
            return self.problem.root()

    def pack(self, node: Any) -> Any:
        return self.problem.pack(node)

    def expand_divided(self, node: Any, incumbent: Solution[Any] | None, ranks: int) -> Expansion:
        """As in ramp-up, but merging the last rank's finding first."""
        problem = self.problem
        assert isinstance(problem, DivisibleProblem)
        self.witness.begin(incumbent)
        with speaking_for(self.moment()):
            pieces = problem.pieces(node)
            shares = [range(rank, pieces, ranks) for rank in range(min(ranks, pieces))]
            findings = [problem.examine(node, share) for share in reversed(shares)]
            merged = reduce(problem.merge, findings) if findings else None
            return self._expansion(*self._after_preparing(node, problem.conclude(node, merged)))

    def _expand(self, node: Any) -> tuple[float, list[Child]]:
        before = self._state(node, node)
        if isinstance(self.problem, DivisibleProblem):
            name = "examine() or conclude()"
            with speaking_for(self.moment(rank=0)):  # examine() may depend on the rank
                prepared = self.problem.prepare(node)
        else:
            name, prepared = "prepare()", self.problem.prepare(node)
        _expect_unchanged(name, before, self._state(node, node))
        return self._after_preparing(node, prepared)

    def _after_preparing(self, node: Any, prepared: Any) -> tuple[float, list[Child]]:
        problem, witness, before = self.problem, self.witness, self._state(node, prepared)

        def watched(name: str, call: Callable[[Any], Any]) -> Any:
            answer = call(prepared)
            _expect_unchanged(name, before, self._state(node, prepared))
            return answer

        bound = as_number(watched("bound()", problem.bound))
        if not isinstance(bound, Real) or bound != bound:
            raise ProblemError(
                f"bound() returned {bound!r:.80}. It must return a number, "
                f"and {witness.value(math.inf)} for a node with no solution"
            )
        if not witness.prunes(witness.sign * bound):
            watched("solutions()", self._offer_solutions)
        pruned = witness.prunes(witness.sign * bound)
        return bound, [] if pruned else watched("branch()", self._children)

    def _offer_solutions(self, node: Any) -> None:
        for pair in self.problem.solutions(node) or ():
            if not isinstance(pair, Iterable):
                raise ProblemError(f"solutions() gave {pair!r:.80}. Yield (value, solution) pairs")
            self.witness.offer(*pair)

    def _children(self, node: Any) -> list[Child]:
        born = [(child, self._state(child, child)) for child in self.problem.branch(node) or ()]
        if any(state != self._state(child, child) for child, state in born):
            raise ProblemError("branch() changed a child in place after yielding it. Yield a copy")
        return [Child(child) for child, _ in born]

    def _state(self, node: Any, prepared: Any) -> tuple[bytes, bytes | None]:
        packed = codec.content(self.pack(node))
        try:
            return packed, None if prepared is node else codec.content(prepared)
        except ProblemError:  # a prepared node never travels, so it may hold anything
            return packed, None


def _expect_unchanged(method: str, before: Any, after: Any) -> None:
    if before != after:
        raise ProblemError(f"{method} changed the node in place. Change a copy instead")
