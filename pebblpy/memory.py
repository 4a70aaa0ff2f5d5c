"""How close a process is to the memory that it may use."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import psutil

HIGH, CRITICAL = 0.75, 0.9
"""Shares of the limit. What is left above them is for the dive, and for the checkpoint."""
READ_EVERY = 0.004
GRACE = 0.25
"""A search that ends sooner than this never pays for looking up the machine's limits."""

Pressure = Literal["high", "critical"] | None


class MemoryGauge:
    def __init__(self, limit: float | None, processes_on_machine: int) -> None:
        self._given_limit = limit
        self._processes = processes_on_machine
        self._read_at = perf_counter() + (GRACE if limit is None else 0)
        self._used = 0.0

    def pressure(self, reserved: float) -> Pressure:
        if perf_counter() >= self._read_at:
            self._read_at = perf_counter() + READ_EVERY
            self._used = (self._process.memory_info().rss + reserved) / max(self.limit, 1)
        return "critical" if self._used > CRITICAL else "high" if self._used > HIGH else None

    @cached_property
    def limit(self) -> float:
        if self._given_limit is not None:
            return self._given_limit
        import psutil

        share_of_free = psutil.virtual_memory().available / self._processes
        on_machine = self._process.memory_info().rss + share_of_free
        return min(on_machine, cgroup_limit() / self._processes)

    @cached_property
    def _process(self) -> "psutil.Process":
        import psutil

        return psutil.Process()


def cgroup_limit(root: Path = Path("/")) -> float:
    """The tightest memory limit on this process's cgroups, such as Slurm's or a container's."""
    limits = [math.inf]
    for file in _limit_files(root):
        with suppress(OSError, ValueError):  # absent, or the word "max"
            limits.append(int(file.read_text()))
    return min(limits)


def _limit_files(root: Path) -> Iterator[Path]:
    membership = root / "proc/self/cgroup"
    for line in membership.read_text().splitlines() if membership.exists() else []:
        _, controllers, group = line.split(":", 2)
        for ancestor in (Path(group), *Path(group).parents):
            inside = ancestor.relative_to("/")
            if not controllers:
                yield root / "sys/fs/cgroup" / inside / "memory.max"
            elif "memory" in controllers.split(","):
                yield root / "sys/fs/cgroup/memory" / inside / "memory.limit_in_bytes"
