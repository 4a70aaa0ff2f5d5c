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
restarts=${SLURM_RESTART_COUNT:-0}

# Take a new step number on each restart. MPICH names its shared memory after that number, and
# fails on what a killed run has left there.
for ((step = 0; step < restarts; step++)); do
    srun --mpi=none --nodes=1 --ntasks=1 true
done

subcommand=${1:?the first argument must be solve or fit}
shift
mpi=${SLURM_MPI_TYPE:-$(pebblpy doctor --srun-mpi)}
status=0
# End the job if a rank dies, but not so fast that a clean stop loses its exit status.
srun --mpi="$mpi" --kill-on-bad-exit=0 --wait=5 \
    pebblpy "$subcommand" --checkpoint "checkpoint-$SLURM_JOB_ID" "$@" || status=$?

# The warning goes to the ranks alone. scancel ends this shell too, so it never gets here.
if ((status == STOPPED_BY_SIGNAL && restarts < MOST_RESTARTS)); then
    scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
