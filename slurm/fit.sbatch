#!/bin/bash
# Train a classifier on many ranks. The arguments are those of `pebblpy fit`:
#
#   sbatch --ntasks=16 slurm/fit.sbatch table.csv --target outcome -o model.json
#
# Submit it from a shell where your MPI module is loaded and pebblpy's environment is active.
#SBATCH --job-name=pebblpy-fit
#SBATCH --ntasks=4
#SBATCH --time=1:00:00
# Two minutes before the limit, stop and save the model so far.
#SBATCH --signal=USR1@120
set -euo pipefail

mpi=${SLURM_MPI_TYPE:-$(pebblpy doctor --srun-mpi)}
# Without --kill-on-bad-exit the other ranks would wait for one that has died.
srun --mpi="$mpi" --kill-on-bad-exit pebblpy fit "$@"
