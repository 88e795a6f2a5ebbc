#!/bin/sh
# For Prolog= in slurm.conf. A prolog that fails drains the node, so only a definite failure counts, and only for a job
# that was given GPUs. Slurm gives a prolog no PATH.
[ -n "$SLURM_JOB_GPUS" ] || exit 0
PATH=${PATH:-/usr/local/bin:/usr/bin:/bin}
unset CUDA_VISIBLE_DEVICES
exec gpu-doctor check --for run --quick --fail-on fail
