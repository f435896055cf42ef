file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(weft_embed STATIC ${sources})
target_compile_options(weft_embed PRIVATE -fno-exceptions)
target_link_libraries(weft_embed PUBLIC weft_polyglot weft_jit weft_profiler weft_debugger)

# Loading libstdc++.so takes longer than all the rest of starting up.
target_link_options(weft_embed INTERFACE -static-libstdc++ -static-libgcc LINKER:--as-needed)
# See static_destructors.cpp. A sanitizer needs its own destructors to run.
target_link_options(weft_embed INTERFACE LINKER:--wrap=__cxa_atexit,--undefined=__wrap___cxa_atexit)
if(NOT WEFT_SANITIZER)
  target_link_options(weft_embed INTERFACE LINKER:-T,${CMAKE_CURRENT_SOURCE_DIR}/static_destructors.ld)
endif()
# Nothing in weft calls all of Lua's C API.
target_link_options(weft_embed INTERFACE LINKER:--undefined-glob=lua_*,--undefined-glob=luaL_*,--undefined-glob=luaopen_*)

add_subdirectory(guest)
add_subdirectory(stand_in)
add_subdirectory(api)
