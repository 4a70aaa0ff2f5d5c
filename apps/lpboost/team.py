"""The threads or ranks of a fit."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import pebblpy

T = TypeVar("T")
U = TypeVar("U")


@dataclass(frozen=True)
class Team:
    """All ranks must call each method, and all get its result."""

    workers: int = 1
    comm: "pebblpy.Communicator | None" = None

    @property
    def is_root(self) -> bool:
        return self.comm is None or self.comm.rank == 0

    @property
    def has_ranks(self) -> bool:
        return self.comm is not None and self.comm.size > 1

    def on_root(self, function: Callable[[], T]) -> T:
        return pebblpy.on_root(self.comm, function)

    def on_each_rank(self, function: Callable[[], T]) -> list[T]:
        return pebblpy.on_each_rank(self.comm, function)

    def map(self, function: Callable[[T], U], tasks: Iterable[T]) -> list[U]:
        """Results in the order of the tasks. A rank always gets the same places in that order."""
        listed = list(tasks)
        rank, ranks = (self.comm.rank, self.comm.size) if self.comm else (0, 1)
        shares = self.on_each_rank(lambda: self.map_on_threads(function, listed[rank::ranks]))
        return [shares[index % ranks][index // ranks] for index in range(len(listed))]

    def map_on_threads(self, function: Callable[[T], U], tasks: Iterable[T]) -> list[U]:
        """Like `map`, but within this rank."""
        if self.workers == 1:
            return list(map(function, tasks))
        with ThreadPoolExecutor(self.workers) as threads:
            return list(threads.map(function, tasks))
