# Each host is built for Debian's library, which wrote the .out file beside it, and is run with the stand-in.
find_library(DEBIAN_LUA liblua5.4.so REQUIRED)
set(with_stand_in LD_LIBRARY_PATH=$<TARGET_FILE_DIR:lua_stand_in>)
add_custom_target(lua_hosts DEPENDS lua_stand_in)

file(GLOB hosts CONFIGURE_DEPENDS *.c)
foreach(source ${hosts})
  get_filename_component(name ${source} NAME_WE)
  add_executable(host_${name} ${source})
  add_dependencies(lua_hosts host_${name})
  target_link_libraries(host_${name} PRIVATE ${DEBIAN_LUA} Threads::Threads)
  target_link_options(host_${name} PRIVATE LINKER:--as-needed)
  set_target_properties(host_${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${name}.out)
    continue()
  endif()
  foreach(mode ${ALL_MODES})
    list(JOIN FLAGS_${mode} " " flags)
    add_test(NAME stand_in/${name}:${mode} COMMAND ../expect_output.sh ${name}.out $<TARGET_FILE:host_${name}>
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(stand_in/${name}:${mode} PROPERTIES TIMEOUT ${TIME_LIMIT}
                         ENVIRONMENT "${with_stand_in};WEFT_OPTIONS=${flags}")
  endforeach()
endforeach()

add_test(NAME stand_in/guest COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/guest_test.py)
set_tests_properties(stand_in/guest PROPERTIES TIMEOUT ${TIME_LIMIT} ENVIRONMENT
  "WEFT=$<TARGET_FILE:weft>;STAND_IN=$<TARGET_FILE:lua_stand_in>;DEBIAN_LUA=${DEBIAN_LUA};HOSTS=${CMAKE_CURRENT_BINARY_DIR}")
set_property(TEST stand_in/guest APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/debugger)
