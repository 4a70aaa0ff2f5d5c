"""A problem that was submitted to D-Wave, behind the sample set that will hold its answer."""

from typing import Any

import dimod

SECONDS_TO_SEND = 5


class SubmittedProblem:
    """Polls and cancels through the client's future.

    dwave-system returns a sample set that waits for another, and so on. Only the last one holds
    the future, in dimod's private `_future`.
    """

    def __init__(self, found: dimod.SampleSet) -> None:
        self._found = self._last = found
        while isinstance(self._future, dimod.SampleSet):
            self._last = self._future
        self._solver = getattr(self._future, "solver", None)

    @property
    def _future(self) -> Any:
        return getattr(self._last, "_future", None)

    def poll(self) -> dimod.SampleSet | None:
        """The sample set, once D-Wave has solved or rejected the problem."""
        if not self._found.done():
            return None
        if failure := self._resume_polling():
            raise failure
        return self._found

    def cancel(self) -> None:
        self._resume_polling()  # a future that has failed ignores `cancel`
        self._future.cancel()
        self._future.wait(SECONDS_TO_SEND)  # the client sends it on a daemon thread

    def _resume_polling(self) -> Exception | None:
        """The client gives up for good once a poll has failed. Returns that failure, if any."""
        from dwave.cloud.exceptions import (
            CanceledFutureError,
            SolverFailureError,
            SolverOfflineError,
        )

        if self._solver is None or self._future.id is None:  # a mock, or never accepted
            return None
        try:
            self._future.exception()
        except (CanceledFutureError, SolverFailureError, SolverOfflineError):
            return None
        except Exception as failure:
            self._last._future = self._solver.client.retrieve_answer(self._future.id)
            self._future.solver = self._solver
            return failure
        return None
