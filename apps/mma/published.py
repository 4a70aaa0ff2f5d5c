"""The method of Eckstein and Goldberg (INFORMS Journal on Computing 24(2), 2012)."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from pebblpy import DivisibleProblem, context
from pebblpy.compiled import Words

from ..anneal.finders.finder import Heuristic
from .base import MonomialProblem
from .bits import words_for
from .classes import COMPLEMENTED, EXCLUDED, FREE, IN, NO_SPLIT, Finding, best_split
from .covers import as_words
from .instance import Instance, random_instance
from .monomial import Monomial
from .repeats import is_repeat, repeat_scratch


class Partition(NamedTuple):
    """A node."""

    states: bytes
    """For each feature: free, in the monomial, in it complemented, or excluded from it."""
    value: int
    """Of its monomial, in units of weight. It is -1 if an ancestor had the same monomial."""
    split: Finding | None = None


class PublishedMMA(MonomialProblem, DivisibleProblem[Partition, Monomial]):
    """Maximum monomial agreement by equivalence classes and three-way strong branching.

    It is far slower than `DominanceMMA`. Its large, even trees suit studies of scaling.
    """

    def __init__(
        self, instance: Instance, max_degree: int | None = None, heuristic: Heuristic = None
    ) -> None:
        super().__init__(instance, max_degree, heuristic)
        features = instance.features[instance.weights > 0]
        padding = 64 * words_for(features.shape[1]) - features.shape[1]
        packed = np.packbits(np.pad(features, ((0, 0), (0, padding))), axis=1, bitorder="little")
        self._features: Words = np.ascontiguousarray(packed).view(np.int64)
        self._satisfying = as_words(self.covers.satisfying, self.covers.rows)

    def root(self) -> Partition:
        return Partition(bytes([FREE]) * self.covers.features, abs(int(self.covers.weights.sum())))

    def pieces(self, node: Partition) -> int:
        return node.states.count(FREE) if self._spare_degree(node) else 0

    def examine(self, node: Partition, pieces: range) -> Finding:
        last = self._spare_degree(node) == 1
        span = pieces.start, pieces.stop, pieces.step
        return best_split(self._features, self.covers.weights, node.states, *span, last)

    def conclude(self, node: Partition, finding: Finding | None) -> Partition:
        splits = finding is not None and finding[0] != NO_SPLIT
        return Partition(node.states, node.value, finding if splits else None)

    def bound(self, node: Partition) -> float:
        return max(node.value, node.split[0] if node.split else 0) * self.covers.unit

    def solutions(self, node: Partition) -> Iterator[tuple[float, Monomial]]:
        search = context()
        if node.value >= 0 and search.promising(node.value * self.covers.unit):
            yield self.covers.solution(self.covers.cover(_literals(node.states, IN, COMPLEMENTED)))
            # No branch leads to the empty cover, so the root answers for it.
            if node.states.count(FREE) == len(node.states) and search.promising(0.0):
                yield self.covers.solution(0)

    def branch(self, node: Partition) -> Iterator[Partition]:
        if node.split is None:
            return
        search = context()
        feature, inside, outside, excluded, value_in, value_out = node.split[3:]
        children = (
            (inside, IN, value_in),
            (outside, COMPLEMENTED, value_out),
            (excluded, EXCLUDED, -1),
        )
        for bound, state, value in sorted(children, reverse=True):
            if search.promising(bound * self.covers.unit):
                states = node.states[:feature] + bytes([state]) + node.states[feature + 1 :]
                if not (search.enumerating and self._repeats(states)):
                    yield Partition(states, value)

    def fingerprint(self) -> Any:
        """Nodes count in units of weight, which the data alone give unless rows were netted."""
        data = super().fingerprint()
        return (*data, self.covers.unit) if self.covers.netted else data

    def warm_up(self) -> None:
        super().warm_up()
        tiny = PublishedMMA(random_instance(4, 2, 2, seed=0))
        tiny._repeats(tiny.prepare(tiny.root()).states)

    def _spare_degree(self, node: Partition) -> int:
        return self.covers.limit - node.states.count(IN) - node.states.count(COMPLEMENTED)

    def _repeats(self, states: bytes) -> bool:
        covers, satisfying = self.covers, self._satisfying
        imposed = _literals(states, IN, COMPLEMENTED)
        witnesses = imposed if covers.limited else _literals(states, EXCLUDED, EXCLUDED)
        sets = [sum(1 << literal for literal in each) for each in (imposed, witnesses)]
        words, scratch = as_words(sets, len(satisfying)), repeat_scratch(satisfying)
        return is_repeat(satisfying, covers.rows, words[0], words[1], covers.limited, scratch)


def _literals(states: bytes, plain: int, complemented: int) -> list[int]:
    """The plain literals of the features in one state, and the complements of those in another."""
    return [
        2 * feature + negated
        for negated, wanted in enumerate((plain, complemented))
        for feature, state in enumerate(states)
        if state == wanted
    ]
