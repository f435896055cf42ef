// Loading and dumping chunks through the C API.
#include <cstring>

#include "vm/lua/api/bridge.h"
#include "vm/lua/load.h"

using namespace weft;
using namespace weft::lua;
using namespace weft::lua::api;

namespace {

struct Reading {
  lua_State* state;
  lua_Reader reader;
  void* data;
  std::string bytes = {};
};

int read_pieces(lua_State* current) {
  auto& reading = *std::bit_cast<Reading*>(current->call->context);
  size_t size = 0;
  while (const char* piece = reading.reader(reading.state, reading.data, &size)) {
    if (size == 0) break;
    if (reading.bytes.size() + size > String::kMaxLength) fail_for_memory(current);
    reading.bytes.append(piece, size);
  }
  return 0;
}

// The reader uses its caller's frame, and may raise an error. Returns that, or absent.
Value read_chunk(Thread& thread, Reading& reading) {
  Thread& owner = stack_of(reading.state);
  Value* end = owner.stack_end();
  NoYieldScope no_yield(thread);
  Catcher catcher(thread);
  ForeignCall call(reading.state->bridge->current());
  call.context = std::bit_cast<lua_KContext>(&reading);
  if (call.attempt(read_pieces) != ForeignCall::kUnwound) return Value::absent();
  stack_of(reading.state).pop_to(end);
  thread.move_in();
  return catcher.recover();
}

int push_loaded(lua_State* state, const Loaded& loaded) {
  if (loaded.function != nullptr) {
    push_new(state, loaded.function);
    return LUA_OK;
  }
  push_text(state, loaded.error);
  return LUA_ERRSYNTAX;
}

}  // namespace

int lua_load(lua_State* state, lua_Reader reader, void* data, const char* name, const char* mode) {
  Reading reading{state, reader, data};
  Value error;
  enter(state, [&](Thread& thread) { error = read_chunk(thread, reading); });
  if (error.is_absent()) return luaL_loadbufferx(state, reading.bytes.data(), reading.bytes.size(), name, mode);
  push(state, error);
  return status_of_error(error);
}

int luaL_loadbufferx(lua_State* state, const char* bytes, size_t size, const char* name, const char* mode) {
  return push_loaded(state, load_chunk(*state->thread, {bytes, bytes + size}, name ? name : "?", mode ? mode : "bt"));
}

int luaL_loadstring(lua_State* state, const char* text) {
  return luaL_loadbufferx(state, text, std::strlen(text), text, nullptr);
}

int luaL_loadfilex(lua_State* state, const char* path, const char* mode) {
  Loaded loaded = load_file(*state->thread, path, mode ? mode : "bt");
  int status = push_loaded(state, loaded);
  bool is_unreadable = loaded.error.starts_with("cannot open ") || loaded.error.starts_with("cannot read ");
  return is_unreadable ? LUA_ERRFILE : status;
}

int lua_dump(lua_State* state, lua_Writer writer, void* data, int strip) {
  Value function = value_at(state, -1);
  if (!function.is_function() || !function.as_function()->executable->is_script()) return 1;
  // The writer may raise an error, and may move what is on the stack, so the registry holds the bytes.
  push(state, perform(state, [&](Thread& thread) {
         return make_string(thread, dump_function(thread, *function.as_function(), strip != 0));
       }));
  std::string_view bytes = value_at(state, -1).as_string()->view();
  lua_rawsetp(state, LUA_REGISTRYINDEX, &state->call);
  int status = writer(state, bytes.data(), bytes.size(), data);
  lua_pushnil(state);
  lua_rawsetp(state, LUA_REGISTRYINDEX, &state->call);
  return status;
}
