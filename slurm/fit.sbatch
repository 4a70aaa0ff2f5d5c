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
# End the job if a rank dies, but not so fast that a clean stop loses its exit status.
srun --mpi="$mpi" --kill-on-bad-exit=0 --wait=5 pebblpy fit "$@"
