// Waits in system calls, and does not try again if one is interrupted.
#include <lua5.4/lauxlib.h>
#include <poll.h>
#include <sys/select.h>
#include <unistd.h>

static int in_poll(lua_State* L) {
  struct pollfd input = {STDIN_FILENO, POLLIN, 0};
  lua_pushinteger(L, poll(&input, 1, -1));
  return 1;
}

static int until_timeout(lua_State* L) {
  lua_pushinteger(L, poll(NULL, 0, 50));
  return 1;
}

static int in_select(lua_State* L) {
  fd_set inputs;
  FD_ZERO(&inputs);
  FD_SET(STDIN_FILENO, &inputs);
  struct timeval limit = {.tv_sec = 600};
  lua_pushinteger(L, select(1, &inputs, NULL, NULL, &limit));
  return 1;
}

static int in_read(lua_State* L) {
  char byte = 0;
  lua_pushinteger(L, read(STDIN_FILENO, &byte, 1));
  return 1;
}

int luaopen_waiting(lua_State* L) {
  const luaL_Reg functions[] = {{"poll", in_poll}, {"select", in_select}, {"nap", until_timeout}, {NULL, NULL}};
  luaL_newlib(L, functions);
  // LuaSocket registers its methods in this way.
  lua_pushliteral(L, "read");
  lua_pushcfunction(L, in_read);
  lua_rawset(L, -3);
  return 1;
}
