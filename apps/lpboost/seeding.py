"""Candidate rules from a few rounds of LPBoost at each nu of a falling path."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .boosting import Boosting, Budget
from .columns import Integers
from .examples import Examples
from .features import Literals, feature_bits
from .job import Job
from .master import Column
from .result import Round

NU_PER_MINORITY_SHARE = (1.0, 0.5, 0.2)
ROUNDS_PER_NU = 2
MOST_EXAMPLES = 600
"""The LP costs far more than the rest of a fit on a large table, so it sees a sample."""
MOST_FEATURES = 2000
"""Likewise on a wide table, where it sees those that say most on their own."""


class Seeds(NamedTuple):
    rules: list[Literals]
    history: list[Round]
    searches: int
    nodes: int


def find_seeds(job: Job, label: int, nodes: int) -> Seeds:
    """The rules that the LP gives weight to, for one class against the rest."""
    examples, settings = _sample(job.examples, label, job.settings.seed), job.settings
    features = _strongest_features(examples, label)
    efforts = examples.efforts.reshape(-1, 2)[features].ravel()
    examples = replace(examples, ranges=examples.ranges[features], efforts=efforts)
    share = examples.minority_share(label)
    path = [settings.nu] if settings.nu else [share * each for each in NU_PER_MINORITY_SHARE]
    rounds = ROUNDS_PER_NU * len(NU_PER_MINORITY_SHARE) / len(path)
    budget = Budget(rounds, nodes // len(path), job.deadline)
    columns: list[Column] = []
    runs: list[Boosting] = []
    for nu in path:
        start = runs[-1].master.active if runs else ()
        runs.append(run := Boosting(examples, label, nu, settings.max_degree, budget, start=start))
        while search := run.next_search():
            run.finish_search(search.run(job.finder))
        columns += run.master.active
    rules = dict.fromkeys(column.rule for column in columns if column.rule)
    return Seeds(
        [tuple(2 * int(features[each // 2]) + each % 2 for each in rule) for rule in rules],
        [state for run in runs for state in run.history],
        sum(run.searches for run in runs),
        sum(run.nodes for run in runs),
    )


def _strongest_features(examples: Examples, label: int) -> Integers:
    """In rising order of their indices."""
    if len(examples.ranges) <= MOST_FEATURES:
        return np.arange(len(examples.ranges))
    members = examples.labels == label
    residuals = examples.weights * (members - np.average(members, weights=examples.weights))
    agreement = np.einsum("i,ij->j", residuals, feature_bits(examples.codes, examples.ranges))
    return np.sort(np.argsort(-np.abs(agreement), kind="stable")[:MOST_FEATURES])


def _sample(examples: Examples, label: int, seed: int) -> Examples:
    """Equally many examples of the class and of the rest, as far as there are."""
    if len(examples) <= MOST_EXAMPLES:
        return examples
    order = np.random.default_rng(seed).permutation(len(examples))
    members = examples.labels[order] == label
    rows = np.r_[order[members][: MOST_EXAMPLES // 2], order[~members][: MOST_EXAMPLES // 2]]
    sample = examples.subset(np.sort(rows))
    return replace(sample, weights=sample.weights / sample.weights.mean())
