"""What to ask Slurm for, given an estimate."""

import math
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from .probe import Estimate

AIMED_SECONDS = 3600
MOST_RANKS = 1024
NODES_PER_RANK = 500
"""With fewer, the ranks spend much of the run waiting for the tree to widen."""
EFFICIENCY = 0.8
MARGIN_MINUTES = 5
"""For starting, compiling, and the warning that the job scripts ask for."""
LONGEST_MINUTES = 24 * 60
MOST_RESTARTS = 100
"""As in slurm/requeue.sbatch."""
LEAST_MEGABYTES, MOST_MEGABYTES = 500, 4000
"""A search that is short of memory dives, so it needs no more than a core usually has."""


@dataclass(frozen=True)
class SlurmRequest:
    ranks: int
    minutes: int
    megabytes: int
    """For each rank."""
    requeue: bool
    """Whether the search may outlast the job, which then has to queue itself again."""

    def command(self, arguments: Sequence[str]) -> str:
        """The line to type. The arguments are those of `pebblpy solve`."""
        script = ["slurm/requeue.sbatch", "solve"] if self.requeue else ["slurm/solve.sbatch"]
        hours, minutes = divmod(self.minutes, 60)
        limits = f"--ntasks={self.ranks} --time={hours}:{minutes:02}:00"
        return (
            f"sbatch {limits} --mem-per-cpu={self.megabytes}M {shlex.join([*script, *arguments])}"
        )


def slurm_request(estimate: Estimate) -> SlurmRequest | None:
    """Ranks for about an hour, and time for the high end. None if no job is likely to finish."""
    ranks, useful = 1, min(MOST_RANKS, estimate.nodes / NODES_PER_RANK)
    while estimate.seconds / ranks > AIMED_SECONDS and 2 * ranks <= useful:
        ranks *= 2
    per_minute = 60 * max(EFFICIENCY * ranks, 1)
    if estimate.seconds / per_minute > MOST_RESTARTS * LONGEST_MINUTES:
        return None
    # The high end is passed one time in ten, and a job that ends early costs nothing more.
    minutes = 2 * estimate.high / per_minute + MARGIN_MINUTES
    megabytes = 1.5 * estimate.process_bytes / 1e6
    megabytes += min(1.5 * estimate.pool_bytes / ranks / 1e6, MOST_MEGABYTES)
    return SlurmRequest(
        ranks,
        math.ceil(min(minutes, LONGEST_MINUTES)),
        max(100 * math.ceil(megabytes / 100), LEAST_MEGABYTES),
        requeue=minutes > LONGEST_MINUTES,
    )
