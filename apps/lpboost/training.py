"""`fit`: from a dataset to a model, alone or with other threads or ranks."""

import hashlib
import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from itertools import chain, takewhile

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import pebblpy
from pebblpy import clock, files

from ..anneal.finders.finder import Finder
from ..mma import random_instance
from .boosting import MAX_GAP
from .columns import Integers
from .dataset import Dataset
from .examples import Examples
from .features import FEWEST_THRESHOLDS, Features
from .folds import Fold, make_folds
from .job import Job, Outcome, Progress, reason_to_stop
from .journal import Journal, open_journal
from .migration import had_these_examples
from .model import Model
from .observations import observe
from .plain import fit_plain
from .result import Accuracy, FitResult
from .rules import build_model
from .search import Search
from .selection import fit_by_validation
from .settings import Settings
from .team import Team


def fit(
    data: Dataset | Callable[[], Dataset],
    settings: Settings | None = None,
    *,
    workers: int = 1,
    comm: "pebblpy.Communicator | None" = None,
    checkpoint: files.PathLike | None = None,
    checkpoint_every: float | str | None = None,
    progress: Progress = lambda _: None,
) -> FitResult:
    """Train a classifier. With `comm` all ranks must call this, and all get the result.

    Only rank 0 looks at `data`, calling it if it is a function, and only there is `progress`
    called. A `checkpoint` folder saves the work, and resumes it if it holds this fit.
    """
    settings, team = settings or Settings(), Team(workers, comm)
    every = pebblpy.Options.from_keywords({"checkpoint_every": checkpoint_every}).checkpoint_every
    journal, finder = Journal(every=every), Finder.of(settings.heuristic)
    dataset: Dataset
    training: _Training

    def read() -> None:
        nonlocal dataset, journal
        dataset = data() if callable(data) else data
        if checkpoint is not None:
            journal = held.enter_context(open_journal(checkpoint, every, dataset, settings))

    def prepare() -> tuple[Examples, list[Fold], float]:
        nonlocal training
        training = _Training(dataset, settings, team)
        folds = training.folds(journal)
        if journal.folder:
            training.resume(journal, folds)
        return training.examples, folds, training.deadline - clock()

    # The matrices are small, and BLAS's threads would only take cores from the team.
    with threadpool_limits(1), pebblpy.catch_signals(), ExitStack() as held:
        team.on_root(read)
        # A trivial search loads the kernels on every rank, and refuses a bad `workers` early.
        Search(random_instance(2, 1, 2, seed=0)).run(workers=workers, comm=comm)
        if finder:
            finder.warm_up(polynomial=True)
        if team.has_ranks:
            team.on_root(_fill_kernel_cache)
        examples, folds, seconds = team.on_root(prepare)
        report = progress if team.is_root else lambda _: None
        job = Job(examples, settings, team, clock() + seconds, journal, report, finder)
        outcome = fit_by_validation(job, folds) if settings.refit else fit_plain(job)
        return team.on_root(lambda: training.result(outcome))


@cache
def _fill_kernel_cache() -> None:
    """Rank 0 compiles, so that the others need only load."""
    fit(Dataset.of(pd.DataFrame({"x": range(4)}), [0, 0, 1, 1]), Settings(node_limit=0))


class _Training:
    """Rank 0's part of a fit: from the table to examples, and from votes to a model."""

    def __init__(self, data: Dataset, settings: Settings, team: Team) -> None:
        self.started, self.settings, self.table = clock(), settings, data
        limit = settings.time_limit
        self.deadline = math.inf if limit is None else self.started + limit
        self.observed = observe(data)
        self.data = self.observed.data
        self.held_out: Dataset | None = None
        if settings.holdout:
            self.data, self.held_out = self.data.split(settings.holdout, settings.seed)
        thresholds = None if settings.refit else FEWEST_THRESHOLDS  # a proof is dearer with more
        self.features = Features.learn(self.data, thresholds, team.map_on_threads)
        self.examples, self.index = Examples.indexing(self.data, self.features)

    def folds(self, journal: Journal) -> list[Fold]:
        """A fit that must stop makes no more of them, unless a checkpoint is to be matched."""
        if not self.settings.refit:
            return []
        folds = make_folds(self.data, self.features, self.examples, self.index, self.settings.seed)
        return list(takewhile(lambda _: journal.folder or not reason_to_stop(self.deadline), folds))

    def resume(self, journal: Journal, folds: list[Fold]) -> None:
        digests = (each.digest() for each in chain([self.examples], *folds))
        journal.begin(
            hashlib.sha256(b"".join(digests)).digest(),
            lambda: had_these_examples(self.table, self.observed, self.examples, self.settings),
        )

    def result(self, outcome: Outcome) -> FitResult:
        model = build_model(outcome.votes, self.features, self.data, outcome.log_odds_per_point)
        predicted = _predict(model, self.data)
        held_out = self.held_out
        return FitResult(
            **vars(outcome.account),
            model=model,
            settings=replace(self.settings, heuristic=None),  # a sampler may not pickle
            train=_accuracy(predicted, self.data),
            holdout=_accuracy(_predict(model, held_out), held_out) if held_out else None,
            warnings=tuple(self._warnings(model, predicted, outcome)),
            seconds=clock() - self.started,
        )

    def _warnings(self, model: Model, predicted: Integers, outcome: Outcome) -> Iterator[str]:
        if names := self.observed.identifiers + self.features.identifiers:
            yield f"left out as identifiers of rows: {', '.join(map(repr, names))}."
        remedy, lp = outcome.remedy, outcome.account.lp
        if not self.features.scales:
            remedy = "no column tells any rows apart"
        elif outcome.account.status in ("time_limit", "interrupted"):
            remedy = "it needs more time"
        label, *others = np.unique(predicted)
        only = self.data.classes[label]
        # Refitted rules that make no other class the likeliest are still a model of its risk.
        if not model.rules or (lp and not others):
            yield f"the model is constant: it predicts {only!r} for every row; {remedy}."
        elif lp and lp.objective <= MAX_GAP:
            yield f"the LP has no margin, so its weights are arbitrary; {remedy}."


def _predict(model: Model, data: Dataset) -> Integers:
    return np.asarray(model.scores_of(data.columns, len(data)).argmax(axis=1))


def _accuracy(predicted: Integers, data: Dataset) -> Accuracy:
    return Accuracy(round(data.rows.sum()), round(data.rows @ (predicted == data.labels)))
