file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(toy ${sources})
set_target_properties(toy PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(toy PRIVATE -fno-exceptions)
target_link_libraries(toy PRIVATE weft_embed)

add_test(NAME toy COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/toy_test.py)
set_tests_properties(toy PROPERTIES TIMEOUT ${TIME_LIMIT}
                     ENVIRONMENT "TOY=$<TARGET_FILE:toy>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/debugger")
