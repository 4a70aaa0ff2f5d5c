"""How a search ends, the same on every rank: with a result, an error, or both."""

import pickle
from contextlib import suppress
from typing import Any, NamedTuple

from ..result import Result


class Outcome(NamedTuple):
    result: Result[Any] | None
    error: BaseException | None = None
    """Input that was refused, or what a callback raised."""

    def unwrapped(self) -> Result[Any]:
        """The result, unless there is an error to raise, which then carries it."""
        result, error = self
        if error is None:
            assert result
            return result
        if result:
            vars(error)["search_result"] = result
            error.add_note("The search has ended. Its result is this exception's search_result.")
        try:
            raise error
        finally:
            del self, error  # the traceback holds this frame, and a cycle would hold the problem


def packed_error(error: BaseException | None) -> bytes:
    """For the other ranks, which get a stand-in if the error does not survive pickling."""
    with suppress(Exception):  # pickle passes on whatever the error's parts raise
        pickle.loads(packed := pickle.dumps(error))
        return packed
    return pickle.dumps(RuntimeError(f"a callback on rank 0 raised {error!r}"))
