"""Ranks as MPI processes. Importing this module starts MPI.

MPI's own waits spin, so every wait here polls and sleeps instead.
"""

import contextlib
import math
import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from types import TracebackType
from typing import Any, NamedTuple, NoReturn

from mpi4py import MPI

from .. import codec
from ..parallel.rank import Rank
from ..result import Result
from .realtime import Transport

SHORTEST_NAP, LONGEST_NAP = 2e-5, 4e-3
NAP_SHARE = 1 / 8
"""A nap lasts this share of the wait so far, so that it adds little to it."""
MOST_ARRIVALS_AT_ONCE = 256


def sleep_until(ready: Callable[[], Any], seconds: float = math.inf, waited: float = 0.0) -> None:
    started = time.perf_counter()
    while not ready() and (passed := time.perf_counter() - started) < seconds:
        time.sleep(min(max((waited + passed) * NAP_SHARE, SHORTEST_NAP), LONGEST_NAP))


def barrier(comm: MPI.Intracomm) -> None:
    sleep_until(comm.Ibarrier().Test)


def abort_on_exception(
    _: type[BaseException], error: BaseException, __: TracebackType | None
) -> NoReturn:
    """Print the traceback and end every rank. Left alone, the others would wait for ever."""
    text = "".join(traceback.format_exception(error))
    for stream, words in (
        (sys.stdout, ""),
        (sys.stderr, f"Rank {MPI.COMM_WORLD.rank} failed:\n{text}"),
    ):
        with contextlib.suppress(OSError):  # a closed stream must not keep the job from ending
            print(words, end="", file=stream, flush=True)
    time.sleep(0.2)  # the launcher drops output that it has not passed on by the abort
    MPI.COMM_WORLD.Abort(1)
    os._exit(1)


@contextlib.contextmanager
def all_or_none(comm: MPI.Intracomm) -> Iterator[None]:
    """An exception in here ends the whole job, since the other ranks cannot be told of it."""
    try:
        yield
    except BaseException as error:
        if comm.size > 1:
            abort_on_exception(type(error), error, None)
        raise


class _Encoded(NamedTuple):
    """A message that is nested too deeply for pickle. It arrives as the message itself."""

    data: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return codec.decode, (self.data,)


class _Channel(NamedTuple):
    comm: MPI.Intracomm
    processes_on_machine: int


_CHANNEL = MPI.Comm.Create_keyval(delete_fn=lambda _, __, channel: channel.comm.Free())


def _channel_beside(comm: MPI.Intracomm) -> _Channel:
    """A private copy of a communicator, so that the caller's messages and ours never meet."""
    channel: Any = comm.Get_attr(_CHANNEL)
    if channel is None:
        barrier(comm)
        on_machine = comm.Split_type(MPI.COMM_TYPE_SHARED)
        channel = _Channel(comm.Dup(), on_machine.size)
        on_machine.Free()
        comm.Set_attr(_CHANNEL, channel)
    assert isinstance(channel, _Channel)
    return channel


def _set_up_numba() -> None:
    """Do now what numba would before its first kernel, which takes longer than loading any."""
    if numba := sys.modules.get("numba"):
        numba.core.registry.cpu_target.target_context.refresh()


class MpiTransport(Transport):
    def __init__(self, comm: MPI.Intracomm) -> None:
        self._comm, self.processes_on_machine = _channel_beside(comm)
        self.rank, self.ranks = comm.rank, comm.size
        self._sends: list[MPI.Request] = []
        self._status = MPI.Status()
        self._quiet_since = time.perf_counter()

    def send(self, rank: int, message: Any) -> None:
        try:
            request = self._comm.isend(message, rank)
        except RecursionError:
            request = self._comm.isend(_Encoded(codec.encode(message)), rank)
        self._sends.append(request)
        self._quiet_since = time.perf_counter()

    def arrivals(self) -> Iterator[tuple[int, Any]]:
        self._retire_sends()
        for _ in range(MOST_ARRIVALS_AT_ONCE):
            # A probe that finds nothing may be the one that makes MPI fetch the next message.
            probed = self._probe() or self._probe()
            if not probed:
                return
            self._quiet_since = time.perf_counter()
            yield self._status.source, probed.recv()

    def wait(self, seconds: float) -> None:
        # A large message moves only while its sender calls MPI, so that one naps briefly.
        waited = 0.0 if self._sends else time.perf_counter() - self._quiet_since
        sleep_until(lambda: self._comm.Iprobe() or self._comm.Iprobe(), seconds, waited)

    def first_difference(self, digests: dict[str, bytes]) -> str | None:
        """A name under which some rank has another digest than rank 0."""
        barrier(self._comm)
        first = self._comm.bcast(digests)
        differing = [name for name in digests.keys() & first.keys() if digests[name] != first[name]]
        return self._comm.allreduce(max(differing, default=""), MPI.MAX) or None

    def run(self, make_rank: Callable[[Transport], Rank]) -> Result[Any]:
        with all_or_none(self._comm):
            # Rank 0 compiles while the others wait, and then they load its cache.
            if self.rank > 0:
                _set_up_numba()
                barrier(self._comm)
            rank = make_rank(self)
            if self.rank == 0:
                barrier(self._comm)
            barrier(self._comm)
            outcomes = [self.drive(rank)]
            sleep_until(self._retire_sends)
        return outcomes.pop().unwrapped()  # a name for an error here would make a cycle

    def _probe(self) -> MPI.Message | None:
        return self._comm.improbe(status=self._status)

    def _retire_sends(self) -> bool:
        self._sends = [request for request in self._sends if not request.Test()]
        return not self._sends
