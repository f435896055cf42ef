# shellcheck shell=bash
# Completion of weft's options, for bash. Where it offers nothing, bash completes a file's name.
_weft() {
  local line=${COMP_LINE:0:COMP_POINT} choices
  local word=${line##* }
  case $word in
    --lang=*) choices='lua js' ;;
    --input-type=*) choices='commonjs module script commonjs-typescript module-typescript' ;;
    --jit=*) choices='on baseline off' ;;
    --log=*) choices='trace debug info warn error critical off' ;;
    --unhandled-rejections=*) choices='throw strict warn warn-with-error-code none' ;;
    --attach=*) choices=$(pgrep --exact --uid "$UID" weft) ;;
    --*=*) return ;;
    -*)
      choices='-e -p -l -i -v -E -W --lang= --input-type= --preload= --max-heap= --max-time= --seed= --log=
        --version --help --help-dev --compare --jit= --explain --stats --sample --sample-allocations --profile
        --heap-snapshot= --coverage --perf --debug --attach= --dap --debug-listen= --debug-wait --inspect
        --inspect-brk --no-attach --bundle= --bundle-include= --bundle-exclude= --wasi-dir= --wasi-env=
        --help-node -c -r -C --eval= --print= --check --env-file= --require= --import= --conditions=
        --preserve-symlinks --preserve-symlinks-main --no-global-search-paths --max-old-space-size= --expose-gc
        --stack-trace-limit= --title= --unhandled-rejections= --no-warnings --disable-warning= --trace-warnings
        --test --test-concurrency= --test-force-exit --test-name-pattern= --test-only --test-reporter=
        --test-reporter-destination= --test-shard= --test-timeout= --no-experimental-fetch --v8-options
        --max-http-header-size= --dns-result-order=
        --redirect-warnings= --no-deprecation --throw-deprecation --trace-deprecation'
      ;;
    *) return ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "${word#*=}")
  [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
}
complete -o default -F _weft weft
