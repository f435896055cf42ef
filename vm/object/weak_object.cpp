#include "vm/object/weak_object.h"

#include "gc/tracer.h"
#include "vm/object/space.h"

namespace weft {

namespace {

bool can_vanish(Value value) { return value.is_cell() && !value.is_string(); }

}  // namespace

gc::Weakness weakness_of(Space& space, const Object& object) {
  if (!object.metatable || !object.shape->may_have(Override::Mode)) return gc::kStrong;
  Value mode = space.override_of(*object.metatable, Override::Mode);
  if (!mode.is_string()) return gc::kStrong;
  auto has = [&](char letter) { return mode.as_string()->view().find(letter) != std::string_view::npos; };
  return gc::Weakness((has('k') ? gc::kWeakKeys : 0) | (has('v') ? gc::kWeakValues : 0));
}

gc::Weakness trace_weak_object(gc::Cell& cell, gc::Tracer& tracer) {
  auto& object = static_cast<Object&>(cell);
  if (!object.shape->may_have(Override::Mode)) return gc::kStrong;
  gc::Weakness weakness = weakness_of(Space::of(tracer.heap), object);
  if (weakness == gc::kStrong) return weakness;

  tracer.reach(object.shape);
  tracer.reach(object.metatable);
  if (object.elements != &SlotArray::kEmpty) tracer.reach_unvisited(*object.elements);
  if (object.overflow) tracer.reach_unvisited(*object.overflow);
  if (object.hash) tracer.reach_unvisited(*object.hash);

  Value key, value;
  for (Object::Cursor cursor = 0; object.next(cursor, key, value);) {
    bool key_is_weak = (weakness & gc::kWeakKeys) && can_vanish(key);
    bool value_is_weak = (weakness & gc::kWeakValues) && can_vanish(value);
    if (key.is_cell() && !key_is_weak) tracer.reach(key.as_cell());
    if (!value.is_cell() || value_is_weak) continue;
    if (key_is_weak)
      tracer.reach_if_live(*key.as_cell(), *value.as_cell());
    else
      tracer.reach(value.as_cell());
  }
  return weakness;
}

// Storing nil allocates nothing, and is noticed like any other store.
void clear_weak_object(gc::Cell& cell, gc::Tracer& tracer, gc::Weakness weakness) {
  auto& object = static_cast<Object&>(cell);
  auto is_dead = [&](Value value) { return can_vanish(value) && !tracer.is_live(*value.as_cell()); };
  Value key, value;
  for (Object::Cursor cursor = 0; object.next(cursor, key, value);)
    if (((weakness & gc::kWeakKeys) && is_dead(key)) || ((weakness & gc::kWeakValues) && is_dead(value)))
      WEFT_CHECK(object.set(Space::of(tracer.heap), key, Value::nil()));
}

}  // namespace weft
