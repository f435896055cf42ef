# The stencils' object file is read by a tool, not linked, so its flags are the same in every kind of build.
add_library(weft_stencils OBJECT x86_64/stencils.cpp)
target_compile_options(weft_stencils PRIVATE
  -O2 -g0 -UWEFT_ASSERTIONS -fno-pic -fvisibility=default -fno-direct-access-external-data -mcmodel=small
  -fbasic-block-sections=all -fno-jump-tables -fno-exceptions -fno-stack-protector
  -fno-asynchronous-unwind-tables -fno-sanitize=all -fno-vectorize -fno-slp-vectorize -fno-builtin -fcf-protection=none)

add_executable(extract_stencils x86_64/extract_stencils.cpp)
target_link_libraries(extract_stencils PRIVATE fmt::fmt)
set_target_properties(extract_stencils PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT stencil_table.cpp
  COMMAND extract_stencils $<TARGET_OBJECTS:weft_stencils> stencil_table.cpp
  DEPENDS extract_stencils weft_stencils $<TARGET_OBJECTS:weft_stencils>)

file(GLOB sources CONFIGURE_DEPENDS *.cpp explain/*.cpp graph/*.cpp passes/*.cpp lower/*.cpp orc/*.cpp x86_64/*.cpp
     quick/*.cpp quick/x86_64/*.cpp lua/*.cpp js/*.cpp wasm/*.cpp polyglot/*.cpp)
list(FILTER sources EXCLUDE REGEX "stencils\\.cpp$")
add_library(weft_jit STATIC ${sources} baseline/compiler.cpp stencil_table.cpp)
target_compile_options(weft_jit PRIVATE -fno-exceptions)
target_link_libraries(weft_jit PUBLIC weft_polyglot PRIVATE weft_llvm Threads::Threads)
target_link_options(weft_jit INTERFACE LINKER:-T,${CMAKE_CURRENT_SOURCE_DIR}/orc/deferred_constructors.ld)

# With the address sanitizer LLVM's inline allocators poison memory that its libraries, built without, then hand out.
if(WEFT_SANITIZER STREQUAL address)
  list(FILTER sources INCLUDE REGEX "/jit/(lower/|orc/|quick/select|x86_64/|(js|wasm)/lower_|wasm/dwarf)")
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -fno-sanitize=address,fuzzer-no-link
                                                     SKIP_PRECOMPILE_HEADERS ON)
endif()

# weft ends without running exit handlers, so the counters must be in their file all along.
if(WEFT_COVERAGE)
  target_compile_options(weft_jit PRIVATE -O0 -fprofile-instr-generate -fcoverage-mapping
                         "SHELL:-mllvm -runtime-counter-relocation")
  target_link_options(weft_jit INTERFACE -fprofile-instr-generate)
endif()
