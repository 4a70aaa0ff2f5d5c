"""A problem for the probes, so that what its methods remember of them misleads no search."""

import io
import pickle
from typing import Any

from ..parallel.exchange import exchanges_data
from ..problem import BaseProblem, Problem

MOST_COPIED_BYTES = 4_000_000


def copy_for_probes(problem: BaseProblem[Any]) -> BaseProblem[Any]:
    """The problem itself if a copy is needless, impossible or slow to make."""
    if not isinstance(problem, Problem) and not exchanges_data(problem):
        return problem  # compiled steps write only to their own workspace
    try:
        pickle.dump(problem, buffer := _SmallBuffer(), pickle.HIGHEST_PROTOCOL)
        own: BaseProblem[Any] = pickle.loads(buffer.getvalue())
    except Exception:  # pickle passes on whatever the problem's parts raise
        return problem
    return own


class _SmallBuffer(io.BytesIO):
    def write(self, data: Any) -> int:
        if self.tell() + memoryview(data).nbytes > MOST_COPIED_BYTES:
            raise OverflowError
        return super().write(data)
