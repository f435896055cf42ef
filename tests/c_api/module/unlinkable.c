/* A module for Lua 5.1, which needs a function that 5.4 lacks. */
int luaL_register(void* state);

int luaopen_unlinkable(void* state) { return luaL_register(state); }
