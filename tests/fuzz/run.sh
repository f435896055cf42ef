#!/bin/bash
# Runs each fuzzer that is named, or else all, for some seconds. Corpora and findings stay in the build's folder, so a
# later run goes on from this one.
set -euo pipefail
if (($# < 2)); then
  echo "usage: $0 BUILD_FOLDER SECONDS [FUZZER...]" >&2
  exit 2
fi
here=$(dirname "$(readlink -f "$0")")
build=$1 seconds=$2
shift 2
names=("$@")
((${#names[@]})) || mapfile -t names < <(basename -s _fuzzer.cpp "$here"/*_fuzzer.cpp)

for name in "${names[@]}"; do
  corpus=$build/fuzz/$name longest=1024
  mkdir -p "$corpus"
  # The parsers of the languages start from the tests' scripts; the others from a line of NAME.seeds each.
  case $name in
    lua | binary_chunk) cat "$here"/../lua/*.lua | split --line-bytes=500 - "$corpus/seed-" ;;
    javascript) cat "$here"/../js/*.js | split --line-bytes=500 - "$corpus/seed-" ;;
    wasm)
      longest=8192
      "$build/weft" -p 'for (let seed = 1; seed <= 200; seed++)
        fs.writeFileSync(process.argv[2] + "/seed-" + seed, require(process.argv[1])(seed))' \
        "$here/../wasm/support/generate.js" "$corpus" >/dev/null
      ;;
    *)
      number=0
      while IFS= read -r line; do
        number=$((number + 1))
        printf %b "$line" >"$corpus/seed-$number"
      done <"$here/$name.seeds"
      ;;
  esac
  "$build/${name}_fuzzer" -max_total_time="$seconds" -max_len="$longest" -timeout=30 -verbosity=0 -print_final_stats=1 \
    -artifact_prefix="$build/fuzz/$name-" "$corpus"
done
