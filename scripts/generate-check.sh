#!/usr/bin/env bash
# Fails if generating changes the checkout, whose own edits need not be committed.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
snapshot() { GIT_INDEX_FILE=$scratch/index git add --all && GIT_INDEX_FILE=$scratch/index git write-tree; }

before=$(snapshot)
make generate-go
if ! git diff --stat --exit-code "$before" "$(snapshot)"; then
  echo "These generated files were stale. They are current now: commit them." >&2
  exit 1
fi
