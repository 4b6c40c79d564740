#!/usr/bin/env bash
# One worker for each task of a Slurm array. What follows the join file goes to `sumito worker`:
#   sbatch --array=1-50 --cpus-per-task=8 docker/workers.sbatch worker.join --allow-external
# $SUMITO names the program, if it is not on the PATH. A task that reaches its time limit goes back
# into the queue if it has been restarted fewer than $SUMITO_RESTARTS times (default 0).
#
#SBATCH --job-name=sumito
#SBATCH --array=1-4
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=1
#SBATCH --time=04:00:00
#SBATCH --output=sumito-%A_%a.log
# A task that is preempted goes back into the queue, and keeps its log.
#SBATCH --requeue
#SBATCH --open-mode=append
# Drains the worker before its time is up.
#SBATCH --signal=B:USR1@120
set -euo pipefail

join=${1:?usage: sbatch workers.sbatch JOIN_FILE [OPTION...]}
shift
# Not every cluster confines a job to its cores, so the count is given. Nodes often share a home
# directory, so each has a cache of its own.
"${SUMITO:-sumito}" worker --join "$join" \
  --threads "$SLURM_CPUS_PER_TASK" \
  --name "$SLURMD_NODENAME-$SLURM_JOB_ID" \
  --cache "${XDG_CACHE_HOME:-$HOME/.cache}/sumito/$SLURMD_NODENAME" "$@" &
worker=$!

out_of_time=false
trap 'out_of_time=true; kill -TERM "$worker" 2>/dev/null || true' USR1
# Preemption and scancel send this.
trap 'kill -TERM "$worker" 2>/dev/null || true' TERM
# A signal ends a wait, while the worker is still delivering its games.
while kill -0 "$worker" 2>/dev/null; do wait "$worker" || true; done
wait "$worker"

if $out_of_time && ((${SLURM_RESTART_COUNT:-0} < ${SUMITO_RESTARTS:-0})); then
  scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
fi
