#!/bin/bash
# Usage: expect_output.sh FILE COMMAND...
# Passes if the command succeeds and prints exactly what the file holds.
set -euo pipefail
expected=$1
shift
"$@" | diff --unified "$expected" -
