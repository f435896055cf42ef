add_library(weft_fuzzing STATIC support.cpp)
target_link_libraries(weft_fuzzing PUBLIC weft_profiler)
file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cpp)

# Any other build only compiles them, so that they keep up with the code.
if(NOT WEFT_SANITIZER STREQUAL address)
  add_library(fuzzer_objects OBJECT ${sources})
  target_link_libraries(fuzzer_objects PRIVATE weft_fuzzing weft_debugger)
  return()
endif()

add_custom_target(fuzzers)
foreach(source ${sources})
  get_filename_component(target ${source} NAME_WE)
  string(REPLACE _fuzzer "" name ${target})
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE weft_fuzzing)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${target})
  add_test(NAME fuzz/${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run.sh ${PROJECT_BINARY_DIR} 5 ${name})
endforeach()

target_link_libraries(framing_fuzzer PRIVATE weft_debugger)
