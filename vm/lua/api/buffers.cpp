// luaL_Buffer. It takes one slot of the stack: a placeholder at first, then a userdata with the bytes.
#include <algorithm>
#include <cstring>

#include "vm/lua/api/bridge.h"

using namespace weft;
using namespace weft::lua;
using namespace weft::lua::api;

namespace {

WEFT_COLD void grow(luaL_Buffer& buffer, size_t extra, int slot) {
  if (extra > SIZE_MAX - buffer.n) luaL_error(buffer.L, "buffer too large");
  size_t size = std::max(2 * buffer.size, buffer.n + extra);
  void* bytes = lua_newuserdatauv(buffer.L, size, 0);
  buffer.b = static_cast<char*>(std::memcpy(bytes, buffer.b, buffer.n));
  buffer.size = size;
  lua_replace(buffer.L, slot - 1);
}

WEFT_INLINE char* reserve(luaL_Buffer& buffer, size_t extra, int slot) {
  if (extra > buffer.size - buffer.n) grow(buffer, extra, slot);
  return buffer.b + buffer.n;
}

WEFT_INLINE void append(luaL_Buffer& buffer, const char* text, size_t length, int slot) {
  if (length == 0) return;
  std::memcpy(reserve(buffer, length, slot), text, length);
  buffer.n += length;
}

}  // namespace

void luaL_buffinit(lua_State* state, luaL_Buffer* buffer) {
  buffer->b = buffer->init.b;
  buffer->size = sizeof buffer->init.b;
  buffer->n = 0;
  buffer->L = state;
  push(state, Value::pointer(buffer));
}

char* luaL_buffinitsize(lua_State* state, luaL_Buffer* buffer, size_t size) {
  luaL_buffinit(state, buffer);
  return reserve(*buffer, size, -1);
}

char* luaL_prepbuffsize(luaL_Buffer* buffer, size_t size) { return reserve(*buffer, size, -1); }
void luaL_addlstring(luaL_Buffer* buffer, const char* text, size_t length) { append(*buffer, text, length, -1); }
void luaL_addstring(luaL_Buffer* buffer, const char* text) { append(*buffer, text, std::strlen(text), -1); }

void luaL_addvalue(luaL_Buffer* buffer) {
  size_t length = 0;
  const char* text = lua_tolstring(buffer->L, -1, &length);
  append(*buffer, text, length, -2);
  drop(buffer->L, 1);
}

void luaL_pushresult(luaL_Buffer* buffer) {
  push_text(buffer->L, {buffer->b, buffer->n});
  lua_replace(buffer->L, -2);
}

void luaL_pushresultsize(luaL_Buffer* buffer, size_t size) {
  buffer->n += size;
  luaL_pushresult(buffer);
}

void luaL_addgsub(luaL_Buffer* buffer, const char* text, const char* pattern, const char* replacement) {
  size_t length = std::strlen(pattern);
  for (const char* match; length > 0 && (match = std::strstr(text, pattern)) != nullptr; text = match + length) {
    luaL_addlstring(buffer, text, match - text);
    luaL_addstring(buffer, replacement);
  }
  luaL_addstring(buffer, text);
}

const char* luaL_gsub(lua_State* state, const char* text, const char* pattern, const char* replacement) {
  luaL_Buffer buffer;
  luaL_buffinit(state, &buffer);
  luaL_addgsub(&buffer, text, pattern, replacement);
  luaL_pushresult(&buffer);
  return lua_tostring(state, -1);
}
