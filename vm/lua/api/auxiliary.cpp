// The auxiliary library's metatables, references, modules and outcomes.
#include <sys/wait.h>

#include <cerrno>
#include <cstring>

#include "vm/lua/api/bridge.h"
#include "vm/lua/library.h"

using namespace weft;
using namespace weft::lua;
using namespace weft::lua::api;

namespace {

// A table of references chains its free keys from this one, which no reference has.
constexpr int kFreeList = LUA_RIDX_LAST + 1;

}  // namespace

int luaL_newmetatable(lua_State* state, const char* name) {
  if (luaL_getmetatable(state, name) != LUA_TNIL) return 0;
  drop(state, 1);
  lua_createtable(state, 0, 4);
  lua_pushstring(state, name);
  lua_setfield(state, -2, "__name");
  lua_pushvalue(state, -1);
  lua_setfield(state, LUA_REGISTRYINDEX, name);
  return 1;
}

void luaL_setmetatable(lua_State* state, const char* name) {
  luaL_getmetatable(state, name);
  lua_setmetatable(state, -2);
}

int luaL_getmetafield(lua_State* state, int index, const char* name) {
  Object* metatable = state->bridge->runtime.metatable_of(value_at(state, index));
  String* key = metatable != nullptr ? state->bridge->name_for(name) : nullptr;
  Value field = key != nullptr ? raw_field(*metatable, key) : Value::nil();
  return field.is_nil() ? LUA_TNIL : push_typed(state, field);
}

int luaL_callmeta(lua_State* state, int index, const char* name) {
  Value subject = value_at(state, index);
  if (luaL_getmetafield(state, index, name) == LUA_TNIL) return 0;
  push(state, subject);
  lua_call(state, 1, 1);
  return 1;
}

lua_Integer luaL_len(lua_State* state, int index) {
  lua_len(state, index);
  int is_whole = 0;
  lua_Integer count = lua_tointegerx(state, -1, &is_whole);
  if (!is_whole) luaL_error(state, "object length is not an integer");
  drop(state, 1);
  return count;
}

const char* luaL_tolstring(lua_State* state, int index, size_t* length) {
  Value value = value_at(state, index);
  push_new(state, perform(state, [&](Thread& thread) { return to_display_string(thread, value); }));
  return lua_tolstring(state, -1, length);
}

int luaL_ref(lua_State* state, int index) {
  if (lua_isnil(state, -1)) {
    drop(state, 1);
    return LUA_REFNIL;
  }
  index = lua_absindex(state, index);
  Object& table = *value_at(state, index).as_object();
  Value first_free = table.get_integer(kFreeList);
  int64_t key = first_free.is_integer() ? first_free.as_integer() : 0;
  push(state, key != 0 ? table.get_integer(key) : Value::integer(0));
  lua_rawseti(state, index, kFreeList);
  if (key == 0) key = table.border() + 1;
  lua_rawseti(state, index, key);
  return static_cast<int>(key);
}

void luaL_unref(lua_State* state, int index, int reference) {
  if (reference < 0) return;
  index = lua_absindex(state, index);
  lua_rawgeti(state, index, kFreeList);
  lua_rawseti(state, index, reference);
  lua_pushinteger(state, reference);
  lua_rawseti(state, index, kFreeList);
}

void luaL_setfuncs(lua_State* state, const luaL_Reg* entries, int upvalue_count) {
  luaL_checkstack(state, upvalue_count, "too many upvalues");
  int table = lua_gettop(state) - upvalue_count;
  for (; entries->name != nullptr; entries++) {
    if (entries->func == nullptr) {
      lua_pushboolean(state, 0);
    } else {
      for (int upvalue = 1; upvalue <= upvalue_count; upvalue++) lua_pushvalue(state, table + upvalue);
      lua_pushcclosure(state, entries->func, upvalue_count);
    }
    lua_setfield(state, table, entries->name);
  }
  lua_settop(state, table);
}

int luaL_getsubtable(lua_State* state, int index, const char* name) {
  index = lua_absindex(state, index);
  if (lua_getfield(state, index, name) == LUA_TTABLE) return 1;
  drop(state, 1);
  lua_newtable(state);
  lua_pushvalue(state, -1);
  lua_setfield(state, index, name);
  return 0;
}

void luaL_requiref(lua_State* state, const char* name, lua_CFunction open, int is_global) {
  luaL_getsubtable(state, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  int loaded = lua_gettop(state);
  lua_getfield(state, loaded, name);
  if (!is_true(pop(state))) {
    lua_pushcfunction(state, open);
    lua_pushstring(state, name);
    lua_call(state, 1, 1);
    lua_setfield(state, loaded, name);
  }
  lua_getfield(state, loaded, name);
  lua_replace(state, loaded);
  if (!is_global) return;
  lua_pushvalue(state, -1);
  lua_setglobal(state, name);
}

int luaL_fileresult(lua_State* state, int succeeded, const char* name) {
  int code = errno;
  push(state, succeeded ? Value::boolean(true) : Value::nil());
  if (succeeded) return 1;
  lua_pushfstring(state, "%s%s%s", name ? name : "", name ? ": " : "", std::strerror(code));
  lua_pushinteger(state, code);
  return 3;
}

int luaL_execresult(lua_State* state, int status) {
  if (status != 0 && errno != 0) return luaL_fileresult(state, 0, nullptr);
  bool is_signal = WIFSIGNALED(status);
  int code = is_signal ? WTERMSIG(status) : WEXITSTATUS(status);
  push(state, !is_signal && code == 0 ? Value::boolean(true) : Value::nil());
  lua_pushstring(state, is_signal ? "signal" : "exit");
  lua_pushinteger(state, code);
  return 3;
}
