"""The ranks that a launcher started, and reading input on just the first of them."""

import os
import sys
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from .errors import InputError
from .transport.launcher import launcher_size, under_launcher

if TYPE_CHECKING:
    from mpi4py import MPI

Communicator: TypeAlias = "MPI.Intracomm"

T = TypeVar("T")

_FIXES = (
    "Start it with the mpiexec that belongs to that library, or with srun --mpi=pmi2 for MPICH "
    "and --mpi=pmix for Open MPI. To use the site's own MPI, run `pip uninstall mpich` or set "
    "MPI4PY_MPIABI=openmpi. `pebblpy doctor` shows what is found"
)


@cache
def world() -> "Communicator | None":
    """The communicator of all launched ranks, or None, without starting MPI, if there are none.

    From then on an exception that nobody catches ends the whole job.
    """
    if not under_launcher():
        return None
    _prefer_open_mpi_under_its_launchers()
    try:
        from .transport import mpi
    except (ImportError, RuntimeError) as error:
        raise InputError(
            f"no MPI library could be loaded ({str(error).splitlines()[0]}). Load your site's "
            "MPI module, or install the extra: pip install '.[mpich]'"
        ) from None
    comm = mpi.MPI.COMM_WORLD
    if comm.size == 1 and launcher_size() > 1:
        library = mpi.MPI.get_vendor()[0]
        raise InputError(
            f"the launcher started {launcher_size()} processes, but mpi4py's MPI ({library}) sees "
            f"each as alone, so each would solve the whole problem. {_FIXES}"
        )
    if comm.size > 1:
        sys.excepthook = mpi.abort_on_exception
    return comm


def _prefer_open_mpi_under_its_launchers() -> None:
    """The mpich wheel shadows the system's MPI, and would abort in the import under PMIx."""
    from importlib.metadata import distributions

    chosen = "MPI4PY_MPIABI" in os.environ or "MPI4PY_LIBMPI" in os.environ
    if "PMIX_RANK" in os.environ and not chosen and any(distributions(name="mpich")):
        os.environ["MPI4PY_MPIABI"] = "openmpi"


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
