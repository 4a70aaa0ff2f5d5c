"""Keeps the history of a search on rank 0, and calls the user's callbacks at a measured pace."""

import math
from collections.abc import Callable
from time import perf_counter

from ..options import Options
from ..result import Forecast, Progress
from ..search.proof import true_bound
from ..search.repository import Repository

CALLBACK_EVERY = 0.1
HISTORY_RESOLUTION = 0.01
"""Moments are kept this share of the run apart, so a run of days keeps some thousand."""
PATIENCE_WITH_CALLBACK = 20
"""A slow callback waits so many times its own duration, to leave the time to the search."""


class Monitor:
    def __init__(self, repository: Repository, options: Options) -> None:
        self._repository = repository
        self._options = options
        self._history: list[Progress] = []
        self._record_at = 0.0
        self._progress_at = CALLBACK_EVERY
        self._solutions_at = 0.0
        self._published_revision = 0
        self.forecast: Callable[[], Forecast | None] = lambda: None

    def observe(self, seconds: float, nodes: int, open_nodes: int, bound: float) -> None:
        if seconds >= self._record_at:
            self._history.append(self._moment(seconds, nodes, open_nodes, bound))
            self._record_at = seconds * (1 + HISTORY_RESOLUTION)
        if self._options.progress and seconds >= self._progress_at:
            self._options.progress(self._moment(seconds, nodes, open_nodes, bound))
            self._progress_at = seconds + CALLBACK_EVERY
        if seconds >= self._solutions_at:
            self._publish_solutions(seconds)

    def close(
        self, seconds: float, nodes: int, open_nodes: int, bound: float
    ) -> tuple[Progress, ...]:
        last = self._moment(seconds, nodes, open_nodes, bound)
        if self._options.progress:
            self._options.progress(last)
        return (*self._history, last)

    def _moment(self, seconds: float, nodes: int, open_nodes: int, bound: float) -> Progress:
        repository = self._repository
        value = repository.value(repository.best) if repository.best < math.inf else None
        bound = repository.value(true_bound(repository, bound))
        forecast = self.forecast() if open_nodes else None
        return Progress(seconds, nodes, max(open_nodes, 0), value, bound, forecast)

    def _publish_solutions(self, seconds: float) -> None:
        repository, callback = self._repository, self._options.on_solutions
        if callback and repository.revision > self._published_revision:
            self._published_revision = repository.revision
            started = perf_counter()
            callback(repository.solutions(repository.entries()))
            rest = PATIENCE_WITH_CALLBACK * (perf_counter() - started)
            self._solutions_at = seconds + max(rest, CALLBACK_EVERY)
