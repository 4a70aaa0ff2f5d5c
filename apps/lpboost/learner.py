"""Column generation against logistic residuals, on one set of examples and class by class."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pebblpy import clock

from .columns import Floats
from .examples import Examples, Votes
from .features import Literals
from .histograms import Bins
from .job import Job
from .journal import Journal
from .logistic import Logistic
from .penalty import Penalty
from .proposals import Proposer
from .search import Search, is_finished

PASSES = 2
SEEDS_PER_PASS = 10
EXACT_COLUMNS = 10
SEARCH_OVERHEAD = 500
"""What setting up an exact search is charged, in nodes."""


class Polished(NamedTuple):
    votes: list[Votes]
    is_exact: bool
    """Whether exact pricing ended because it found nothing more to gain."""
    searches: int
    nodes: int


@dataclass(frozen=True)
class Learner:
    job: Job
    examples: Examples

    def advance(
        self,
        votes: list[Votes],
        step: int,
        penalty: Penalty,
        seeds: Mapping[int, Sequence[Literals]],
    ) -> list[Votes]:
        """Adapt a model to a new penalty, by heuristic pricing and the LP's rules."""
        votes, scores = list(votes), self.examples.scores(votes)
        proposer = self._proposer(penalty, step)
        for label in self.examples.scored_classes:
            master = self._master(label, scores, penalty)
            point = master.start(votes[label])
            for _ in range(PASSES):
                if self.job.reason_to_stop():
                    break
                offered = master.most_promising(point, seeds.get(label, ()), SEEDS_PER_PASS)
                before, point = point, master.improve(point, proposer.propose(point) + offered)
                if point is before:
                    break
            votes[label], scores[label] = point.votes, point.scores
        return votes

    def polish(self, votes: list[Votes], penalty: Penalty, budget: int) -> Polished:
        """Price exactly until no class gains from it, or the budget of nodes is used."""
        votes, scores = list(votes), self.examples.scores(votes)
        classes = self.examples.scored_classes
        # The default budget lasts a moment, and is not worth saving.
        journal = Journal() if self.job.settings.node_limit is None else self.job.journal
        searches = nodes = unchanged = 0
        while unchanged < len(classes):
            if (left := budget - nodes - (searches + 1) * SEARCH_OVERHEAD) <= 0:
                break
            label = classes[searches % len(classes)]
            master = self._master(label, scores, penalty)
            point = master.start(votes[label])
            result = Search(
                self.examples.instance(point.residuals),
                self.job.settings.max_degree,
                cutoff=penalty.slope(1),
                node_limit=left,
                seconds=self.job.deadline - clock(),
                best=EXACT_COLUMNS + len(point.rules) // 2,
                checkpoint=journal.search_folder(point.residuals),
            ).run(self.job.finder, checkpoint_every=journal.every)
            better = master.improve(point, (monomial.literals for _, monomial in result.solutions))
            votes[label], scores[label] = better.votes, better.scores
            nodes += result.nodes
            if not is_finished(result):
                break
            searches, unchanged = searches + 1, unchanged + 1 if better is point else 0
        return Polished(votes, unchanged == len(classes), searches, nodes)

    @cached_property
    def _bins(self) -> Bins:
        return Bins.of(self.examples)

    def _proposer(self, penalty: Penalty, step: int) -> Proposer:
        settings = self.job.settings
        random = np.random.default_rng([settings.seed, step])
        return Proposer(self._bins, penalty, settings.max_degree or math.inf, random)

    def _master(self, label: int, scores: Floats, penalty: Penalty) -> Logistic:
        others = np.delete(scores, label, axis=0)
        rivals = top = others.max(axis=0)
        if len(others) > 1:
            rivals = top + np.log(np.exp(others - top).sum(axis=0))
        most_rules = self.job.settings.max_rules or len(self.examples)
        return Logistic(self.examples, self.examples.labels == label, rivals, penalty, most_rules)
