/* Stacks, values, tables, userdata, buffers and files. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "probe.h"

static int shuffle(lua_State* L) {
  lua_rotate(L, 1, 2);
  lua_rotate(L, 2, -1);
  lua_pushvalue(L, -2);
  lua_copy(L, 1, 3);
  lua_settop(L, lua_gettop(L) + 1);
  lua_pushinteger(L, lua_absindex(L, -2));
  lua_pushboolean(L, lua_checkstack(L, 5000));
  lua_pushboolean(L, lua_checkstack(L, 2000000));
  return lua_gettop(L);
}

static int count_up(lua_State* L) {
  int count = (int)luaL_checkinteger(L, 1);
  luaL_checkstack(L, count, "counting");
  for (int i = 1; i <= count; i++) lua_pushinteger(L, i);
  return count;
}

static int inspect(lua_State* L) {
  int is_number, is_integer;
  lua_Number number = lua_tonumberx(L, 1, &is_number);
  lua_Integer integer = lua_tointegerx(L, 1, &is_integer);
  lua_pushfstring(L, "%s is:%d%d%d%d%d to:%d %f/%d %I/%d has:%d%d%d%d length:%I", lua_typename(L, lua_type(L, 1)),
                  lua_isnumber(L, 1), lua_isstring(L, 1), lua_isinteger(L, 1), lua_iscfunction(L, 1),
                  lua_isuserdata(L, 1), lua_toboolean(L, 1), number, is_number, integer, is_integer,
                  lua_tocfunction(L, 1) == inspect, lua_touserdata(L, 1) != NULL, lua_tothread(L, 1) != NULL,
                  lua_topointer(L, 1) != NULL, (lua_Integer)lua_rawlen(L, 1));
  return 1;
}

static const char* push_formatted(lua_State* L, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char* text = lua_pushvfstring(L, format, arguments);
  va_end(arguments);
  return text;
}

static int constants(lua_State* L) {
  lua_pushnil(L);
  lua_pushnumber(L, 1.5);
  lua_pushlstring(L, "abc", 2);
  lua_pushstring(L, NULL);
  push_formatted(L, "%c%%%U%U%U%U %s", 'x', 0x41L, 0xe9L, 0x20acL, 0x1f600L, NULL);
  lua_pushinteger(L, (lua_Integer)lua_stringtonumber(L, " 0x10 "));
  lua_pushinteger(L, (lua_Integer)lua_stringtonumber(L, "1e"));
  lua_pushinteger(L, 42);
  lua_tolstring(L, -1, NULL);
  lua_pushnumber(L, lua_version(L));
  lua_pushboolean(L, strncmp(lua_ident, "$LuaVersion: Lua 5.4", 20) == 0);
  return lua_gettop(L);
}

static int pointer(lua_State* L) {
  lua_pushlightuserdata(L, (void*)lua_topointer(L, 1));
  return 1;
}

static int arith(lua_State* L) {
  lua_arith(L, (int)lua_tointeger(L, 1));
  return 1;
}

static int compare(lua_State* L) {
  lua_pushfstring(L, "%d%d%d%d", lua_rawequal(L, 1, 2), lua_compare(L, 1, 2, LUA_OPEQ), lua_compare(L, 1, 2, LUA_OPLT),
                  lua_compare(L, 1, 2, LUA_OPLE));
  return 1;
}

static int concat(lua_State* L) {
  lua_concat(L, lua_gettop(L));
  return 1;
}

static int measure(lua_State* L) {
  lua_len(L, 1);
  lua_pushinteger(L, luaL_len(L, 1));
  luaL_tolstring(L, 1, NULL);
  return 3 + (luaL_getmetafield(L, 1, "__name") != LUA_TNIL) + luaL_callmeta(L, 1, "__len");
}

static int fill(lua_State* L) {
  lua_pushliteral(L, "field");
  lua_setfield(L, 1, "a");
  lua_pushliteral(L, "b");
  lua_pushliteral(L, "table");
  lua_settable(L, 1);
  lua_pushliteral(L, "index");
  lua_seti(L, 1, 1);
  lua_pushliteral(L, "c");
  lua_pushliteral(L, "raw");
  lua_rawset(L, 1);
  lua_pushliteral(L, "raw index");
  lua_rawseti(L, 1, 2);
  lua_pushliteral(L, "raw pointer");
  lua_rawsetp(L, 1, value_functions);
  lua_getfield(L, 1, "a");
  lua_pushliteral(L, "b");
  lua_gettable(L, 1);
  lua_geti(L, 1, 1);
  lua_pushliteral(L, "c");
  lua_rawget(L, 1);
  lua_rawgeti(L, 1, 2);
  lua_pushinteger(L, lua_rawgetp(L, 1, value_functions));
  return lua_gettop(L) - 1;
}

static int invert(lua_State* L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_createtable(L, 2, 2);
  for (lua_pushnil(L); lua_next(L, 1);) {
    lua_pushvalue(L, -2);
    lua_rawset(L, 2);
  }
  return 1;
}

static int swap_global(lua_State* L) {
  lua_getglobal(L, lua_tostring(L, 1));
  lua_insert(L, 2);
  lua_setglobal(L, lua_tostring(L, 1));
  return 1;
}

static int step_counter(lua_State* L) {
  lua_pushinteger(L, lua_tointeger(L, lua_upvalueindex(1)) + 1);
  lua_copy(L, -1, lua_upvalueindex(1));
  lua_pushinteger(L, lua_type(L, lua_upvalueindex(2)));
  return 2;
}

static int counter(lua_State* L) {
  lua_pushcclosure(L, step_counter, 1);
  return 1;
}

static int new_cell(lua_State* L) {
  *(lua_Number*)lua_newuserdatauv(L, sizeof(lua_Number), 2) = luaL_checknumber(L, 1);
  luaL_setmetatable(L, "cell");
  return 1;
}

static int swap_user_value(lua_State* L) {
  lua_Number* cell = luaL_checkudata(L, 1, "cell");
  int number = (int)luaL_optinteger(L, 3, 1);
  lua_settop(L, 2);
  lua_pushinteger(L, lua_getiuservalue(L, 1, number));
  lua_pushvalue(L, 2);
  lua_pushinteger(L, lua_setiuservalue(L, 1, number));
  lua_pushnumber(L, *cell);
  lua_pushboolean(L, luaL_testudata(L, 1, LUA_FILEHANDLE) != NULL);
  return 5;
}

static int swap_metatable(lua_State* L) {
  if (!lua_getmetatable(L, 1)) lua_pushnil(L);
  lua_insert(L, 2);
  lua_setmetatable(L, 1);
  return 1;
}

static int check(lua_State* L) {
  static const char* const names[] = {"red", "green", NULL};
  luaL_checkany(L, 1);
  lua_pushfstring(L, "%d %f %s", luaL_checkoption(L, 1, "green", names), luaL_optnumber(L, 2, 0.5),
                  luaL_optlstring(L, 3, "none", NULL));
  luaL_argcheck(L, lua_gettop(L) < 6, 5, "too many");
  luaL_argexpected(L, lua_gettop(L) < 5, 4, "nothing");
  return 1;
}

static int references(lua_State* L) {
  int keys[3];
  lua_newtable(L);
  for (int i = 0; i < 3; i++) {
    lua_pushinteger(L, i);
    keys[i] = luaL_ref(L, -2);
  }
  luaL_unref(L, -1, keys[1]);
  lua_pushliteral(L, "again");
  lua_pushboolean(L, luaL_ref(L, 1) == keys[1]);
  lua_pushnil(L);
  lua_pushinteger(L, luaL_ref(L, 1));
  for (int i = 0; i < 3; i++) lua_rawgeti(L, 1, keys[i]);
  return 5;
}

/* The pointer to the argument must outlive all this garbage. */
static int build(lua_State* L) {
  const char* piece = luaL_checklstring(L, 1, NULL);
  luaL_Buffer buffer;
  luaL_buffinit(L, &buffer);
  for (lua_Integer i = lua_tointeger(L, 2); i > 0; i--) {
    luaL_addstring(&buffer, piece);
    lua_pushfstring(L, "%I", i);
    luaL_addvalue(&buffer);
    luaL_addchar(&buffer, ',');
  }
  luaL_addgsub(&buffer, "a.b", ".", "::");
  luaL_addlstring(&buffer, "!?", 1);
  luaL_pushresult(&buffer);
  memset(luaL_buffinitsize(L, &buffer, 3000), 'x', 3000);
  luaL_pushresultsize(&buffer, 2500);
  luaL_gsub(L, "one two", "o", "0");
  return lua_gettop(L) - 2;
}

