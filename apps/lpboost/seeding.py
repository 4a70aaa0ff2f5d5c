"""Candidate rules from a few rounds of LPBoost at each nu of a falling path."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .boosting import Boosting, Budget
from .examples import Examples
from .features import Literals
from .job import Job
from .master import Column
from .result import Round

NU_PER_MINORITY_SHARE = (1.0, 0.5, 0.2)
ROUNDS_PER_NU = 2
MOST_EXAMPLES = 600
"""The LP costs far more than the rest of a fit on a large table, so it sees a sample."""


class Seeds(NamedTuple):
    rules: list[Literals]
    history: list[Round]
    searches: int
    nodes: int


def find_seeds(job: Job, label: int, nodes: int) -> Seeds:
    """The rules that the LP gives weight to, for one class against the rest."""
    examples, settings = _sample(job.examples, label, job.settings.seed), job.settings
    share = examples.minority_share(label)
    path = [settings.nu] if settings.nu else [share * each for each in NU_PER_MINORITY_SHARE]
    rounds = ROUNDS_PER_NU * len(NU_PER_MINORITY_SHARE) / len(path)
    budget = Budget(rounds, nodes // len(path), job.deadline)
    columns: list[Column] = []
    runs: list[Boosting] = []
    for nu in path if examples.fits_engine else ():
        start = runs[-1].master.active if runs else ()
        runs.append(run := Boosting(examples, label, nu, settings.max_degree, budget, start=start))
        while search := run.next_search():
            run.finish_search(search.run(job.finder))
        columns += run.master.active
    return Seeds(
        list(dict.fromkeys(column.rule for column in columns if column.rule)),
        [state for run in runs for state in run.history],
        sum(run.searches for run in runs),
        sum(run.nodes for run in runs),
    )


def _sample(examples: Examples, label: int, seed: int) -> Examples:
    """Equally many examples of the class and of the rest, as far as there are."""
    if len(examples) <= MOST_EXAMPLES:
        return examples
    order = np.random.default_rng(seed).permutation(len(examples))
    members = examples.labels[order] == label
    rows = np.r_[order[members][: MOST_EXAMPLES // 2], order[~members][: MOST_EXAMPLES // 2]]
    sample = examples.subset(np.sort(rows))
    return replace(sample, weights=sample.weights / sample.weights.mean())
