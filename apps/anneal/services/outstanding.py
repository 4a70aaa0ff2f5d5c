"""Lets the end of a search, or of the program, stop the threads that wait for paid work.

Each thread cancels its own submission, so none is missed for being half made.
"""

import atexit
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event

SECONDS_TO_CANCEL = 20

log = logging.getLogger("pebblpy")

abandoned: ContextVar[Event | None] = ContextVar("abandoned", default=None)
"""Set by a caller that will not wait for this thread's samples any longer."""
_exiting = Event()
_settled: set[Event] = set()
"""One for each submission that is under way."""


def unwanted() -> bool:
    """Whether nobody is left to use this thread's samples."""
    event = abandoned.get()
    return _exiting.is_set() or (event is not None and event.is_set())


@contextmanager
def delaying_exit() -> Iterator[None]:
    """Within this, the program does not end without giving the thread time to cancel."""
    _settled.add(settled := Event())
    try:
        yield
    finally:
        _settled.remove(settled)
        settled.set()


@atexit.register
def _wait_for_cancellations() -> None:
    _exiting.set()
    for settled in _settled.copy():
        if not settled.wait(SECONDS_TO_CANCEL):
            log.warning(
                "A paid submission may still be queued: cancel it in the service's console."
            )
