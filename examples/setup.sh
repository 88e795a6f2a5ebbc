#!/bin/sh
# A project's setup script: it stops early, with the cause, on a machine that cannot build the project.
status=0
gpu-doctor check --for build --std 17 --require 'toolkit>=12' || status=$?
case $status in
  0) echo "The toolchain works." ;;
  3) echo "gpu-doctor could not tell, so the build is tried anyway." >&2 ;;
  *) exit "$status" ;;
esac