static int close_stream(lua_State* L) {
  fclose(((luaL_Stream*)luaL_checkudata(L, 1, LUA_FILEHANDLE))->f);
  lua_pushliteral(L, "closed by C");
  return 1;
}

static int new_stream(lua_State* L) {
  *(luaL_Stream*)lua_newuserdatauv(L, sizeof(luaL_Stream), 0) = (luaL_Stream){tmpfile(), close_stream};
  luaL_setmetatable(L, LUA_FILEHANDLE);
  return 1;
}

static int write_and_close(lua_State* L) {
  luaL_Stream* stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
  lua_CFunction close = stream->closef;
  fputs(lua_tostring(L, 2), stream->f);
  stream->closef = NULL;
  return close(L);
}

static int outcomes(lua_State* L) {
  errno = ENOENT;
  luaL_fileresult(L, 0, "name");
  errno = 0;
  luaL_execresult(L, system("exit 3"));
  return lua_gettop(L);
}

const luaL_Reg value_functions[] = {
    ENTRY(shuffle),         ENTRY(count_up),    ENTRY(inspect),    ENTRY(constants), ENTRY(pointer),
    ENTRY(arith),           ENTRY(compare),     ENTRY(concat),     ENTRY(measure),   ENTRY(fill),
    ENTRY(invert),          ENTRY(swap_global), ENTRY(counter),    ENTRY(new_cell),  ENTRY(swap_user_value),
    ENTRY(swap_metatable),  ENTRY(check),       ENTRY(references), ENTRY(build),     ENTRY(new_stream),
    ENTRY(write_and_close), ENTRY(outcomes),    {"type", inspect}, {NULL, NULL}};
