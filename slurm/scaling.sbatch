#!/bin/bash
# A scaling study. Each index of the array is a number of ranks, and the arguments are those of
# `pebblpy solve`. Each result goes to scaling-JOB/RANKS.json.
#
#   sbatch --array=1,4,16,64 --ntasks=64 slurm/scaling.sbatch mma instance.txt
#
# Slurm gives all the jobs of an array the same size, so --ntasks must be the largest index.
# Submit it from a shell where your MPI module is loaded and pebblpy's environment is active.
#SBATCH --job-name=pebblpy-scaling
#SBATCH --array=1,2,4
#SBATCH --ntasks=4
#SBATCH --time=1:00:00
#SBATCH --signal=USR1@120
set -euo pipefail

ranks=$SLURM_ARRAY_TASK_ID
results=scaling-$SLURM_ARRAY_JOB_ID
mkdir -p "$results"

mpi=${SLURM_MPI_TYPE:-$(pebblpy doctor --srun-mpi)}
# End the job if a rank dies, but not so fast that a clean stop loses its exit status.
srun --mpi="$mpi" --kill-on-bad-exit=0 --wait=5 --ntasks="$ranks" \
    pebblpy solve --json "$@" >"$results/$ranks.json"
