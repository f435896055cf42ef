# CMakePresets.json chooses among these. They need Debian's libclang-rt-19-dev.
set(WEFT_SANITIZER "" CACHE STRING "address (with undefined behaviour, and coverage for the fuzzers) or thread")
option(WEFT_COVERAGE "Count the lines of jit/ that run, for tests/differential/coverage.py")

if(WEFT_SANITIZER STREQUAL address)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr,function -fno-sanitize-recover=all)
  # The collector scans the machine stack, so locals must stay on it.
  add_compile_options(-fsanitize=fuzzer-no-link -fsanitize-address-use-after-return=never)
elseif(WEFT_SANITIZER STREQUAL thread)
  set(sanitizers -fsanitize=thread)
  # Its own record of calls would not survive fibers or a script's deep recursion. A report then has one frame a side.
  add_compile_options("SHELL:-mllvm -tsan-instrument-func-entry-exit=0")
elseif(WEFT_SANITIZER)
  message(FATAL_ERROR "WEFT_SANITIZER is '${WEFT_SANITIZER}'; choose address or thread")
endif()

if(WEFT_SANITIZER)
  add_compile_options(${sanitizers} -O1 -gline-tables-only)
  add_link_options(${sanitizers})
endif()
