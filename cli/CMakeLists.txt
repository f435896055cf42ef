file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(weft ${sources})
target_compile_options(weft PRIVATE -fno-exceptions)
target_compile_definitions(weft PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(weft PRIVATE weft_embed)
# Loading libstdc++.so takes longer than all the rest of starting up.
target_link_options(weft PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed)
# See static_destructors.cpp. A sanitizer needs its own handlers to run.
if(NOT WEFT_SANITIZER)
  target_link_options(weft PRIVATE LINKER:--wrap=__cxa_atexit,-T,${CMAKE_CURRENT_SOURCE_DIR}/static_destructors.ld)
endif()
# C modules find the Lua API in the executable.
foreach(symbols lua_* luaL_* luaopen_*)
  target_link_options(weft PRIVATE LINKER:--undefined-glob=${symbols},--export-dynamic-symbol=${symbols})
endforeach()
