#!/bin/sh
# Usage: slurm.sh NODES [SRUN OPTIONS...], in a folder that the nodes share. Add --gres=gpu:N to get their GPUs.
nodes=$1
shift
snapshots=$(mktemp -d snapshots.XXXXXX)
srun --nodes="$nodes" --ntasks-per-node=1 --output="$snapshots/%N.json" --error="$snapshots/%N.log" "$@" \
  gpu-doctor snapshot --for "${FOR:-run}"
gpu-doctor check --from "$snapshots" --expect-machines "$nodes"
