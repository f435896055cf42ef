// The C API's tables, userdata and metatables.
#include <algorithm>

#include "vm/lua/api/bridge.h"
#include "vm/lua/library/debug.h"

using namespace weft;
using namespace weft::lua;
using namespace weft::lua::api;

namespace {

Value globals_of(lua_State* state) { return state->registry->get_integer(LUA_RIDX_GLOBALS); }

WEFT_INLINE Object& table_at(lua_State* state, int index) { return *value_at(state, index).as_object(); }

WEFT_INLINE String* name_for(lua_State* state, const char* text) {
  String* name = state->bridge->name_for(text);
  if (name == nullptr) fail_for_memory(state);
  return name;
}

Value get_fully(lua_State* state, Value receiver, Value key) {
  return perform(state, [&](Thread& thread) { return get(thread, receiver, key); });
}

WEFT_INLINE Value get_raw(const Object& table, Value key) {
  if (key.is_integer()) return table.get_integer(key.as_integer());
  return key.is_string() ? raw_field(table, key.as_string()) : table.get(key);
}

WEFT_INLINE Value get_value(lua_State* state, Value receiver, Value key) {
  if (receiver.is_object()) {
    Object& table = *receiver.as_object();
    Value value = get_raw(table, key);
    if (!value.is_nil() || !table.shape->has(Shape::kHasMetatable)) return value;
  }
  return get_fully(state, receiver, key);
}

void remember_slot(lua_State* state, Value receiver, const char* text, String* name) {
  if (!receiver.is_object() || !name->is_interned()) return;
  const Shape* shape = receiver.as_object()->shape;
  if (int32_t slot = shape->find(name); slot != Shape::kNoSlot)
    state->bridge->recent_name(text) = {name, shape, static_cast<uint32_t>(slot)};
}

[[gnu::noinline]] int search_and_push(lua_State* state, Value receiver, const char* text) {
  String* name = name_for(state, text);
  remember_slot(state, receiver, text, name);
  return push_typed(state, get_value(state, receiver, name));
}

WEFT_INLINE int push_named(lua_State* state, Value receiver, const char* text) {
  const RecentName& recent = state->bridge->recent_name(text);
  if (receiver.is_object() && receiver.as_object()->shape == recent.shape && recent.is_spelled(text)) {
    if (Value value = receiver.as_object()->slot(recent.slot).get(); !value.is_nil()) return push_typed(state, value);
  }
  return search_and_push(state, receiver, text);
}

WEFT_INLINE bool takes_any_store(Value receiver) {
  return receiver.is_object() && !receiver.as_object()->shape->may_have(Override::NewIndex);
}

// These three pop the value.
void set_fully(lua_State* state, Value receiver, Value key, bool is_spelled = false) {
  Value value = value_at(state, -1);
  perform(state, [&](Thread& thread) { return kLanguage.set(thread, receiver, key, value, is_spelled); });
  drop(state, 1);
}

[[gnu::noinline]] void search_and_set(lua_State* state, Value receiver, const char* text) {
  String* name = name_for(state, text);
  remember_slot(state, receiver, text, name);
  if (ForeignFunction* foreign = ForeignFunction::of(value_at(state, -1))) foreign->suggest_name(name->view());
  if (!name->is_interned() || !takes_any_store(receiver)) return set_fully(state, receiver, name, name->is_interned());
  receiver.as_object()->set_name(state->bridge->runtime, name, pop(state));
}

WEFT_INLINE void set_named(lua_State* state, Value receiver, const char* text) {
  const RecentName& recent = state->bridge->recent_name(text);
  const Value* value = plain_slot_at(state, -1);
  if (value == nullptr || value->is_function() || !takes_any_store(receiver))
    return search_and_set(state, receiver, text);
  Object& table = *receiver.as_object();
  bool is_noticed = table.shape->has(Shape::kWatched) || table.shape->has(Shape::kIsMetatable);
  if (is_noticed || table.shape != recent.shape || !recent.is_spelled(text))
    return search_and_set(state, receiver, text);
  table.set_slot(state->bridge->runtime.heap, recent.slot, state->thread->pop());
}

WEFT_INLINE void set_raw(lua_State* state, Object& table, Value key) {
  Value value = pop(state);
  if (key.is_nil() || key.is_float()) [[unlikely]]
    return perform(state, [&](Thread& thread) { return raw_set(thread, table, key, value); });
  if (!table.set_computed(state->bridge->runtime, key, value)) fail_for_memory(state);
}

// Without this, a C function that never calls a script would keep every value with a finalizer that it drops.
WEFT_COLD void finalize_if_due(lua_State* state) {
  Runtime& runtime = state->bridge->runtime;
  if (!runtime.heap.has_finalization_queue()) return;
  enter(state, [&](Thread& thread) { runtime.collect(thread, gc::Collection::Scheduled); });
}

}  // namespace

