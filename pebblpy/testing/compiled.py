"""Expanding a compiled node, by one turn of the engine's own loop."""

import math
from typing import Any

import numpy as np

from ..compiled import CompiledProblem
from ..compiled.advice import root_of
from ..context import speaking_for
from ..search.sliced import SlicedExplorer
from .expansion import Child, Expander, Expansion


class CompiledExpander(Expander):
    """A node is the list of its words, without the hints."""

    problem: CompiledProblem[Any]

    def __init__(self, problem: CompiledProblem[Any], enumerating: bool) -> None:
        super().__init__(problem, enumerating)
        self._explorer = SlicedExplorer(problem, self.witness, "depth")

    def root(self) -> list[int]:
        words: list[int] = root_of(self.problem).tolist()
        return words[: len(words) - self.problem.hint_words]

    def expand_first_child(self, parent: Any) -> Expansion:
        """Straight after its parent, so that it has its hints and the parent's workspace."""
        siblings = len(self.expand(parent, None).children) - 1
        self.witness.begin(None)
        with speaking_for(self.moment()):
            return self._expansion(None, self._step(above=siblings))

    def _expand(self, node: Any) -> tuple[None, list[Child]]:
        self._explorer.take_all()
        self._explorer.pool.push(-math.inf, 0, np.array(node, np.int64).tobytes())
        return None, self._step(above=0)

    def _step(self, above: int) -> list[Child]:
        self._explorer.run(1, math.inf)
        # A step that fills a buffer is run again, and offers its solutions again.
        self.witness.offered = [*{repr(offer): offer for offer in self.witness.offered}.values()]
        return [
            Child(np.frombuffer(node, np.int64).tolist(), self.witness.value(cost))
            for cost, _, node in reversed(list(self._explorer)[above:])
        ]
