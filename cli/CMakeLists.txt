file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(weft ${sources})
target_compile_options(weft PRIVATE -fno-exceptions)
target_compile_definitions(weft PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
target_link_libraries(weft PRIVATE weft_embed)
# C modules find the Lua API in the executable.
foreach(symbols lua_* luaL_* luaopen_*)
  target_link_options(weft PRIVATE LINKER:--export-dynamic-symbol=${symbols})
endforeach()
