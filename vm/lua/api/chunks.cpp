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
  int outcome = call.attempt(read_pieces);
  reading.state->bridge->turns.give_to_caller();
  if (outcome != ForeignCall::kUnwound) return Value::absent();
  stack_of(reading.state).pop_to(end);
  thread.move_in();
  return catcher.recover();
}

// Compiles on the fiber, since the host's stack may be a small one. Nothing is raised, not even for a lack of memory.
template <class Load>
int load_and_push(lua_State* state, Load load) {
  Loaded loaded;
  enter(state, [&](Thread& thread) { loaded = load(thread); });
  Runtime& runtime = state->bridge->runtime;
  String* error = loaded.function != nullptr ? nullptr : runtime.string(loaded.error);
  if (loaded.function == nullptr && error == nullptr) error = State::of(*state->thread).memory_error();
  push(state, error != nullptr ? Value(error) : Value(loaded.function));
  if (is_poll_due(state)) collect_quietly(state, gc::Collection::Scheduled);
  if (error == nullptr) return LUA_OK;
  if (status_of_error(error) == LUA_ERRMEM) return LUA_ERRMEM;
  return loaded.is_unreadable ? LUA_ERRFILE : LUA_ERRSYNTAX;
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
  if (!state->bridge->runtime.heap.could_fit(size)) collect_quietly(state, gc::Collection::Full);
  return load_and_push(state, [&](Thread& thread) {
    if (!thread.runtime->heap.could_fit(size)) return Loaded{.error = "not enough memory"};
    return load_chunk(thread, {bytes, bytes + size}, name ? name : "?", mode ? mode : "bt");
  });
}

int luaL_loadstring(lua_State* state, const char* text) {
  return luaL_loadbufferx(state, text, std::strlen(text), text, nullptr);
}

int luaL_loadfilex(lua_State* state, const char* path, const char* mode) {
  return load_and_push(state, [&](Thread& thread) { return load_file(thread, path, mode ? mode : "bt"); });
}

int lua_dump(lua_State* state, lua_Writer writer, void* data, int strip) {
  Value function = value_at(state, -1);
  if (!function.is_function() || !can_dump(*function.as_function())) return 1;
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
