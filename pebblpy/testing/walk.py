"""A depth-first walk over a problem's tree, which keeps every node that it has seen."""

import random
import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from ..checks import check_is_problem
from ..context import speaking_for
from ..errors import ProblemError
from ..problem import BaseProblem, Problem
from ..result import Solution
from .expansion import Expander, Expansion
from .plain import PlainExpander

JUMP_CHANCE = 0.1
"""At a leaf, so that a walk that is cut short has seen more than one corner of the tree."""

LONGEST_LABEL = 300


@dataclass(eq=False, repr=False)
class Visit:
    node: Any
    parent: "Visit | None" = None
    number: int = 0
    """Its place among its siblings."""
    bound: float | None = None
    incumbent: Solution[Any] | None = None
    """The one under which it was expanded."""
    expansion: Expansion | None = None
    children: "list[Visit]" = field(default_factory=list)

    def lineage(self) -> "list[Visit]":
        """From the root to here."""
        line = [self]
        while line[-1].parent:
            line.append(line[-1].parent)
        return line[::-1]

    @property
    def path(self) -> str:
        return "/".join(["root", *(str(visit.number) for visit in self.lineage()[1:])])

    def __str__(self) -> str:
        return f"{self.path}, the node {shortened(self.node)}"


def shortened(value: Any, length: int = LONGEST_LABEL) -> str:
    """Its repr on one line, with nothing in it that a terminal would act on."""
    try:
        text = " ".join(repr(value).split())
    except RecursionError:
        text = " ".join(reprlib.repr(value).split())
    shown = "".join(c if c.isprintable() else "?" for c in text[: length + 1])
    return shown if len(shown) <= length else shown[: length - 3] + "..."


def expander_for(problem: BaseProblem[Any], enumerating: bool) -> Expander:
    check_is_problem(problem)
    if isinstance(problem, Problem):
        return PlainExpander(problem, enumerating)
    from .compiled import CompiledExpander  # a plain problem need not wait for numba

    return CompiledExpander(problem, enumerating)  # type: ignore[arg-type]


@contextmanager
def naming(visit: Visit) -> Iterator[None]:
    """Whatever goes wrong within this says at which node."""
    try:
        yield
    except ProblemError as error:
        raise ProblemError(f"{error}\n  at {visit}") from error.__cause__
    except Exception as error:
        error.add_note(f"  at {visit}")
        raise


class Walk:
    """Iterating expands the nodes. Unless enumerating, it prunes as a plain solve does."""

    def __init__(self, expander: Expander, jumps: random.Random | None = None) -> None:
        self.expander, self._jumps = expander, jumps
        self.root = Visit(expander.root())
        self.open = [self.root]
        self.expanded: list[Visit] = []
        self.best: Solution[Any] | None = None
        self.best_at = self.root
        if not expander.witness.enumerating:
            with speaking_for(expander.moment()):
                for value, solution in expander.problem.initial_solutions():
                    expander.witness.offer(value, solution)
            self._note(expander.witness.offered, self.root)

    def __iter__(self) -> Iterator[Visit]:
        while self.open:
            visit = self.open.pop()
            visit.incumbent = None if self.expander.witness.enumerating else self.best
            if not self.is_pruned(visit):
                self._expand(visit)
                yield visit

    def is_pruned(self, visit: Visit) -> bool:
        self.expander.witness.begin(visit.incumbent)
        waits_under = visit.parent.bound if visit.bound is None and visit.parent else visit.bound
        return waits_under is not None and not self.expander.moment().promising(waits_under)

    def _expand(self, visit: Visit) -> None:
        with naming(visit):
            visit.expansion = expansion = self.expander.expand(visit.node, visit.incumbent)
        if expansion.bound is not None:
            visit.bound = expansion.bound
        children = enumerate(expansion.children)
        visit.children = [Visit(node, visit, number, bound) for number, (node, bound) in children]
        self._note(expansion.solutions, visit)
        self.expanded.append(visit)
        self.open += reversed(visit.children)
        if self._jumps and self.open and not visit.children and self._jumps.random() < JUMP_CHANCE:
            self.open.append(self.open.pop(self._jumps.randrange(len(self.open))))

    def _note(self, solutions: list[Solution[Any]], visit: Visit) -> None:
        sign = self.expander.witness.sign
        for found in solutions:
            if not self.best or sign * found.value < sign * self.best.value:
                self.best, self.best_at = found, visit
