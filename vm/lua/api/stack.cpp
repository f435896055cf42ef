// The C API's moves on a stack, and its to-be-closed slots.
#include <algorithm>

#include "vm/lua/api/bridge.h"

using namespace weft;
using namespace weft::lua;
using namespace weft::lua::api;

namespace {

bool must_close_from(const Thread& thread, const Value* first) {
  return !thread.resources.empty() && thread.resources.back().variable >= first;
}

[[gnu::noinline]] void resize(lua_State* state, uint32_t count) {
  Thread& thread = *state->thread;
  while (thread.stack_size() < count) thread.push(Value::nil());
  close_slots_from(state, thread.stack_begin() + count);
  thread.set_stack_size(count);
}

}  // namespace

void api::close_slots_from(lua_State* state, const Value* first) {
  while (must_close_from(stack_of(state), first)) {
    Value resource = state->thread->resources.back().value;
    state->thread->resources.pop_back();
    perform(state, [&](Thread& thread) { return kLanguage.close(thread, resource, Value::nil()); });
  }
}

int lua_gettop(lua_State* state) { return static_cast<int>(stack_of(state).stack_size()); }

int lua_absindex(lua_State* state, int index) {
  return index > 0 || index <= LUA_REGISTRYINDEX ? index : lua_gettop(state) + index + 1;
}

void lua_settop(lua_State* state, int index) {
  Thread& thread = stack_of(state);
  uint32_t count = index >= 0 ? index : thread.stack_size() + index + 1;
  if (count > thread.stack_size() || must_close_from(thread, thread.stack_begin() + count)) return resize(state, count);
  thread.set_stack_size(count);
}

void lua_pushvalue(lua_State* state, int index) { push(state, value_at(state, index)); }

void lua_rotate(lua_State* state, int index, int distance) {
  Value* first = slot_at(state, index);
  Value* end = state->thread->stack_end();
  if (distance == 1) {
    Value carried = end[-1];
    for (Value* slot = first; slot != end; slot++) std::swap(carried, *slot);
  } else if (distance == -1) {
    Value carried = *first;
    for (Value* slot = end; slot-- != first;) std::swap(carried, *slot);
  } else {
    Value* middle = distance >= 0 ? end - distance : first - distance;
    std::reverse(first, middle);
    std::reverse(middle, end);
    std::reverse(first, end);
  }
}

void lua_copy(lua_State* state, int from, int to) {
  Value value = value_at(state, from);
  if (to <= LUA_REGISTRYINDEX) return store(state, to, value);
  *slot_at(state, to) = value;
}

int lua_checkstack(lua_State* state, int count) {
  if (count <= static_cast<int>(Thread::kSpareSlots / 2) && lua_gettop(state) < static_cast<int>(kMaxResults / 2))
    return 1;
  Thread& thread = stack_of(state);
  if (int64_t{count} + thread.stack_size() > static_cast<int64_t>(kMaxResults)) return 0;
  if (&thread == running_thread) return thread.has_room_for(count);
  return (thread.stack_end() + count - thread.fiber.values) * sizeof(Value) <= thread.fiber.limit();
}

void lua_xmove(lua_State* from, lua_State* to, int count) {
  if (from == to) return;
  Thread& source = stack_of(from);
  Thread& target = stack_of(to);
  source.drop(count);
  for (Value value : std::span(source.fiber.find(source.stack_end()), count)) target.push(value);
}

void lua_toclose(lua_State* state, int index) {
  Value* slot = slot_at(state, index);
  if (slot->is_nil_or_false()) return;
  if (metamethod(*state->thread, *slot, Metamethod::Close).is_nil()) {
    lua_pushliteral(state, "variable '(C temporary)' got a non-closable value");
    lua_error(state);
  }
  state->thread->resources.push_back({slot, *slot, &kLanguage});
}

void lua_closeslot(lua_State* state, int index) {
  close_slots_from(state, slot_at(state, index));
  store(state, index, Value::nil());
}
