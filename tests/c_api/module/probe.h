/* A module that uses every function of Lua's C API. It is built against Lua's own headers, so lua5.4 loads it too. */
#pragma once

#include <lua5.4/lauxlib.h>
#include <lua5.4/lua.h>
#include <lua5.4/lualib.h>

extern const luaL_Reg value_functions[], control_functions[], debug_functions[], state_functions[];

#define ENTRY(name) {#name, name}
