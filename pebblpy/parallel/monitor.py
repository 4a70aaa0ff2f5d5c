"""Keeps the history of a search on rank 0, and calls the user's callbacks at a measured pace."""

import math
from collections.abc import Callable
from time import perf_counter
from typing import Any

from ..options import Options
from ..result import Forecast, Progress, Solution, Status
from ..search.proof import true_bound
from ..search.repository import Repository
from ..signals import signalled

CALLBACK_EVERY = 0.1
HISTORY_RESOLUTION = 0.01
"""Moments are kept this share of the run apart, so a run of days keeps some thousand."""
PATIENCE_WITH_CALLBACK = 20
"""A slow callback waits so many times its own duration, to leave the time to the search."""

Solutions = tuple[Solution[Any], ...]


class Monitor:
    def __init__(
        self, repository: Repository, options: Options, stop: Callable[[Status], None]
    ) -> None:
        self._repository = repository
        self._stop = stop
        self._progress, self._on_solutions = options.progress, options.on_solutions
        self.error: BaseException | None = None
        """The first that a callback has raised."""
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
        if self._progress and seconds >= self._progress_at:
            self._report(self._moment(seconds, nodes, open_nodes, bound))
            self._progress_at = seconds + CALLBACK_EVERY
        if seconds >= self._solutions_at:
            self._publish_news(seconds)

    def close(
        self, seconds: float, nodes: int, open_nodes: int, bound: float, solutions: Solutions
    ) -> tuple[Progress, ...]:
        """Give the callbacks the result, and return the history."""
        last = self._moment(seconds, nodes, open_nodes, bound)
        self._report(last)
        if solutions:
            self._publish(solutions)
        return (*self._history, last)

    def _moment(self, seconds: float, nodes: int, open_nodes: int, bound: float) -> Progress:
        repository = self._repository
        value = repository.value(repository.best) if repository.best < math.inf else None
        bound = repository.value(true_bound(repository, bound))
        forecast = self.forecast() if open_nodes else None
        return Progress(seconds, nodes, max(open_nodes, 0), value, bound, forecast)

    def _publish_news(self, seconds: float) -> None:
        repository = self._repository
        if self._on_solutions and repository.revision > self._published_revision:
            self._published_revision = repository.revision
            started = perf_counter()
            self._publish(repository.solutions(repository.entries()))
            rest = PATIENCE_WITH_CALLBACK * (perf_counter() - started)
            self._solutions_at = seconds + max(rest, CALLBACK_EVERY)

    def _report(self, moment: Progress) -> None:
        if self._progress and not self._call(self._progress, moment):
            self._progress = None

    def _publish(self, solutions: Solutions) -> None:
        if self._on_solutions and not self._call(self._on_solutions, solutions):
            self._on_solutions = None

    def _call(self, callback: Callable[[Any], None], argument: Any) -> bool:
        """Returns whether it went well. If not, the search stops, and saves before it raises."""
        try:
            callback(argument)
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and signalled():
                raise  # a second Ctrl-C
            self.error = error if self.error is None else self.error
            self._stop("interrupted")
            return False
        return True
