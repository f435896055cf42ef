// What the hosts in this folder share.
#pragma once

#include <lua5.4/lauxlib.h>
#include <lua5.4/lua.h>
#include <lua5.4/lualib.h>
#include <stdio.h>
#include <stdlib.h>

// Long enough for every tier to take its turn.
#define HOT_LOOP "local sum = 0 for i = 1, 3e6 do sum = sum + i % 7 end return sum"

static inline lua_State* new_state(void) {
  lua_State* state = luaL_newstate();
  luaL_openlibs(state);
  return state;
}

// Prints the status and all that is on the stack, and empties that.
static inline void show(lua_State* state, const char* label, int status) {
  printf("%s: %d", label, status);
  for (int index = 1, count = lua_gettop(state); index <= count; index++, lua_pop(state, 1))
    printf(" %s", luaL_tolstring(state, index, NULL));
  printf("\n");
  lua_settop(state, 0);
}

static inline int load(lua_State* state, const char* code) {
  return luaL_loadbuffer(state, code, __builtin_strlen(code), "=test");
}

static inline void run(lua_State* state, const char* label, const char* code) {
  int status = load(state, code);
  show(state, label, status != LUA_OK ? status : lua_pcall(state, 0, LUA_MULTRET, 0));
}
