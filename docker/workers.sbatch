#!/usr/bin/env bash
# One worker for each task of a Slurm array. What follows the join file goes to `sumito worker`:
#   sbatch --array=1-50 --cpus-per-task=8 docker/workers.sbatch worker.join --allow-external
# $SUMITO names the program, if it is not on the PATH.
#
#SBATCH --job-name=sumito
#SBATCH --array=1-4
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=1
#SBATCH --time=04:00:00
#SBATCH --output=sumito-%A_%a.log
#SBATCH --requeue
# Drains the worker before its time is up.
#SBATCH --signal=B:TERM@120
set -euo pipefail

join=${1:?usage: sbatch workers.sbatch JOIN_FILE [OPTION...]}
shift
# Not every cluster confines a job to its cores, so the count is given. Nodes often share a home
# directory, so each has a cache of its own.
exec "${SUMITO:-sumito}" worker --join "$join" \
  --threads "$SLURM_CPUS_PER_TASK" \
  --name "$SLURMD_NODENAME-$SLURM_JOB_ID" \
  --cache "${XDG_CACHE_HOME:-$HOME/.cache}/sumito/$SLURMD_NODENAME" "$@"
