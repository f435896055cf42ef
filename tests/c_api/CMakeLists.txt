add_library(probe MODULE module/control.c module/debug.c module/states.c module/values.c)
add_library(unlinkable MODULE module/unlinkable.c)
foreach(module probe unlinkable)
  # The options for the executable do not suit a shared library.
  set_target_properties(${module} PROPERTIES PREFIX "" COMPILE_OPTIONS "-Wall;-Wextra;-Werror" LINK_OPTIONS "")
endforeach()

add_test(NAME c_api/exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports.sh $<TARGET_FILE:weft> $<TARGET_FILE:probe>)
