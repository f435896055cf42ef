#!/bin/bash
# Usage: exports.sh WEFT MODULE
# Passes if the test module uses just what weft exports of the API, but for the function that Lua's headers lack.
set -euo pipefail
api() { nm --dynamic --just-symbols "$@" | grep '^lua' | grep --invert-match '^lua_closethread$' | sort; }
used=$(api --undefined-only "$2")
api --defined-only "$1" | diff --unified - <(echo "$used")
