"""`fit`: from a table to a model, alone or with other ranks that help to price."""

import hashlib
import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

import pebblpy
from pebblpy import clock, files

from ..mma import Monomial, random_instance
from .binarize import binarize, choose_conditions
from .boosting import MAX_GAP, Boosting, Budget, Search
from .dataset import Dataset
from .examples import Examples
from .journal import Journal, open_journal
from .model import Model
from .refit import select_rules
from .result import Accuracy, FitResult, Round, Status
from .rules import build_model, essential
from .settings import Settings

DEFAULT_ROUNDS = 60
DEFAULT_LP_WORK = 7e4
"""For each example, in the units of `Master.work`."""
DEFAULT_PRICING_WORK = 5e9
"""Nodes times examples times features, over all exact searches of a fit."""
BOOSTING_SHARE = 0.8
"""The part of a time limit after which a fit turns to its refit or, if plain, to its bound."""
WEIGHT_DECIMALS = 2


def fit(
    data: Dataset | files.PathLike,
    settings: Settings | None = None,
    *,
    target: str | None = None,
    workers: int = 1,
    comm: "pebblpy.Communicator | None" = None,
    checkpoint: files.PathLike | None = None,
    checkpoint_every: float | str | None = None,
    progress: Callable[[Round], None] = lambda _: None,
) -> FitResult:
    """Train a classifier. With `comm` all ranks must call this, and all get the result.

    Only rank 0 looks at `data`, and only there is `progress` called.
    """
    settings = settings or Settings()
    every = pebblpy.Options.from_keywords({"checkpoint_every": checkpoint_every}).checkpoint_every
    run = partial(Search.run, workers=workers, comm=comm, checkpoint_every=every)
    dataset: Dataset
    training: _Training

    def read() -> None:
        nonlocal dataset
        dataset = data if isinstance(data, Dataset) else Dataset.read(data, target)

    def start() -> None:
        nonlocal training
        journal = held.enter_context(open_journal(checkpoint, every, identity))
        training = _Training(dataset, settings, progress, journal)

    def identity() -> dict[str, Any]:
        data = hashlib.sha256(repr((list(dataset.columns), list(dataset.labels))).encode())
        for values in dataset.columns.values():
            data.update(values.tobytes())
        return {"table": data.digest(), **asdict(settings), "time_limit": None}

    # The matrices are small, and BLAS's threads would only take cores from the search.
    with threadpool_limits(1), pebblpy.catch_signals(), ExitStack() as held:
        pebblpy.on_root(comm, read)
        # A trivial search loads the kernels on every rank, and refuses a bad `workers` early.
        run(Search(random_instance(2, 1, 2, seed=0)))
        pebblpy.on_root(comm, start)
        while search := pebblpy.on_root(comm, lambda: training.boosting.next_search()):
            result = run(search, progress=lambda moment: training.boosting.watch_search(moment))
            if comm is None or comm.rank == 0:
                training.boosting.finish_search(result)
        return pebblpy.on_root(comm, lambda: training.result())


class _Training:
    """Rank 0's part of a fit."""

    def __init__(
        self, data: Dataset, settings: Settings, progress: Callable[[Round], None], journal: Journal
    ):
        data.check()
        self.started = clock()
        self.settings = settings
        self.data = data
        self.held_out: Dataset | None = None
        if settings.holdout:
            self.data, self.held_out = data.split(settings.holdout, settings.seed)
        self.classes = self.data.classes
        positive = self.data.labels == self.classes[1]
        self.minority_share = float(positive.mean())
        self.nu = settings.nu_for(self.minority_share)
        self.conditions = choose_conditions(self.data.columns, positive)
        features = binarize(self.data.columns, self.conditions, len(positive))
        self.examples = Examples.merging(features, positive)
        self.boosting = Boosting(
            self.examples, self.nu, settings.degree_limit, self._budget(), progress, journal
        )

    def result(self) -> FitResult:
        votes = self._lp_votes() if self.settings.plain else self._refitted_votes()
        model = build_model(votes, self.examples, self.conditions, self.classes, self.data.target)
        return FitResult(
            model,
            self._status(),
            self.boosting.state,
            self.nu,
            self.settings.degree_limit,
            train=_accuracy(model, self.data),
            holdout=_accuracy(model, self.held_out) if self.held_out else None,
            warnings=tuple(self._warnings(model)),
            seconds=clock() - self.started,
        )

    def _deadline(self, share: float = 1.0) -> float:
        limit = self.settings.time_limit
        return math.inf if limit is None else self.started + share * limit

    def _budget(self) -> Budget:
        if self.settings.plain:
            return Budget(deadline=self._deadline(), exact_from=self._deadline(BOOSTING_SHARE))
        nodes = math.ceil(DEFAULT_PRICING_WORK / max(self.examples.features.size, 1))
        lp_work = DEFAULT_LP_WORK * max(len(self.examples.counts), 1000)
        return Budget(DEFAULT_ROUNDS, lp_work, nodes, self._deadline(BOOSTING_SHARE))

    def _status(self) -> Status:
        stop = self.boosting.stop
        assert stop is not None
        if self.settings.plain or stop == "interrupted":
            return stop
        if clock() > self._deadline():
            return "time_limit"
        return "converged" if stop == "optimal" else stop

    def _lp_votes(self) -> list[tuple[Monomial, float]]:
        active = self.boosting.master.active
        return [(monomial, sign * weight) for (monomial, sign), weight in active.items()]

    def _refitted_votes(self) -> list[tuple[Monomial, float]]:
        examples = self.examples
        pool = list(dict.fromkeys(essential(monomial, examples) for monomial in self.boosting.pool))
        covers = np.array([examples.covers(monomial) for monomial in pool], dtype=bool)
        selection = select_rules(
            covers.reshape(len(pool), len(examples.counts)),
            np.array([monomial.degree for monomial in pool], dtype=np.intp),
            examples.positive,
            examples.counts,
            self.settings.rule_limit,
            self._deadline(),
        )
        chosen = [Monomial(()), *(pool[rule] for rule in selection.rules)]
        return list(zip(chosen, selection.weights.round(WEIGHT_DECIMALS), strict=True))

    def _warnings(self, model: Model) -> Iterator[str]:
        label, *others = set(_predict(model, self.data))
        if not others:
            yield f"the model is constant: it predicts {label!r} for every row; {self._remedy()}."
        elif self.settings.plain and self.boosting.state.objective <= MAX_GAP:
            yield f"the LP has no margin, so its weights are arbitrary; {self._remedy()}."

    def _remedy(self) -> str:
        if not self.conditions:
            return "no column tells any rows apart"
        if self._status() in ("time_limit", "interrupted"):
            return "it needs more time"
        if self.settings.plain and self.boosting.state.objective <= MAX_GAP:
            return "raise --nu, or drop --plain"
        if self.nu > self.minority_share:
            return f"lower --nu below the rarer class's share, {self.minority_share:.3g}"
        return "no rule found makes the other class the likelier one"


def _predict(model: Model, data: Dataset) -> NDArray[np.object_]:
    return model.winners(model.scores(data.columns, len(data)))


def _accuracy(model: Model, data: Dataset) -> Accuracy:
    return Accuracy(len(data), int((_predict(model, data) == data.labels).sum()))
