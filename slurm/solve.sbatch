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
# Without --kill-on-bad-exit the other ranks would wait for one that has died.
srun --mpi="$mpi" --kill-on-bad-exit pebblpy solve "$@"
