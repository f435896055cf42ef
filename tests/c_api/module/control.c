/* Calls, errors, continuations, coroutines, to-be-closed slots and chunks. */
#include "probe.h"

static int report(lua_State* L, int status, lua_KContext context) {
  lua_pushfstring(L, "status %d context %d", status, (int)context);
  return lua_gettop(L);
}

static int call(lua_State* L) {
  lua_call(L, lua_gettop(L) - 1, 2);
  return lua_gettop(L);
}

static int callk(lua_State* L) {
  lua_callk(L, lua_gettop(L) - 1, LUA_MULTRET, 7, report);
  return report(L, LUA_OK, 0);
}

static int pcallk(lua_State* L) {
  return report(L, lua_pcallk(L, lua_gettop(L) - 2, LUA_MULTRET, lua_isnil(L, 1) ? 0 : 1, 8, report), 0);
}

static int reject_last(lua_State* L) { return luaL_typeerror(L, -1, "nothing"); }
static int raise_value(lua_State* L) { return lua_error(L); }
static int raise_text(lua_State* L) { return luaL_error(L, "from %s", "C"); }
static int yield(lua_State* L) { return lua_yield(L, lua_gettop(L)); }
static int yieldk(lua_State* L) { return lua_yieldk(L, 1, 9, report); }

static int where(lua_State* L) {
  luaL_where(L, 1);
  lua_pushboolean(L, lua_isyieldable(L));
  lua_pushboolean(L, lua_pushthread(L));
  lua_remove(L, -2);
  return 3;
}

/* Calls a function with the address of a local that holds an integer. */
static int lend(lua_State* L) {
  lua_Integer local = lua_tointeger(L, 1);
  lua_pushlightuserdata(L, &local);
  lua_call(L, 1, 1);
  return 1;
}

static int peek(lua_State* L) {
  lua_pushinteger(L, *(lua_Integer*)lua_touserdata(L, 1));
  return 1;
}

/* Applies operators to two values on the stack of another thread. */
static int operate_on(lua_State* L) {
  lua_State* thread = lua_tothread(L, 1);
  for (int i = 0; i < 2; i++) {
    lua_pushvalue(L, 2);
    lua_pushvalue(L, 3);
  }
  lua_xmove(L, thread, 4);
  lua_arith(thread, LUA_OPADD);
  lua_concat(thread, 3);
  lua_len(thread, -1);
  luaL_tolstring(thread, -1, NULL);
  lua_xmove(thread, L, 3);
  return 3;
}

static lua_State* move_to_thread(lua_State* L) {
  if (lua_isnil(L, 1)) {
    lua_newthread(L);
    lua_replace(L, 1);
  }
  lua_State* thread = lua_tothread(L, 1);
  lua_xmove(L, thread, lua_gettop(L) - 1);
  return thread;
}

static int push_on(lua_State* L) {
  move_to_thread(L);
  return 1;
}

static int call_on(lua_State* L) {
  int count = lua_gettop(L) - 2;
  lua_State* thread = move_to_thread(L);
  int status = lua_pcall(thread, count, 1, 0);
  lua_xmove(thread, L, 1);
  lua_pushinteger(L, status);
  return 2;
}

static int resume(lua_State* L) {
  int count = lua_gettop(L) - 1;
  lua_State* thread = move_to_thread(L);
  int status = lua_resume(thread, L, count, &count);
  lua_pushinteger(L, status);
  lua_pushinteger(L, lua_status(thread));
  lua_xmove(thread, L, status > LUA_YIELD ? 1 : count);
  return lua_gettop(L) - 1;
}

static int reset(lua_State* L) {
  lua_State* thread = lua_tothread(L, 1);
  lua_pushinteger(L, lua_resetthread(thread));
  lua_xmove(thread, L, lua_gettop(thread));
  return lua_gettop(L) - 1;
}

/* Of three values, closes the last by a pop, the second by name, and the first by calling the fourth or returning. */
static int close_in_turn(lua_State* L) {
  lua_settop(L, 4);
  for (int i = 1; i <= 3; i++) {
    lua_pushvalue(L, i);
    lua_toclose(L, -1);
  }
  lua_pop(L, 1);
  lua_closeslot(L, -1);
  if (lua_isnil(L, 4)) return 1;
  lua_pushvalue(L, 4);
  lua_call(L, 0, 0);
  return 0;
}

static const char* read_piece(lua_State* L, void* data, size_t* size) {
  (void)data;
  lua_pushvalue(L, 1);
  lua_call(L, 0, 1);
  lua_replace(L, 2);
  return lua_tolstring(L, 2, size);
}

static int load_pieces(lua_State* L) {
  lua_settop(L, 2);
  lua_pushinteger(L, lua_load(L, read_piece, NULL, "=pieces", NULL));
  return 2;
}

static int load_badly(lua_State* L) {
  lua_pushinteger(L, luaL_loadstring(L, "x ="));
  lua_pushinteger(L, luaL_loadbufferx(L, "x = 1", 5, "=text", "b"));
  lua_pushinteger(L, luaL_loadfilex(L, "/nowhere.lua", NULL));
  return 6;
}

static int write_piece(lua_State* L, const void* bytes, size_t size, void* data) {
  (void)data;
  lua_pushlstring(L, bytes, size);
  lua_concat(L, lua_gettop(L) - 1);
  return 0;
}

static int dump(lua_State* L) {
  lua_pushinteger(L, lua_dump(L, write_piece, NULL, 0));
  return 2;
}

const luaL_Reg control_functions[] = {
    ENTRY(call),  ENTRY(callk),         ENTRY(pcallk),      ENTRY(raise_value), ENTRY(reject_last), ENTRY(raise_text),
    ENTRY(yield), ENTRY(yieldk),        ENTRY(where),       ENTRY(push_on),     ENTRY(call_on),     ENTRY(resume),
    ENTRY(reset), ENTRY(close_in_turn), ENTRY(load_pieces), ENTRY(load_badly),  ENTRY(dump),        ENTRY(lend),
    ENTRY(peek),  ENTRY(operate_on),    {NULL, NULL}};
