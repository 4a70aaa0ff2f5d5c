#!/bin/bash
# One search on many ranks. The arguments are those of `pebblpy solve`:
#
#   sbatch --ntasks=64 --time=2:00:00 slurm/solve.sbatch mma instance.txt -o best.json
#
# Submit it from a shell where your MPI module is loaded and pebblpy's environment is active.
#SBATCH --job-name=pebblpy-solve
#SBATCH --ntasks=4
#SBATCH --time=1:00:00
# Two minutes before the limit, stop with the best solution so far and a valid bound.
#SBATCH --signal=USR1@120
set -euo pipefail

mpi=${SLURM_MPI_TYPE:-$(pebblpy doctor --srun-mpi)}
# End the job if a rank dies, but not so fast that a clean stop loses its exit status.
srun --mpi="$mpi" --kill-on-bad-exit=0 --wait=5 pebblpy solve "$@"
