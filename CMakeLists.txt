cmake_minimum_required(VERSION 3.25)
include(cmake/toolchain.cmake)
project(weft VERSION 0.1.0 LANGUAGES C CXX ASM)

include(cmake/libraries.cmake)
include(third_party/dependencies.cmake)

add_subdirectory(gc)
add_subdirectory(vm)
foreach(folder jit cli tests)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()
