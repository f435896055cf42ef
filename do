#!/bin/bash
# Installs the Debian 12 packages that are missing, builds weft, and then does what the first argument says.
set -euo pipefail

root=$(dirname "$(readlink -f "$0")")
build=$root/build
checked=$build/checked
products=(weft libweft lua_stand_in)

build_packages=(clang-19 llvm-19-dev lld-19 libpolly-19-dev cmake ninja-build ccache libfmt-dev libspdlog-dev
  libgtest-dev libboost-context-dev zlib1g-dev libzstd-dev libicu-dev libtommath-dev libuv1-dev libssl-dev
  libbrotli-dev libc-ares-dev libhttp-parser-dev
  tzdata libedit-dev libmd-dev nlohmann-json3-dev liblua5.4-dev python3)
packing_packages=(dpkg-dev file)
test_packages=("${packing_packages[@]}" lua-argparse lua-dkjson chromium dmtracedump libdevel-nytprof-perl valgrind
  lcov pkgconf wabt wasi-libc libclang-rt-19-dev-wasm32)
lint_packages=(clang-format-19 clang-tidy-19 shellcheck flake8 mypy)
# A Node.js from elsewhere brings its own npm, and conflicts with Debian's.
node_packages=()
command -v node >/dev/null || node_packages+=(nodejs)
command -v npm >/dev/null || node_packages+=(npm)

usage() {
  cat <<END
usage: $0 COMMAND
  run [ARGUMENT...]    build, then run weft with the arguments
  build                build build/weft, and the libraries in build/lib
  package              build, then make build/weft_VERSION_amd64.deb
  check-package        build a clone of HEAD, install it both ways, delete its build, and try each
  test [ARGUMENT...]   build build/checked/weft, which has assertions, and run the tests; the arguments go to ctest
  test-release         do as build does, and run the script tests once on that
  lint                 check the formatting and run the linters
  lint-scripts         run only ESLint and luacheck, which need no build
END
}

install() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "$0: this is not Debian, so nothing is installed; weft needs the likes of: ${missing[*]}"
    return 0
  fi
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

configure() {
  install "${build_packages[@]}" "$@"
  [[ -f $build/build.ninja ]] || cmake -S "$root" -B "$build" -G Ninja -DCMAKE_BUILD_TYPE=Release
}

configure_checked() {
  install "${build_packages[@]}" "$@"
  [[ -f $checked/build.ninja ]] || cmake -S "$root" --preset checked
}

# Installs what the lock file in the first folder pins, into the second.
install_from_npm() {
  local source=$root/$1 target=$2
  cmp --silent "$source/package-lock.json" "$target/installed.json" && return
  mkdir -p "$target"
  cp "$source"/package{,-lock}.json "$target"
  (cd "$target" && npm ci --ignore-scripts --no-audit --no-fund && cp package-lock.json installed.json)
}

install_script_linters() {
  install lua-check "${node_packages[@]}"
  install_from_npm .ci/eslint "$build/eslint"
  cp "$root/.ci/eslint/eslint.config.js" "$build/eslint"
}

compile_in() {
  cmake --build "$1" --parallel "$(nproc)" --target "${@:2}"
}

compile() {
  compile_in "$build" "$@"
}

run_tests_in() {
  ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}"
}

command=${1:-}
shift || true
case $command in
  run)
    # Standard input and output are the script's alone.
    { configure && compile weft; } </dev/null >&2 || exit
    exec "$build/weft" "$@"
    ;;
  build)
    configure
    compile "${products[@]}"
    ;;
  package)
    configure "${packing_packages[@]}"
    compile "${products[@]}"
    cd "$build" && exec cpack -G DEB
    ;;
  check-package)
    install "${build_packages[@]}" "${packing_packages[@]}" git pkgconf
    CLONE=file://$root exec python3 -B "$root/tests/package_test.py"
    ;;
  test)
    configure_checked "${test_packages[@]}" "${node_packages[@]}"
    install_from_npm tests/readers "$checked/readers"
    compile_in "$checked" all
    run_tests_in "$checked" "$@"
    ;;
  test-release)
    configure "${test_packages[@]}"
    compile "${products[@]}" c_modules embed_api_tests lua_hosts
    run_tests_in "$build" -R '\.(lua|js|mjs):on$|^(embed_api|stand_in)/.*:on$|^command_line$'
    ;;
  lint)
    configure "${lint_packages[@]}"
    install_script_linters
    compile weft # Some headers are generated.
    exec "$root/.ci/lint"
    ;;
  lint-scripts)
    install_script_linters
    exec "$root/.ci/lint-scripts"
    ;;
  help | -h | --help)
    usage
    ;;
  *)
    usage >&2
    exit 2
    ;;
esac
