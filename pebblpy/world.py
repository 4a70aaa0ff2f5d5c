"""The ranks that a launcher started, and calling a function on the first of them or on each."""

import sys
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from .cores import limit_library_threads
from .errors import InputError
from .transport.launcher import launched_alone, launcher, launcher_size, under_launcher

if TYPE_CHECKING:
    from mpi4py import MPI

Communicator: TypeAlias = "MPI.Intracomm"

T = TypeVar("T")


@cache
def world() -> "Communicator | None":
    """The communicator of all launched ranks, or None, without starting MPI, if there are none.

    From then on an exception that nobody catches ends the whole job, and BLAS and numba use
    one thread in each rank. A launcher that does not match mpi4py's MPI is an `InputError`.
    """
    if not under_launcher():
        return None
    try:
        comm = _start_mpi()
    except InputError:
        if launched_alone():  # one process does as well without MPI
            return None
        raise
    if comm.size > 1:
        from .transport import mpi

        sys.excepthook = mpi.abort_on_exception
        limit_library_threads()
    return comm


def _start_mpi() -> Communicator:
    from .transport.library import load_library

    library = load_library()
    from mpi4py import MPI

    if not MPI.Is_initialized() and not library.cannot_start_under(launcher()):
        MPI.Init_thread()
    # Ranks that each believe they are alone would each solve the whole problem.
    if not MPI.Is_initialized() or MPI.COMM_WORLD.size == 1 < launcher_size():
        raise InputError(library.mismatch(launcher()))
    return MPI.COMM_WORLD


def srun_plugin() -> str:
    """The value of srun's ``--mpi`` that suits mpi4py's MPI. It does not start MPI."""
    from .transport.library import load_library

    return load_library().srun_plugin


def on_root(comm: "Communicator | None", function: Callable[[], T]) -> T:
    """Call a function on rank 0 while the others sleep, and give every rank its result.

    An `InputError` is raised on every rank. Any other exception ends the job.
    """
    if comm is None or comm.size == 1:
        return function()
    from .transport import mpi

    outcome: Any = None
    with mpi.all_or_none(comm):
        try:
            outcome = function() if comm.rank == 0 else None
        except InputError as error:
            outcome = error
        mpi.barrier(comm)
        outcome = comm.bcast(outcome)
    if isinstance(outcome, InputError):
        raise outcome
    result: T = outcome
    return result


def on_each_rank(comm: "Communicator | None", function: Callable[[], T]) -> list[T]:
    """Call a function on every rank, and give each all the results, in the order of the ranks."""
    own = function()
    if comm is None:
        return [own]
    on_root(comm, lambda: None)  # a barrier that sleeps, where MPI's own waits would spin
    return comm.allgather(own)
