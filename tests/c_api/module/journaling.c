// A module that links a library of its own.
#include <lua5.4/lua.h>

void journal_add(void);

static int add(lua_State* L) {
  (void)L;
  journal_add();
  return 0;
}

int luaopen_journaling(lua_State* L) {
  lua_pushcfunction(L, add);
  return 1;
}
