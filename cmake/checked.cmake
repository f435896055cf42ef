# The checked build is the one to work on and the one that the tests run: it has assertions, and it compiles in less
# than half the time, because each library starts from the headers that most of its files include. The release build
# has no such help, and so shows an include that is missing.
option(WEFT_PRECOMPILED_HEADERS "Compile sooner, at the risk of missing an include" ${WEFT_ASSERTIONS})
if(NOT WEFT_PRECOMPILED_HEADERS)
  return()
endif()

set(standard <algorithm> <array> <cmath> <cstdio> <cstring> <functional> <map> <memory> <optional> <span> <string>
             <unordered_map> <vector> <fmt/core.h>)
set(core vm/bytecode/code.h vm/stack/builtin.h vm/stack/call.h vm/stack/runtime.h vm/stack/walker.h)

function(precompile target)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  list(TRANSFORM standard REPLACE > $<ANGLE-R>)
  foreach(header ${standard} ${ARGN})
    target_precompile_headers(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${header}>)
  endforeach()
  # Without this, a header that was only touched would make ccache's copy unusable.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-Xclang -fno-pch-timestamp>")
endfunction()

precompile(weft_gc)
precompile(weft_object vm/object/space.h)
foreach(target weft_stack weft_ops weft_lua weft_wasm weft_jit weft_profiler weft_debugger weft_embed weft)
  precompile(${target} ${core})
endforeach()
foreach(target weft_js weft_node weft_polyglot)
  precompile(${target} ${core} vm/js/builtins/builtins.h)
endforeach()
