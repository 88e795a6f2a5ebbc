name: gpu-doctor
description: Checks that the runner can build and run GPU code, and annotates the job with the cause if it cannot
inputs:
  for:
    description: What must work, such as build, run or torch
    default: ""
  require:
    description: Bounds such as cc>=8.0, one a line
    default: ""
  config:
    description: A JSON file with any other options
    default: ""
  fail-on:
    description: The mildest verdict that fails the step (warn, unknown or fail)
    default: ""
outputs:
  report:
    description: The path of the JSON report
    value: ${{ steps.check.outputs.report }}
runs:
  using: composite
  steps:
    - id: check
      shell: bash
      env:
        FOR: ${{ inputs.for }}
        REQUIRE: ${{ inputs.require }}
        CONFIG: ${{ inputs.config }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh"'
