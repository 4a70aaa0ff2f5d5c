"""Lets a target or a signal on one rank stop the others, without anyone waiting."""

import time
from threading import Event

import numpy as np

import pebblpy

NAP = 0.001


class Poll:
    """Non-blocking sums, one after another, of the ranks that want to stop and that are done."""

    def __init__(self, comm: "pebblpy.Communicator", stopped: Event) -> None:
        self._comm, self._stopped = comm, stopped
        self._own, self._sums = np.zeros(2, np.int64), np.zeros(2, np.int64)
        self._request = comm.Iallreduce(self._own, self._sums)

    def look(self, done: bool = False) -> bool:
        """Returns whether all ranks are done."""
        if not self._request.Test():
            return False
        if self._sums[0]:
            self._stopped.set()
        if self._sums[1] == self._comm.size:
            return True
        self._own[:] = self._stopped.is_set() or pebblpy.signalled(), done
        self._request = self._comm.Iallreduce(self._own, self._sums)
        return False

    def wait_for_all(self) -> None:
        while not self.look(done=True):
            time.sleep(NAP)
