cmake_minimum_required(VERSION 3.25)
include(cmake/toolchain.cmake)
project(weft VERSION 0.1.0 LANGUAGES C CXX ASM)

include(cmake/libraries.cmake)
include(third_party/dependencies.cmake)

enable_testing()
add_subdirectory(gc)
add_subdirectory(vm)
add_subdirectory(jit)
add_subdirectory(profiler)
add_subdirectory(cli)
add_subdirectory(tests)
