#!/bin/sh
# Usage: slurm.sh NODES [SRUN OPTIONS...], in a folder that the nodes share. Add --gres=gpu:N to get their GPUs.
nodes=$1
shift
snapshots=$(mktemp -d snapshots.XXXXXX)
# shellcheck disable=SC2016 # each node's own shell expands these
srun --nodes="$nodes" --ntasks-per-node=1 "$@" \
  sh -c 'gpu-doctor snapshot --for "${FOR:-run}" --output "$0/$SLURMD_NODENAME.json"' "$snapshots"
gpu-doctor check --from "$snapshots" --expect-machines "$nodes"
