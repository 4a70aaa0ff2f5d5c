"""Ranks as threads of one process. With one rank, which is the serial search, none is started."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from ..parallel.outcome import Outcome
from ..parallel.rank import Rank
from ..result import Result
from .realtime import Transport

WAIT_AFTER_FAILURE = 0.5
"""Seconds for the other threads to end their slices and free their memory."""


class _AbandonedError(Exception):
    """Another thread has failed."""


class ThreadTransport(Transport):
    def __init__(self, rank: int, inboxes: list[SimpleQueue[tuple[int, Any] | None]]) -> None:
        self.rank, self.ranks = rank, len(inboxes)
        self._inboxes = inboxes
        self._woken_by: list[tuple[int, Any] | None] = []

    def send(self, rank: int, message: Any) -> None:
        self._inboxes[rank].put((self.rank, message))

    def arrivals(self) -> Iterator[tuple[int, Any]]:
        inbox = self._inboxes[self.rank]
        letters, self._woken_by = self._woken_by, []
        for letter in letters + [inbox.get() for _ in range(inbox.qsize())]:
            if letter is None:
                raise _AbandonedError
            yield letter

    def wait(self, seconds: float) -> None:
        with suppress(Empty):
            self._woken_by.append(self._inboxes[self.rank].get(timeout=seconds))


def run_on_threads(workers: int, make_rank: Callable[[Transport], Rank]) -> Result[Any]:
    """Rank 0 runs in the calling thread, where an exception from any of them is raised."""
    inboxes: list[SimpleQueue[tuple[int, Any] | None]] = [SimpleQueue() for _ in range(workers)]
    transports = [ThreadTransport(rank, inboxes) for rank in range(workers)]
    ranks = [make_rank(transport) for transport in transports]
    failures: list[BaseException] = []

    def drive(number: int) -> Outcome:
        try:
            return transports[number].drive(ranks[number])
        except _AbandonedError:
            pass
        except BaseException as error:
            failures.append(error)
            for inbox in inboxes:
                inbox.put(None)
        return Outcome(None)

    # Daemons, so that a failed job can end while one of them is still in a long node.
    threads = [threading.Thread(target=drive, args=[n], daemon=True) for n in range(1, workers)]
    for thread in threads:
        thread.start()
    outcome = drive(0)
    patience = time.perf_counter() + WAIT_AFTER_FAILURE
    for thread in threads:
        thread.join(max(patience - time.perf_counter(), 0) if failures else None)
    try:
        return (Outcome(None, failures[0]) if failures else outcome).unwrapped()
    finally:
        failures.clear()  # a traceback holds this frame, and a cycle would hold the problem
        del outcome
