// The auxiliary library's checks of arguments, and its errors.
#include <cstring>

#include "vm/lua/api/bridge.h"

using namespace weft;
using namespace weft::lua;
using namespace weft::lua::api;

namespace {

WEFT_COLD void reject_type(lua_State* state, int index, int expected) {
  luaL_typeerror(state, index, lua_typename(state, expected));
}

WEFT_INLINE bool is_omitted(lua_State* state, int index) { return value_at(state, index).is_nil(); }

}  // namespace

int luaL_error(lua_State* state, const char* format, ...) {
  luaL_where(state, 1);
  va_list arguments;
  va_start(arguments, format);
  lua_pushvfstring(state, format, arguments);
  va_end(arguments);
  lua_concat(state, 2);
  return lua_error(state);
}

int luaL_argerror(lua_State* state, int index, const char* message) {
  if (!state->bridge->runtime.current_thread->has_frames())
    return luaL_error(state, "bad argument #%d (%s)", index, message);
  fail(state, [&](Thread& thread) { return raise_argument_error(thread, index - 1, message ? message : "(null)"); });
}

int luaL_typeerror(lua_State* state, int index, const char* expected) {
  const char* actual = lua_islightuserdata(state, index) ? "light userdata" : luaL_typename(state, index);
  Value name = metamethod(*state->thread, value_at(state, index), Metamethod::Name);
  if (name.is_string()) actual = name.as_string()->data();
  return luaL_argerror(state, index, lua_pushfstring(state, "%s expected, got %s", expected, actual));
}

void luaL_checkany(lua_State* state, int index) {
  if (value_at(state, index, Value::absent()).is_absent()) luaL_argerror(state, index, "value expected");
}

void luaL_checktype(lua_State* state, int index, int type) {
  if (type_of(value_at(state, index, Value::absent())) != type) reject_type(state, index, type);
}

const char* luaL_checklstring(lua_State* state, int index, size_t* length) {
  if (Value value = value_at(state, index); value.is_string()) [[likely]] {
    if (length != nullptr) *length = value.as_string()->length;
    return value.as_string()->data();
  }
  const char* text = lua_tolstring(state, index, length);
  if (text == nullptr) reject_type(state, index, LUA_TSTRING);
  return text;
}

const char* luaL_optlstring(lua_State* state, int index, const char* fallback, size_t* length) {
  if (!is_omitted(state, index)) return luaL_checklstring(state, index, length);
  if (length != nullptr) *length = fallback != nullptr ? std::strlen(fallback) : 0;
  return fallback;
}

lua_Number luaL_checknumber(lua_State* state, int index) {
  if (Value value = value_at(state, index); value.is_number()) [[likely]]
    return value.to_float();
  if (!lua_isnumber(state, index)) reject_type(state, index, LUA_TNUMBER);
  return lua_tonumber(state, index);
}

lua_Number luaL_optnumber(lua_State* state, int index, lua_Number fallback) {
  return is_omitted(state, index) ? fallback : luaL_checknumber(state, index);
}

lua_Integer luaL_checkinteger(lua_State* state, int index) {
  if (Value value = value_at(state, index); value.is_integer()) [[likely]]
    return value.as_integer();
  luaL_checknumber(state, index);
  int is_whole = 0;
  lua_Integer number = lua_tointegerx(state, index, &is_whole);
  if (!is_whole) luaL_argerror(state, index, "number has no integer representation");
  return number;
}

lua_Integer luaL_optinteger(lua_State* state, int index, lua_Integer fallback) {
  return is_omitted(state, index) ? fallback : luaL_checkinteger(state, index);
}

int luaL_checkoption(lua_State* state, int index, const char* fallback, const char* const* names) {
  const char* name = fallback != nullptr && is_omitted(state, index) ? fallback : luaL_checkstring(state, index);
  for (int position = 0; names[position] != nullptr; position++)
    if (std::strcmp(names[position], name) == 0) return position;
  return luaL_argerror(state, index, lua_pushfstring(state, "invalid option '%s'", name));
}

void* luaL_testudata(lua_State* state, int index, const char* type) {
  Value value = value_at(state, index);
  if (!value.is_userdata() && !value.is_pointer()) return nullptr;
  Bridge& bridge = *state->bridge;
  Object* metatable = value.is_userdata() ? value.as_userdata()->metatable : bridge.runtime.metatable_of(value);
  String* name = bridge.name_for(type);
  if (metatable == nullptr || name == nullptr || !raw_field(*bridge.realm.registry, name).is_identical(metatable))
    return nullptr;
  return value.is_userdata() ? value.as_userdata()->data() : value.as_pointer();
}

void* luaL_checkudata(lua_State* state, int index, const char* type) {
  void* data = luaL_testudata(state, index, type);
  if (data == nullptr) luaL_typeerror(state, index, type);
  return data;
}

void luaL_checkstack(lua_State* state, int count, const char* message) {
  if (lua_checkstack(state, count)) return;
  luaL_error(state, message != nullptr ? "stack overflow (%s)" : "stack overflow", message);
}

void luaL_checkversion_(lua_State* state, lua_Number version, size_t number_sizes) {
  if (number_sizes != LUAL_NUMSIZES) luaL_error(state, "core and library have incompatible numeric types");
  if (version != lua_version(state))
    luaL_error(state, "version mismatch: app. needs %f, Lua core provides %f", version, lua_version(state));
}
