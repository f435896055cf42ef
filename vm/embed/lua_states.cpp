// The two functions of Lua's C API that make a state. Each state is a runtime of its own.
#include <cstdio>

#include "vm/embed/runtime.h"
#include "vm/lua/api/bridge.h"

using namespace weft;

namespace {

int report_panic(lua_State* state) {
  const char* message = lua_tostring(state, -1);
  std::fprintf(stderr, "PANIC: unprotected error in call to Lua API (%s)\n",
               message != nullptr ? message : "error object is not a string");
  return 0;
}

lua_State* create_state() {
  std::shared_ptr<embed::Runtime> runtime = embed::Runtime::create();
  if (!runtime) return nullptr;
  lua::State::install(runtime->core());
  Thread& thread = *runtime->core().main_thread;
  lua::State::of(thread).is_made_by_c = true;
  lua::api::Bridge& bridge = lua::api::Bridge::of(thread);
  bridge.owner = runtime;
  return bridge.current();
}

}  // namespace

lua_State* luaL_newstate() {
  lua_State* state = create_state();
  if (state != nullptr) lua_atpanic(state, report_panic);
  return state;
}

lua_State* lua_newstate(lua_Alloc allocator, void* data) {
  lua_State* state = create_state();
  if (state == nullptr) return nullptr;
  lua_setwarnf(state, nullptr, nullptr);
  lua::api::Bridge& bridge = *state->bridge;
  bridge.allocator.function = allocator;
  bridge.allocator.data = data;
  if (bridge.runtime.heap.set_sponsor(&bridge.allocator)) return state;
  lua_close(state);
  return nullptr;
}
