# Each *_test file is a host of libweft.
add_library(embed_api_module MODULE module.c)
set_target_properties(embed_api_module PROPERTIES PREFIX "" LINK_OPTIONS "")
add_custom_target(embed_api_tests)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.c *_test.cpp)
foreach(source ${sources})
  string(REGEX REPLACE "_test\\..*" "" name ${source})
  set(host embed_api_${name})
  add_executable(${host} ${source})
  add_dependencies(${host} embed_api_module)
  add_dependencies(embed_api_tests ${host})
  # Like most hosts, these keep no frame pointers.
  set_target_properties(${host} PROPERTIES C_STANDARD 99 CXX_STANDARD 17
                        COMPILE_OPTIONS "-Wall;-Wextra;-Werror;-pedantic;-O2;-fomit-frame-pointer"
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_definitions(${host} PRIVATE _GNU_SOURCE C_MODULE="$<TARGET_FILE:embed_api_module>")
  target_link_libraries(${host} PRIVATE libweft m Threads::Threads $<$<STREQUAL:${name},wrapper>:GTest::gtest_main>)
  foreach(mode ${ALL_MODES})
    list(JOIN FLAGS_${mode} " " flags)
    add_test(NAME embed_api/${name}:${mode} COMMAND ${host})
    set_tests_properties(embed_api/${name}:${mode} PROPERTIES TIMEOUT ${TIME_LIMIT} ENVIRONMENT "WEFT_OPTIONS=${flags}")
  endforeach()
endforeach()
