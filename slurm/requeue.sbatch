#!/bin/bash
# A run of any length: it saves its work before each time limit, and queues itself again until it
# is done. The arguments are those of `pebblpy`, starting with solve or fit:
#
#   sbatch --ntasks=64 --time=4:00:00 slurm/requeue.sbatch solve mma instance.txt -o best.json
#
# The work is kept in checkpoint-JOB, unless you pass a --checkpoint of your own.
# Submit it from a shell where your MPI module is loaded and pebblpy's environment is active.
#SBATCH --job-name=pebblpy
#SBATCH --ntasks=4
#SBATCH --time=1:00:00
#SBATCH --signal=USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

readonly STOPPED_BY_SIGNAL=75
readonly MOST_RESTARTS=100 # so that a job which makes no progress does not run for ever

subcommand=${1:?the first argument must be solve or fit}
shift
mpi=${SLURM_MPI_TYPE:-$(pebblpy doctor --srun-mpi)}
status=0
srun --mpi="$mpi" --kill-on-bad-exit \
    pebblpy "$subcommand" --checkpoint "checkpoint-$SLURM_JOB_ID" "$@" || status=$?

# The warning goes to the ranks alone. scancel ends this shell too, so it never gets here.
if ((status == STOPPED_BY_SIGNAL && ${SLURM_RESTART_COUNT:-0} < MOST_RESTARTS)); then
    scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
