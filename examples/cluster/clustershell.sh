#!/bin/sh
# Usage: clustershell.sh 'gpu[01-64]' [CLUSH OPTIONS...]
nodes=$1
shift
snapshots=$(mktemp -d snapshots.XXXXXX)
clush -w "$nodes" -N --nostdin --outdir "$snapshots" "$@" gpu-doctor snapshot --for "${FOR:-run}" >/dev/null
for file in "$snapshots"/*; do
  mv "$file" "$file.json"
done
gpu-doctor check --from "$snapshots" --expect-machines "$(nodeset --count "$nodes")"
