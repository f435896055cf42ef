/* A C module, for the test of WEFT_GRANT_NATIVE_CODE. */
#include <lua5.4/lua.h>

int luaopen_answer(lua_State* state) {
  lua_pushinteger(state, 42);
  return 1;
}
