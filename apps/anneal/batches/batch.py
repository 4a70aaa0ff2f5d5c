"""What methods share that move a whole batch of replicas in step."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator

from pebblpy import InputError

from ..core.model import Floats, Spins
from ..core.run import Run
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
    usual_sweeps: int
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
        for schedule in self._schedules(run):
            self.restart()
            for stage in schedule:
                self.advance(stage)
                if self.solved:
                    break
                yield None
            yield self.states()

    def _schedules(self, run: Run) -> Iterator[Iterator[Floats]]:
        while run.sweeps or not run.timed:
            yield run.stages(run.sweeps or self.usual_sweeps, self.work)
        for batches_left in range(math.ceil((run.reads or 0) / self.reads), 0, -1):
            yield run.timed_stages(run.seconds_left / batches_left, self.work)
        # Short batches meet an easy target early, and the last one gets most of the time.
        seconds = self.usual_sweeps * self.work * 1e-9 / GROWTH
        while True:
            is_last = seconds * GROWTH**2 > run.seconds_left
            yield run.timed_stages(run.seconds_left if is_last else seconds, self.work)
            seconds *= GROWTH
