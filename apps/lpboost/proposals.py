"""Heuristic pricing against logistic residuals: new rules, and changes to the present ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from .examples import NO_LITERAL
from .features import Literals
from .histograms import Bins, Parent, Sample, best_children
from .logistic import Point
from .penalty import Penalty

BEAM_WIDTH = 6
RANDOM_STARTS = 2
"""Literals that join the beam by chance, for columns that matter only together."""
BEAM_DEPTH = 6
REVISED_RULES = 30
SPLITS = 10
REPLACEMENTS = 24


@dataclass(frozen=True)
class Proposer:
    bins: Bins
    penalty: Penalty
    max_degree: float
    random: np.random.Generator

    def propose(self, point: Point) -> list[Literals]:
        sample = Sample.draw(point.residuals, point.curvatures, self.random)
        votes = list(point.votes.items())[1:]
        revised = [votes[index] for index in self.random.permutation(len(votes))[:REVISED_RULES]]
        rules = [rule for rule, _ in revised]
        complements = [(rule[0] ^ 1,) for rule in rules if len(rule) == 1]
        return [
            *self._beam(sample),
            *self._splits(rules + complements, sample),
            *self._replacements(revised, sample),
        ]

    def _beam(self, sample: Sample) -> Iterator[Literals]:
        beam = self._splits([()], sample, BEAM_WIDTH // 2 + 1, per_parent=BEAM_WIDTH)
        chance = self.random.integers(2 * len(self.bins.ranges), size=RANDOM_STARTS)
        yield from beam
        beam += [(literal,) for literal in chance.tolist()]
        for _ in range(1, int(min(self.max_degree, BEAM_DEPTH))):
            children = self._ranked([Parent(rule) for rule in beam], sample, per_parent=2)
            distinct = dict.fromkeys(_joined(*child) for child in children)
            beam = list(islice(distinct, BEAM_WIDTH))
            yield from beam

    def _splits(
        self, rules: list[Literals], sample: Sample, count: int = SPLITS, per_parent: int = 1
    ) -> list[Literals]:
        parents = [Parent(rule, is_present=True) for rule in rules if len(rule) < self.max_degree]
        best = self._ranked(parents, sample, per_parent)[:count]
        return [_joined(rule, literal ^ side) for rule, literal in best for side in (0, 1)]

    def _replacements(self, votes: list[tuple[Literals, float]], sample: Sample) -> list[Literals]:
        parents = [
            Parent(rule[:index] + rule[index + 1 :], replaced=literal, weight=weight)
            for rule, weight in votes
            for index, literal in enumerate(rule)
        ]
        return [_joined(*child) for child in self._ranked(parents, sample, 1)[:REPLACEMENTS]]

    def _ranked(
        self, parents: list[Parent], sample: Sample, per_parent: int
    ) -> list[tuple[Literals, int]]:
        """The best few literals for each parent, each on another column, and best first."""
        if not parents:
            return []
        gains, literals = best_children(self.bins, parents, sample, self.penalty)
        scales = np.argsort(-gains, axis=1, kind="stable")[:, :per_parent].ravel()
        owners = np.arange(len(parents)).repeat(len(scales) // len(parents))
        gains, literals = gains[owners, scales], literals[owners, scales]
        order = np.argsort(-gains, kind="stable")[: np.isfinite(gains).sum()]
        pairs = zip(owners[order].tolist(), literals[order].tolist(), strict=True)
        return [(parents[owner].literals, literal) for owner, literal in pairs]


def _joined(rule: Literals, literal: int) -> Literals:
    return rule if literal == NO_LITERAL else tuple(sorted((*rule, literal)))