int lua_getglobal(lua_State* state, const char* name) { return push_named(state, globals_of(state), name); }
int lua_getfield(lua_State* state, int index, const char* name) {
  return push_named(state, value_at(state, index), name);
}

int lua_gettable(lua_State* state, int index) {
  Value value = get_value(state, value_at(state, index), value_at(state, -1));
  *slot_at(state, -1) = value;
  return type_of(value);
}

int lua_geti(lua_State* state, int index, lua_Integer key) {
  return push_typed(state, get_value(state, value_at(state, index), Value::integer(key)));
}

int lua_rawget(lua_State* state, int index) {
  Object& table = table_at(state, index);
  return push_typed(state, get_raw(table, pop(state)));
}

int lua_rawgeti(lua_State* state, int index, lua_Integer key) {
  return push_typed(state, table_at(state, index).get_integer(key));
}

int lua_rawgetp(lua_State* state, int index, const void* key) {
  return push_typed(state, table_at(state, index).get(Value::pointer(key)));
}

void lua_setglobal(lua_State* state, const char* name) { set_named(state, globals_of(state), name); }
void lua_setfield(lua_State* state, int index, const char* name) { set_named(state, value_at(state, index), name); }

void lua_settable(lua_State* state, int index) {
  Value receiver = value_at(state, index);
  if (takes_any_store(receiver)) return lua_rawset(state, index);
  set_fully(state, receiver, value_at(state, -2));
  drop(state, 1);
}

void lua_seti(lua_State* state, int index, lua_Integer key) {
  Value receiver = value_at(state, index);
  if (takes_any_store(receiver)) return lua_rawseti(state, index, key);
  set_fully(state, receiver, Value::integer(key));
}

void lua_rawset(lua_State* state, int index) {
  ForeignFunction* foreign = ForeignFunction::of(value_at(state, -1));
  if (foreign != nullptr && value_at(state, -2).is_string())
    foreign->suggest_name(value_at(state, -2).as_string()->view());
  set_raw(state, table_at(state, index), value_at(state, -2));
  drop(state, 1);
}

void lua_rawseti(lua_State* state, int index, lua_Integer key) {
  Object& table = table_at(state, index);
  if (!table.set_integer(state->bridge->runtime, key, pop(state))) fail_for_memory(state);
}

void lua_rawsetp(lua_State* state, int index, const void* key) {
  set_raw(state, table_at(state, index), Value::pointer(key));
}

int lua_next(lua_State* state, int index) {
  Object& table = table_at(state, index);
  Value key = pop(state);
  std::optional<Object::Cursor> cursor = key.is_nil() ? 0 : table.cursor_after(key);
  if (!cursor) fail(state, [](Thread& thread) { return raise_message(thread, "invalid key to 'next'"); });
  Value value;
  if (!table.next(*cursor, key, value)) return 0;
  push(state, key);
  push(state, value);
  return 1;
}

void lua_createtable(lua_State* state, int element_count, int name_count) {
  Object* table = new_table(*state->thread, std::clamp<int>(name_count, 0, Shape::kMaxInlineSlots));
  if (element_count > 0 && !table->reserve_elements(state->bridge->runtime, element_count)) fail_for_memory(state);
  push_new(state, table);
  if (is_poll_due(state)) [[unlikely]]
    finalize_if_due(state);
}

void* lua_newuserdatauv(lua_State* state, size_t size, int value_count) {
  Userdata* userdata = Userdata::create(state->bridge->runtime, size, value_count);
  if (userdata == nullptr) fail_for_memory(state);
  push_new(state, userdata);
  if (is_poll_due(state)) [[unlikely]]
    finalize_if_due(state);
  return userdata->data();
}

int lua_getiuservalue(lua_State* state, int index, int number) {
  if (const Slot* slot = find_user_value(value_at(state, index), number)) return push_typed(state, slot->get());
  lua_pushnil(state);
  return LUA_TNONE;
}

int lua_setiuservalue(lua_State* state, int index, int number) {
  Value holder = value_at(state, index);
  Slot* slot = find_user_value(holder, number);
  Value value = pop(state);
  if (slot != nullptr) slot->set(state->bridge->runtime.heap, *holder.as_cell(), value);
  return slot != nullptr;
}

int lua_getmetatable(lua_State* state, int index) {
  Object* metatable = state->bridge->runtime.metatable_of(value_at(state, index));
  if (metatable != nullptr) push(state, metatable);
  return metatable != nullptr;
}

int lua_setmetatable(lua_State* state, int index) {
  Value subject = value_at(state, index);
  Value metatable = pop(state);
  state->bridge->runtime.set_metatable_of(subject, metatable.is_object() ? metatable.as_object() : nullptr);
  return 1;
}
