"""What the environment says about mpiexec or srun. Reading it does not start MPI."""

import os
from enum import StrEnum

# Slurm's come last, since an mpiexec inside a job step passes them on to its own ranks.
_RANK_VARIABLES = ("OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK")
_SIZE_VARIABLES = ("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS")


class Launcher(StrEnum):
    OPEN_MPI = "Open MPI's mpiexec"
    HYDRA = "MPICH's mpiexec"
    SRUN_PMIX = "srun --mpi=pmix"
    SRUN_PMI2 = "srun --mpi=pmi2"
    SRUN = "srun without --mpi"
    PMIX = "a PMIx launcher"
    PMI = "a PMI launcher"


_SIGNS = {
    Launcher.OPEN_MPI: {"OMPI_COMM_WORLD_SIZE"},
    Launcher.HYDRA: {"MPI_LOCALNRANKS"},
    Launcher.SRUN_PMI2: {"SLURM_STEP_NUM_TASKS", "PMI_RANK"},
    Launcher.SRUN_PMIX: {"SLURM_STEP_NUM_TASKS", "PMIX_RANK"},
    Launcher.SRUN: {"SLURM_STEP_NUM_TASKS"},  # SLURM_NTASKS is set in a batch script too
    Launcher.PMI: {"PMI_SIZE"},
    Launcher.PMIX: {"PMIX_RANK"},
}


def launcher() -> Launcher | None:
    """What started this process: the first launcher whose variables are all set."""
    found = next((kind for kind, signs in _SIGNS.items() if signs <= os.environ.keys()), None)
    return None if found is not Launcher.OPEN_MPI and _typed_at_a_prompt() else found


def launcher_size() -> int:
    """How many processes the launcher says that it started; 1 if it does not say."""
    return _first_number(_SIZE_VARIABLES, 1) if launcher() else 1


def launcher_rank() -> int:
    """This process's rank according to the launcher; 0 without one."""
    return _first_number((*_RANK_VARIABLES, "SLURM_PROCID"), 0) if launcher() else 0


def under_launcher() -> bool:
    """Whether there are other processes to join, or a launcher that expects MPI to start."""
    return launcher() is not None and not (launcher() is Launcher.SRUN and launched_alone())


def launched_alone() -> bool:
    """Whether the launcher says that this is its only process."""
    return _first_number(_SIZE_VARIABLES, 0) == 1


def _typed_at_a_prompt() -> bool:
    """The shell of `srun --pty bash` is a task of a step, but the commands that it runs are not."""
    is_the_task = os.environ.get("SLURM_TASK_PID") == str(os.getpid())
    return "SLURM_PTY_PORT" in os.environ and not is_the_task and any(map(os.isatty, (0, 1, 2)))


def _first_number(names: tuple[str, ...], default: int) -> int:
    return next((int(os.environ[name]) for name in names if name in os.environ), default)
