"""`pebblpy doctor`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

import pebblpy
from pebblpy.world import srun_plugin

from . import options
from .display import aligned
from .shell import to_json

if TYPE_CHECKING:
    from pebblpy.diagnosis import Diagnosis


def doctor(
    as_json: options.Json = False,
    srun_mpi: Annotated[
        bool, Option("--srun-mpi", help="Print only the value for srun's --mpi, as in job scripts.")
    ] = False,
) -> None:
    """Show the MPI library, launcher, ranks, threads, cache folder and extras."""
    if srun_mpi:
        print(srun_plugin())
        return
    from pebblpy.diagnosis import diagnose

    found = diagnose()
    if pebblpy.launcher_rank() == 0:
        print(to_json(found) if as_json else summary(found), flush=True)


def summary(found: "Diagnosis") -> str:
    hosts = ", ".join(f"{ranks} on {host}" for host, ranks in found.hosts.items())
    threads = ", ".join(f"{library} {count}" for library, count in found.threads.items())
    extras = ", ".join(
        f"{extra} {'installed' if installed else 'absent'}"
        for extra, installed in found.extras.items()
    )
    rows = [
        ("pebblpy", f"{found.version}, on Python {found.python}"),
        ("library", found.library or "none"),
        ("launcher", found.launcher or "none"),
        *([] if found.launcher else _ways_to_launch(found)),
        ("ranks", f"{found.ranks} ({hosts})"),
        ("cores", f"{found.cores} that this process may use"),
        ("threads", threads),
        ("cache", f"{found.cache} (writable)" if found.cache else "no writable folder"),
        ("memory", f"{found.memory_limit / 1e9:.1f} GB for each process"),
        ("extras", extras),
        *(("problem", f"{problem}.") for problem in found.problems),
    ]
    return aligned(rows)


def _ways_to_launch(found: "Diagnosis") -> list[tuple[str, str]]:
    verdict = {True: " (matches the library)", False: " (of another MPI)", None: ""}
    return [
        ("mpiexec", f"{found.mpiexec or 'not on PATH'}{verdict[found.mpiexec_matches]}"),
        *([("srun", f"needs --mpi={found.srun_mpi}")] if found.srun_mpi else []),
    ]
