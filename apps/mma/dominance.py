"""The default method, which bounds a node by dominance between rows."""

from typing import Any

from pebblpy.compiled import CompiledProblem, Words

from ..anneal.finders.finder import Heuristic
from .annealer import LATE
from .base import MonomialProblem
from .expansion import expand
from .instance import Instance
from .monomial import Monomial
from .workspace import EMPTY_COVER, SIGN, blank_node, new_workspace


class DominanceMMA(MonomialProblem, CompiledProblem[Monomial]):
    """Maximum monomial agreement, over the monomials with at most `max_degree` literals."""

    step = staticmethod(expand)
    hint_words = 1

    def __init__(
        self, instance: Instance, max_degree: int | None = None, heuristic: Heuristic = LATE
    ) -> None:
        super().__init__(instance, max_degree, heuristic)

    @property
    def solution_words(self) -> int:  # type: ignore[override]
        return 1 + self.covers.columns.words  # a node's sign and imposed columns

    def root(self) -> Words:
        return blank_node(self.covers.columns.words)

    def workspace(self) -> tuple[Any, ...]:
        return tuple(new_workspace(self.covers))

    def decode(self, value: float, words: Words) -> tuple[float, Monomial]:
        literals = self.covers.columns.literals_in(words[1:])
        cover = 0 if words[SIGN] == EMPTY_COVER else self.covers.cover(literals)
        return self.covers.solution(cover)
