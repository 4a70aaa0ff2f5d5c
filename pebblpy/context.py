"""What a problem's Python methods may ask about the search that is calling them."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any


class Context:
    """The view from outside any search. Each rank has a subclass with live answers."""

    rank: int = 0
    ranks: int = 1

    @property
    def enumerating(self) -> bool:
        """Whether solutions besides the best are wanted, so that dominated ones must be kept."""
        return False

    @property
    def ramping_up(self) -> bool:
        """Whether the search has yet to spread, so that every rank sees the same nodes."""
        return False

    def promising(self, value: float) -> bool:
        """Whether a bound or a solution's value beats the cutoff."""
        return True

    @property
    def incumbent(self) -> tuple[float, Any] | None:
        """The best solution that this rank holds."""
        return None

    @property
    def seconds_left(self) -> float:
        """Until the time limit; 0 once a signal has asked the search to stop."""
        return math.inf


_active: ContextVar[Context] = ContextVar("pebblpy.context")


def context() -> Context:
    """The state of the search that is running in this thread."""
    return _active.get(None) or Context()


@contextmanager
def speaking_for(search: Context) -> Iterator[None]:
    """Within this, `context` returns the given one."""
    previous = _active.set(search)
    try:
        yield
    finally:
        _active.reset(previous)
