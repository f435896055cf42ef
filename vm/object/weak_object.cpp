#include "vm/object/weak_object.h"

#include "gc/tracer.h"
#include "gc/verdict.h"
#include "vm/object/space.h"

namespace weft {

namespace {

bool can_vanish(Value value) { return value.is_cell() && !value.is_string(); }

}  // namespace

gc::Weakness weakness_of(Space& space, const Object& object) {
  if (!object.shape->may_have(Override::Mode) || !object.metatable()) return gc::kStrong;
  Value mode = space.override_of(*object.metatable(), Override::Mode);
  if (!mode.is_string()) return gc::kStrong;
  auto has = [&](char letter) { return mode.as_string()->view().find(letter) != std::string_view::npos; };
  return gc::Weakness((has('k') ? gc::kWeakKeys : 0) | (has('v') ? gc::kWeakValues : 0));
}

gc::Weakness weakness_of_object(gc::Heap& heap, gc::Cell& cell) {
  return weakness_of(Space::of(heap), static_cast<Object&>(cell));
}

gc::Weakness trace_weak_object(gc::Cell& cell, gc::Tracer& tracer) {
  auto& object = static_cast<Object&>(cell);
  if (!object.shape->may_have(Override::Mode)) return gc::kStrong;
  gc::Weakness weakness = weakness_of(Space::of(tracer.heap), object);
  if (weakness == gc::kStrong) return weakness;

  tracer.reach(object.shape);
  tracer.reach(object.metatable());
  for (gc::Cell* storage : std::initializer_list<gc::Cell*>{object.elements, &object.annex(), object.hash()})
    if (storage != nullptr && storage != Annex::empty()) tracer.reach_unvisited(*storage);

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
void clear_weak_object(gc::Cell& cell, gc::Verdict& verdict, gc::Weakness sides) {
  auto& object = static_cast<Object&>(cell);
  unsigned weakness = sides & weakness_of_object(verdict.heap, cell);
  if (weakness == gc::kStrong) return;
  verdict.examined += object.elements->capacity + (object.hash() ? object.hash()->entries().size() : 0);
  auto is_dead = [&](Value value) { return can_vanish(value) && !verdict.is_live(*value.as_cell()); };
  Value key, value;
  for (Object::Cursor cursor = 0; object.next(cursor, key, value);)
    if (((weakness & gc::kWeakKeys) && is_dead(key)) || ((weakness & gc::kWeakValues) && is_dead(value)))
      WEFT_CHECK(object.set(Space::of(verdict.heap), key, Value::nil()));
}

}  // namespace weft
