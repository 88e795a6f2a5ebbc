#!/usr/bin/env bash
# The GitHub Action's one step. It uses a gpu-doctor on PATH, or else builds the Action's own.
set -euo pipefail
program=$(command -v gpu-doctor || echo "$GITHUB_ACTION_PATH/scripts/run")
report=$RUNNER_TEMP/gpu-doctor.json
options=("--for=$FOR" "--config=$CONFIG" "--fail-on=$FAIL_ON")
while read -r bound; do
  options+=("--require=$bound")
done <<<"$REQUIRE"
echo "report=$report" >>"$GITHUB_OUTPUT"
exec "$program" check "${options[@]}" --format=github --output "json=$report"
