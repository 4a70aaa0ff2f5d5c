"""What the environment says about mpiexec or srun. Reading it does not start MPI."""

import os

_RANK_VARIABLES = ("OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK")
_SIZE_VARIABLES = ("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS")


def launcher_size() -> int:
    """How many processes the launcher says that it started; 1 if it does not say."""
    return next((int(os.environ[name]) for name in _SIZE_VARIABLES if name in os.environ), 1)


def launcher_rank() -> int:
    """This process's rank according to the launcher; 0 without one."""
    in_step = ("SLURM_PROCID",) if "SLURM_STEP_NUM_TASKS" in os.environ else ()
    names = (*_RANK_VARIABLES, *in_step)
    return next((int(os.environ[name]) for name in names if name in os.environ), 0)


def under_launcher() -> bool:
    # SLURM_NTASKS is no sign: it is also set for a plain command in a batch script.
    return launcher_size() > 1 or any(name in os.environ for name in _RANK_VARIABLES)
