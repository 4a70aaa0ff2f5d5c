"""Refusing an input that would not fit in memory, before it is built."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from .errors import InputError
from .memory import MemoryGauge

NEGLIGIBLE = 20e6
"""Bytes. A smaller need is not worth looking up the machine's limits."""

_limit: ContextVar[float | None] = ContextVar("limit", default=None)


@contextmanager
def reading_within(limit: float | None) -> Iterator[None]:
    """Hold the readers to a limit in bytes for the whole process. None means the machine's."""
    token = _limit.set(limit)
    try:
        yield
    finally:
        _limit.reset(token)


def require_memory(place: object, needed: float, what: str = "reading it") -> None:
    """Raise an `InputError` unless the process has room for `needed` more bytes."""
    if needed < NEGLIGIBLE:
        return
    import psutil

    limit = MemoryGauge(_limit.get(), 1).limit
    if (total := psutil.Process().memory_info().rss + needed) > limit:
        source = "that are free" if _limit.get() is None else "of --memory-limit"
        raise InputError(
            f"{place}: {what} would take about {total / 1e6:,.0f} MB of memory or more, "
            f"beyond the {limit / 1e6:,.0f} MB {source}"
        )
