# A new test is one file: README.md here says where it goes.
find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(TIME_LIMIT 300)

# One executable for each folder of unit/. The lowest layers link nothing above them.
file(GLOB unit_folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*)
foreach(folder ${unit_folders})
  file(GLOB sources CONFIGURE_DEPENDS unit/${folder}/*.cpp)
  add_executable(${folder}_test ${sources})
  set_target_properties(${folder}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  if(folder MATCHES "^(gc|object)$")
    set(layer weft_${folder})
  elseif(folder STREQUAL jit)
    set(layer weft_jit)
  else()
    set(layer weft_polyglot)
  endif()
  target_link_libraries(${folder}_test PRIVATE ${layer} GTest::gtest_main)
  add_test(NAME unit/${folder} COMMAND ${folder}_test --gtest_brief=1
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/unit/${folder})
  set_tests_properties(unit/${folder} PROPERTIES TIMEOUT ${TIME_LIMIT})
endforeach()

set(ALL_MODES off baseline on stress quick gc all)
set(FLAGS_off --jit=off)
set(FLAGS_baseline --jit=baseline)
set(FLAGS_on --jit=on)
set(FLAGS_stress --stress=jit,deopt --verify --back-end=llvm)
set(FLAGS_quick --stress=jit,deopt --verify --back-end=quick)
set(FLAGS_gc --stress=gc --verify)
set(FLAGS_all --stress=jit,deopt,gc --verify)

# Runs each script of a folder in each of the modes that follow, unless its first line names its own: "-- modes: on".
# A script with a .out file beside it must print that; any other checks itself.
function(add_script_tests folder)
  file(GLOB scripts CONFIGURE_DEPENDS ${folder}/*.lua ${folder}/*.js ${folder}/*.mjs ${folder}/*.[cm]ts)
  foreach(script ${scripts})
    get_filename_component(name ${script} NAME_WLE)
    get_filename_component(file ${script} NAME)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script})
    file(STRINGS ${script} first_line LIMIT_COUNT 1)
    set(modes ${ARGN})
    if(first_line MATCHES "^[-/][-/] modes: (.*)")
      string(REGEX MATCHALL "[a-z]+" modes "${CMAKE_MATCH_1}")
    endif()
    set(command $<TARGET_FILE:weft> -E --test-hooks)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/${name}.out)
      set(command ${CMAKE_CURRENT_SOURCE_DIR}/expect_output.sh ${name}.out $<TARGET_FILE:weft> -E)
    endif()
    foreach(mode ${modes})
      if(NOT mode IN_LIST ALL_MODES)
        message(FATAL_ERROR "${script}: no mode is called '${mode}'; choose among ${ALL_MODES}")
      endif()
      add_test(NAME ${folder}/${file}:${mode} COMMAND ${command} ${FLAGS_${mode}} ${file}
               WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
      set_tests_properties(${folder}/${file}:${mode} PROPERTIES TIMEOUT ${TIME_LIMIT}
                           ENVIRONMENT C_MODULES=${CMAKE_CURRENT_BINARY_DIR}/c_api)
    endforeach()
  endforeach()
endfunction()

add_script_tests(lua ${ALL_MODES})
add_script_tests(js ${ALL_MODES})
add_script_tests(polyglot ${ALL_MODES})
add_script_tests(wasm ${ALL_MODES})
add_script_tests(memory ${ALL_MODES})
add_script_tests(jit ${ALL_MODES})
add_script_tests(cases ${ALL_MODES})
add_script_tests(node on gc)
add_script_tests(c_api ${ALL_MODES})
add_subdirectory(c_api)
add_subdirectory(stand_in)
add_subdirectory(embed_api)
add_script_tests(programs off baseline on quick)

foreach(name command_line host threads system repl package manual compare stopping saved_files limits stacks bundle
             test_runner wasi jit/passes jit/ration conformance/runner)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(${name} PROPERTIES TIMEOUT ${TIME_LIMIT}
                       ENVIRONMENT "WEFT=$<TARGET_FILE:weft>;IS_CHECKED=${WEFT_ASSERTIONS}")
endforeach()
set_property(TEST bundle APPEND PROPERTY ENVIRONMENT C_MODULES=${CMAKE_CURRENT_BINARY_DIR}/c_api)

add_test(NAME differential COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/differential/differential.py 1 300
                                   --thoroughness 10)
set_tests_properties(differential PROPERTIES ENVIRONMENT WEFT=$<TARGET_FILE:weft> TIMEOUT 900)

add_subdirectory(fuzz)
add_subdirectory(toy)

# With --stress=jit the debugger's tests meet optimized and inlined frames.
set(FLAGS_on "")
set(FLAGS_optimized --stress=jit)
foreach(mode off baseline on optimized stress gc)
  list(JOIN FLAGS_${mode} " " flags)
  add_test(NAME debugger:${mode} COMMAND Python3::Interpreter -B -m unittest discover -p *_test.py
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/debugger)
  set_tests_properties(debugger:${mode} PROPERTIES TIMEOUT ${TIME_LIMIT}
                       ENVIRONMENT "WEFT=$<TARGET_FILE:weft>;WEFT_FLAGS=${flags};PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}")
  set_property(TEST debugger:${mode} APPEND PROPERTY ENVIRONMENT C_MODULES=${CMAKE_CURRENT_BINARY_DIR}/c_api)
  add_test(NAME devtools:${mode} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/debugger/devtools.cjs)
  set_tests_properties(devtools:${mode} PROPERTIES TIMEOUT ${TIME_LIMIT}
                       ENVIRONMENT "WEFT=$<TARGET_FILE:weft>;WEFT_FLAGS=${flags};READERS=${CMAKE_BINARY_DIR}/readers")
endforeach()

add_test(NAME debugger/real_client COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/debugger/real_client.cjs $<TARGET_FILE:weft>
                                           ${PROJECT_BINARY_DIR}/readers)

file(GLOB tool_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} tools/*_test.py)
foreach(test ${tool_tests})
  add_test(NAME ${test} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${test})
  set_tests_properties(${test} PROPERTIES TIMEOUT ${TIME_LIMIT}
                       ENVIRONMENT "WEFT=$<TARGET_FILE:weft>;READERS=${CMAKE_BINARY_DIR}/readers")
endforeach()

add_test(NAME layers COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.py)
