#include "vm/lua/api/library_functions.h"

#include <algorithm>
#include <utility>

#include "vm/lua/library/parts.h"

namespace weft::lua::api {
namespace {

constexpr size_t kCapacity = 320;  // Above the number of Lua's built-ins.

constinit std::array<std::atomic<const Builtin*>, kCapacity> builtins{};

int return_all(lua_State* state, int /*status*/, lua_KContext) { return lua_gettop(state); }

// As with any C function that is called directly, the arguments and upvalues are those of the frame that is running.
[[gnu::noinline]] int call_builtin(lua_State* state, CFunction stand_in) {
  const Builtin& builtin = *builtin_behind(stand_in);
  int upvalue_count = 0;
  while (builtin.shows_captures && !lua_isnone(state, lua_upvalueindex(upvalue_count + 1)))
    lua_pushvalue(state, lua_upvalueindex(++upvalue_count));
  lua_pushcclosure(state, stand_in, upvalue_count);
  lua_insert(state, 1);
  lua_callk(state, lua_gettop(state) - 1, LUA_MULTRET, 0, return_all);
  return lua_gettop(state);
}

template <size_t kIndex>
int stand_in(lua_State* state) {
  return call_builtin(state, stand_in<kIndex>);
}

constexpr auto kStandIns = []<size_t... kIndex>(std::index_sequence<kIndex...>) {
  return std::array<CFunction, kCapacity>{stand_in<kIndex>...};
}(std::make_index_sequence<kCapacity>());

// Makes the samples that State::specimen_of gives. C may bring a function from another state into one that has not
// opened that function's library.
void make_specimens(Thread& thread) {
  Object& unused = *new_table(thread);
  for (auto* add : {add_base, add_collectgarbage, add_string_patterns}) add(thread, unused);
  for (auto* open : {open_math, open_utf8}) open(thread);
  open_os(thread, nullptr);
  if (get_field(thread, *Realm::of(thread).registry, LUA_FILEHANDLE).is_nil()) open_io(thread);
}

}  // namespace

CFunction stand_in_for(const Builtin& builtin) {
  for (size_t index = 0; index < kCapacity; index++) {
    const Builtin* holder = nullptr;
    if (builtins[index].compare_exchange_strong(holder, &builtin) || holder == &builtin) return kStandIns[index];
  }
  return nullptr;
}

const Builtin* builtin_behind(CFunction function) {
  for (size_t index = 0; index < kCapacity && builtins[index] != nullptr; index++)
    if (kStandIns[index] == function) return builtins[index];
  return nullptr;
}

Function* function_of(Thread& thread, const Builtin& builtin) {
  State& state = State::of(thread);
  if (state.specimen_of(builtin) == nullptr) make_specimens(thread);
  Function* specimen = state.specimen_of(builtin);
  return specimen != nullptr ? specimen : new_builtin(thread, builtin);
}

}  // namespace weft::lua::api
