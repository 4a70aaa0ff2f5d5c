"""The MPI library behind mpi4py, and which launchers can start it.

A library aborts if the wrong launcher starts it, so it is loaded and examined first.
"""

import ctypes
import os
import re
import subprocess
import warnings
from dataclasses import dataclass
from importlib.metadata import distributions

from ..errors import InputError
from .launcher import Launcher, launcher

_PMIX_LAUNCHERS = (Launcher.OPEN_MPI, Launcher.SRUN_PMIX, Launcher.PMIX)


@dataclass(frozen=True)
class Library:
    vendor: str
    version: str
    is_wheel: bool
    links_pmix: bool

    def __str__(self) -> str:
        return f"{self.vendor} {self.version}{' from the mpich wheel' * self.is_wheel}"

    @property
    def is_open_mpi(self) -> bool:
        return self.vendor == "Open MPI"

    @property
    def mpiexec(self) -> Launcher:
        return Launcher.OPEN_MPI if self.is_open_mpi else Launcher.HYDRA

    @property
    def srun_plugin(self) -> str:
        return "pmix" if self.is_open_mpi or self.links_pmix else "pmi2"

    def cannot_start_under(self, kind: Launcher | None) -> bool:
        """Whether it is sure to fail. Other mismatches show as a world of one rank."""
        if not self.is_open_mpi:
            return self.vendor == "MPICH" and kind in _PMIX_LAUNCHERS and not self.links_pmix
        if kind in (Launcher.SRUN, Launcher.SRUN_PMI2):
            return _open_mpi_lacks_slurm_pmi()
        return kind is Launcher.HYDRA

    def mismatch(self, kind: Launcher | None) -> str:
        return (
            f"mpi4py uses {self}, whose ranks cannot find each other under {kind}. "
            f"Start them with {self.mpiexec} or with `srun --mpi={self.srun_plugin}`"
        )


def load_library() -> Library:
    """Import mpi4py's MPI without starting it."""
    import mpi4py

    chosen = "MPI4PY_MPIABI" in os.environ or "MPI4PY_LIBMPI" in os.environ
    # The wheel shadows the system's MPI, but only that one can be meant under PMIx.
    passes_over_wheel = launcher() in _PMIX_LAUNCHERS and not chosen and wheel_is_installed()
    if passes_over_wheel:
        os.environ["MPI4PY_MPIABI"] = "openmpi"
    mpi4py.rc(initialize=False, finalize=True)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "suspicious MPI execution environment")
            from mpi4py import MPI
    except (ImportError, RuntimeError) as error:
        if passes_over_wheel:
            raise InputError(
                f"the mpich wheel cannot run under {launcher()}, and no Open MPI was found. Start "
                "the ranks with the wheel's mpiexec or with `srun --mpi=pmi2`, or load your "
                "site's MPI module and run `pip uninstall mpich`"
            ) from None
        raise InputError(
            f"no MPI library could be loaded ({str(error).splitlines()[-1]}). Load your site's "
            "MPI module, or install the extra in your clone: pip install '.[mpich]'"
        ) from None
    vendor, version = MPI.get_vendor()
    return Library(
        vendor,
        ".".join(map(str, version)),
        is_wheel="pypi.org/p/mpich" in MPI.Get_library_version(),
        links_pmix=hasattr(ctypes.CDLL(MPI.__file__), "PMIx_Init"),
    )


def wheel_is_installed() -> bool:
    return any(distributions(name="mpich"))


def kind_of_mpiexec(path: str) -> Launcher | None:
    """Which MPI an mpiexec belongs to, if it says."""
    banner = _output_of(path, "--version")
    if re.search(r"Open MPI|OpenRTE", banner):
        return Launcher.OPEN_MPI
    return Launcher.HYDRA if re.search(r"HYDRA|Intel\(R\) MPI", banner) else None


def _open_mpi_lacks_slurm_pmi() -> bool:
    """Up to version 4, a site may have built it for Slurm's or Cray's own PMI."""
    components = _output_of("ompi_info", "--parsable")
    return not re.search(r"^mca:pmix:(s1|s2|cray):", components, re.MULTILINE)


def _output_of(*command: str) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, timeout=30, input="").stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
