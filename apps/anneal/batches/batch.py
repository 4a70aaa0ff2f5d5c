"""What methods share that move a whole batch of replicas in step."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator

from pebblpy import InputError

from ..core.model import Floats, Spins
from ..core.run import DEFAULT_SWEEPS, Run
from ..core.sampler import Search

GROWTH = 4
"""Under a time limit, each batch takes this many times as long as the one before."""
MOST_NUMBERS = 2**28
"""In one array of a batch. A method keeps up to eight such arrays, of 1 GB each."""


def check_room(*shape: int) -> None:
    if math.prod(shape) > MOST_NUMBERS:
        raise InputError(
            f"{shape[-1]:,} replicas of this model are {math.prod(shape):,} numbers, "
            f"over the method's limit of {MOST_NUMBERS:,}"
        )


class Batch(ABC):
    reads: int
    """How many reads one batch can give."""
    work: float
    """About the nanoseconds of one sweep."""
    usual_sweeps = DEFAULT_SWEEPS
    """The length of a read, if neither that nor a time limit is given."""

    @abstractmethod
    def restart(self) -> None: ...

    @abstractmethod
    def advance(self, stage: Floats) -> None:
        """Make a sweep for each number, which says how far along the schedule is, up to 1."""

    @abstractmethod
    def states(self) -> Spins: ...

    @property
    def solved(self) -> bool:
        """Whether a replica is known to be in a ground state."""
        return False

    def search(self, run: Run) -> Search:
        for schedule in run.schedules(self.reads, self.work, self._lengths(run), self.usual_sweeps):
            self.restart()
            for stage in schedule:
                self.advance(stage)
                if self.solved:
                    break
                yield None
            yield self.states()

    def _lengths(self, run: Run) -> Iterator[float]:
        """Short batches meet an easy target early, and the last one gets most of the time."""
        seconds = self.usual_sweeps * self.work * 1e-9 / GROWTH
        while True:
            yield run.seconds_left if seconds * GROWTH**2 > run.seconds_left else seconds
            seconds *= GROWTH
