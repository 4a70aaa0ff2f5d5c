"""Who may submit paid work, and how often."""

import logging
import multiprocessing
import os
import threading

import pebblpy
from pebblpy import InputError
from pebblpy.checks import check_whole

DEFAULT_CAP = 10
CAP_VARIABLE = "PEBBLPY_MAX_SUBMISSIONS"

log = logging.getLogger("pebblpy")


class Ledger:
    """Counts submissions. One that fails counts too, since it may have been billed."""

    def __init__(self) -> None:
        self.submitted = 0
        self._lock = threading.Lock()

    def check(self, cap: int) -> None:
        """Refuse if this process may not submit now."""
        if pebblpy.launcher_rank() != 0:
            raise InputError("only rank 0 submits to a paid service: pass comm=pebblpy.world()")
        if multiprocessing.parent_process():  # it would count from 0 again
            raise InputError("only the main process submits to a paid service: use threads")
        if self.submitted >= cap:
            raise InputError(
                f"the cap of {cap} paid submissions is reached; "
                f"raise it with max_submissions or {CAP_VARIABLE}"
            )

    def charge(self, cap: int, service: str) -> None:
        with self._lock:
            self.check(cap)
            self.submitted += 1
            log.info("Paid submission %d of at most %d, to %s.", self.submitted, cap, service)


ledger = Ledger()
"""One for the process, so that a new sampler or a clone brings no new allowance."""


def submission_cap(given: int | None) -> int:
    if given is None:
        text = os.environ.get(CAP_VARIABLE, "").strip() or str(DEFAULT_CAP)
        if not text.isdecimal():
            raise InputError(f"{CAP_VARIABLE} must be a whole number, not {text!r}")
        return int(text)
    check_whole("max_submissions", given, 0)
    return given
