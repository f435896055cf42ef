add_library(probe MODULE module/control.c module/debug.c module/states.c module/values.c)
add_library(runtimes MODULE module/runtimes.c)
add_library(unlinkable MODULE module/unlinkable.c)
add_library(waiting MODULE module/waiting.c)
add_library(journal SHARED module/journal.c)
add_library(journaling MODULE module/journaling.c)
target_link_libraries(journaling PRIVATE journal)
add_custom_target(c_modules)
foreach(module probe runtimes unlinkable waiting journal journaling)
  add_dependencies(c_modules ${module})
  # The options for the executable do not suit a shared library. Like Debian's modules, these keep no frame pointers.
  set_target_properties(${module} PROPERTIES PREFIX "" LINK_OPTIONS ""
                        COMPILE_OPTIONS "-Wall;-Wextra;-Werror;-O2;-fomit-frame-pointer")
endforeach()

foreach(name tools states)
  add_test(NAME c_api/${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(c_api/${name} PROPERTIES TIMEOUT ${TIME_LIMIT}
                       ENVIRONMENT "WEFT=$<TARGET_FILE:weft>;C_MODULES=${CMAKE_CURRENT_BINARY_DIR}")
endforeach()
add_test(NAME c_api/exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports.sh $<TARGET_FILE:weft> $<TARGET_FILE:probe>)
