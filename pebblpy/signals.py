"""Turns SIGUSR1, SIGTERM, SIGHUP and Ctrl-C into a request to stop well."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from .transport.launcher import under_launcher

_NAMES = ("SIGINT", "SIGTERM", "SIGUSR1", "SIGHUP")
_received: list[int] = []


def signalled() -> bool:
    """Whether a signal has arrived within the outermost `catch_signals`."""
    return bool(_received)


@contextmanager
def catch_signals() -> Iterator[None]:
    """Within this, a signal ends every search early with the status ``interrupted``.

    `solve` does it by itself. Put it around a job of many searches, so that a signal between
    two of them is caught too. Python lets only the main thread catch signals.
    """
    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGTERM) is _note:
        yield
        return
    previous = {number: signal.signal(number, _note) for number in _stopping_signals()}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
        _received.clear()


def _stopping_signals() -> Iterator[int]:
    for name in _NAMES:
        if not (number := getattr(signal, name, None)):
            continue
        if name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:  # as nohup leaves it
            yield number


def _note(number: int, _: FrameType | None) -> None:
    # A second Ctrl-C gives up on stopping well. A launcher may pass one on twice, though.
    if number == signal.SIGINT and number in _received and not under_launcher():
        raise KeyboardInterrupt
    _received.append(number)
