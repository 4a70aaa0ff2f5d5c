"""A search catches Ctrl-C and returns. A job of several searches must not go on as if it ended."""

from collections.abc import Iterator
from contextlib import contextmanager

import pebblpy


@contextmanager
def signals_passed_on() -> Iterator[None]:
    """Within this a signal stops every search, and afterwards it raises `KeyboardInterrupt`.

    A caller that catches signals itself gets the result instead, and can ask `signalled`.
    """
    with pebblpy.catch_signals():
        yield
        stopped = pebblpy.signalled()
    if stopped and not pebblpy.signalled():
        raise KeyboardInterrupt
