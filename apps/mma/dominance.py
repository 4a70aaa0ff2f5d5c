"""The default method, which bounds a node by dominance between rows."""

from typing import Any

from pebblpy.compiled import CompiledProblem, Words

from .base import MonomialProblem
from .expansion import expand
from .monomial import Monomial
from .workspace import blank_node, new_workspace


class DominanceMMA(MonomialProblem, CompiledProblem[Monomial]):
    """Maximum monomial agreement, over the monomials with at most `max_degree` literals."""

    step = staticmethod(expand)
    hint_words = 1

    @property
    def solution_words(self) -> int:  # type: ignore[override]
        return self.covers.columns.words

    def root(self) -> Words:
        return blank_node(self.covers.columns.words)

    def workspace(self) -> tuple[Any, ...]:
        return tuple(new_workspace(self.covers))

    def decode(self, value: float, words: Words) -> tuple[float, Monomial]:
        return self.covers.solution(self.covers.cover(self.covers.columns.literals_in(words)))
