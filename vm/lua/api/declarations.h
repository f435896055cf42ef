// Lua's own headers. What they declare is exported, where all else is hidden.
#pragma once

#pragma GCC visibility push(default)
#include <lua5.4/lua.hpp>

extern "C" int lua_closethread(lua_State* state, lua_State* from);  // Newer than Debian's headers.
#pragma GCC visibility pop
