"""What `pebblpy doctor` finds out about an installation and its launch."""

import os
import platform
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import numba
from threadpoolctl import threadpool_info

from .compiled.cache import cache_folder
from .errors import InputError
from .memory import MemoryGauge
from .transport.launcher import launcher, launcher_size
from .transport.library import Library, kind_of_mpiexec, load_library
from .world import world


@dataclass(frozen=True)
class Diagnosis:
    version: str
    python: str
    library: str | None
    launcher: str | None
    mpiexec: str | None
    mpiexec_matches: bool | None
    srun_mpi: str | None
    ranks: int
    hosts: dict[str, int]
    cores: int
    threads: dict[str, int]
    cache: Path | None
    cache_writable: bool
    memory_limit: float
    extras: dict[str, bool]
    problems: list[str]


class Seat(NamedTuple):
    """Where one rank runs."""

    host: str
    cores: set[int]
    cache: Path | None


def diagnose() -> Diagnosis:
    """Collective under a launcher, if the launch works."""
    library = comm = None
    problems = []
    try:
        library = load_library()
        comm = world()
    except InputError as error:
        problems.append(str(error))

    mpiexec = None if launcher() else shutil.which("mpiexec")
    mpiexec_kind = kind_of_mpiexec(mpiexec) if mpiexec else None
    matches = mpiexec_kind is library.mpiexec if library and mpiexec_kind else None
    if library and matches is False:
        problems.append(_wrong_mpiexec(library))

    seat = Seat(platform.node(), _usable_cores(), cache_folder())
    seats = comm.allgather(seat) if comm else [seat]
    hosts = Counter(other.host for other in seats)
    return Diagnosis(
        version=metadata.version("pebblpy"),
        python=platform.python_version(),
        library=str(library) if library else None,
        launcher=launcher(),
        mpiexec=mpiexec,
        mpiexec_matches=matches,
        srun_mpi=library.srun_plugin if library else None,
        ranks=len(seats),
        hosts=hosts,
        cores=len(seat.cores),
        threads=_library_threads(),
        cache=seat.cache,
        cache_writable=all(other.cache for other in seats),
        memory_limit=MemoryGauge(None, hosts[seat.host] if comm else launcher_size()).limit,
        extras=_extras(),
        problems=[*problems, *_crowded_hosts(seats), *_cache_problems(seats)],
    )


def _wrong_mpiexec(library: Library) -> str:
    if library.is_wheel:
        return (
            "the mpich wheel hides the MPI of the mpiexec on PATH. To use that MPI, run "
            "`pip uninstall mpich`. To use the wheel, activate its virtual environment"
        )
    return f"the mpiexec on PATH does not belong to {library}. Put {library.mpiexec} first on PATH"


def _crowded_hosts(seats: list[Seat]) -> Iterator[str]:
    for host, ranks in Counter(seat.host for seat in seats).items():
        cores = {core for seat in seats if seat.host == host for core in seat.cores}
        if ranks > len(cores):
            yield f"{host} has more ranks ({ranks}) than cores for them ({len(cores)})"


def _cache_problems(seats: list[Seat]) -> Iterator[str]:
    folders = [seat.cache for seat in seats]
    wanted = numba.config.CACHE_DIR
    if None in folders:
        yield "every run has to compile. Set NUMBA_CACHE_DIR to a folder that you can write"
    elif wanted and not all(folder and folder.is_relative_to(wanted) for folder in folders):
        yield f"NUMBA_CACHE_DIR is ignored, since {wanted} cannot be written"


def _usable_cores() -> set[int]:
    with suppress(AttributeError):  # only Linux has this
        return os.sched_getaffinity(0)
    return set(range(os.cpu_count() or 1))


def _library_threads() -> dict[str, int]:
    pools = {pool["internal_api"]: pool["num_threads"] for pool in threadpool_info()}
    return pools | {"numba": numba.config.NUMBA_NUM_THREADS}


def _extras() -> dict[str, bool]:
    """Whether all the packages of each extra are installed."""
    extras: dict[str, bool] = {}
    for requirement in metadata.requires("pebblpy") or []:
        if match := re.match(r"([\w.-]+).*extra == .([\w-]+)", requirement):
            package, extra = match.groups()
            extras[extra] = extras.get(extra, True) and any(metadata.distributions(name=package))
    return extras
