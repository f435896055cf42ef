// Names, the hash part, metatables and traversal. elements.cpp has the integer keys.
#include "vm/object/object.h"

#include <cmath>

#include "vm/object/access_plan.h"
#include "vm/object/space.h"
#include "vm/object/watch.h"

namespace weft {

namespace {

// Each part has its own range of cursors, so that a cursor keeps its meaning when an earlier part grows.
constexpr Object::Cursor kFirstSlot = uint64_t{1} << 32;
constexpr Object::Cursor kFirstEntry = uint64_t{2} << 32;

WEFT_INLINE Value normalized(Value key) {
  int64_t integer;
  return key.is_float() && float_to_integer(key.as_float(), integer) ? Value::integer(integer) : key;
}

WEFT_INLINE bool is_name(Value key) { return key.is_string() && key.as_string()->is_interned(); }

}  // namespace

// A watched object takes a new shape too: code may have drawn conclusions from the old one.
void Object::leave_watched_shape(Space& space, Shape* replacement) {
  Shape& old = *shape;
  change_shape(space.heap, replacement);
  shape->watch = std::exchange(old.watch, nullptr);
  old.flags |= Shape::kRetired;
  shape->watch->reshaping.fire();
}

void Object::take_on(Space& space, OverrideSet override_set) {
  if (!shape->has(Shape::kWatched)) return extend_to(space, space.behaviors.shape_with(*shape, override_set));
  Shape* replacement = space.shapes.watched_copy(*shape, space.behaviors.behavior_for(override_set));
  if (replacement->lacks_metatable_slot()) space.shapes.add_watched_name(*replacement, space.metatable_name());
  if (replacement->overflow_capacity() > annex().overflow_capacity())
    resize_overflow(space.heap, replacement->overflow_capacity());
  leave_watched_shape(space, replacement);
}

Object* Object::create(Space& space, uint32_t inline_capacity) {
  return create(space, space.shapes.empty(std::min(inline_capacity, Shape::kMaxInlineSlots)));
}

Object* Object::create(Space& space, Shape* shape) {
  Object* object = initialize(space.heap.allocate_unfilled(bytes_for(shape->inline_capacity)), shape);
  if (uint32_t capacity = shape->overflow_capacity()) object->resize_overflow(space.heap, capacity);
  return object;
}

Value Object::get(Value key) const {
  if (is_name(key)) return get_name(key.as_string());
  key = normalized(key);
  if (key.is_integer()) return get_integer(key.as_integer());
  const HashPart::Entry* entry = hash() ? hash()->find(key) : nullptr;
  return entry ? entry->value.get() : Value::nil();
}

bool Object::set(Space& space, Value key, Value value) {
  WEFT_ASSERT(!key.is_nil() && !(key.is_float() && std::isnan(key.as_float())));
  if (is_name(key)) return store_name(space, key.as_string(), shape->find(key.as_string()), value);
  key = normalized(key);
  return key.is_integer() ? set_integer(space, key.as_integer(), value) : set_hashed(space, key, value);
}

bool Object::set_computed(Space& space, Value key, Value value) {
  if (!is_name(key)) return set(space, key, value);
  String* name = key.as_string();
  int32_t index = shape->find(name);
  constexpr uint8_t kUnlikeRecord = Shape::kHashedNames | Shape::kWatched | Shape::kRetired;
  if (index == Shape::kNoSlot && (shape->flags & kUnlikeRecord) == 0 && name->is_spelled() && !value.is_nil()) {
    if (Shape* next = space.shapes.try_with_copied_name(*shape, name)) {
      index = static_cast<int32_t>(shape->slot_count);
      extend_to(space, next);
    }
  }
  return store_name(space, name, index, value);
}

void Object::set_name(Space& space, String* name, Value value) {
  WEFT_ASSERT(name->is_interned());
  int32_t index = shape->find(name);
  // A slot for a hashed name that was just cleared would send a traversal back among the slots.
  bool stays_hashed = index == Shape::kNoSlot && shape->has(Shape::kHashedNames) &&
                      (value.is_nil() || (hash() && hash()->find_name(name)));
  if (index == Shape::kNoSlot && !stays_hashed && add_slot(space, name))
    index = static_cast<int32_t>(shape->slot_count - 1);
  if (!store_name(space, name, index, value)) give_up_for_lack_of_memory();
}

bool Object::add_slot(Space& space, String* name) {
  refresh_shape(space);
  if (!shape->has(Shape::kWatched)) {
    Shape* next = space.shapes.try_with_name(*shape, name);
    if (next) extend_to(space, next);
    return next != nullptr;
  }
  if (shape->slot_count >= Shape::kMaxWatchedSlots) return false;
  space.shapes.add_watched_name(*shape, name);
  extend_to(space, shape);
  return true;
}

void Object::extend_to(Space& space, Shape* next) {
  change_shape(space.heap, next);
  uint32_t capacity = next->overflow_capacity();
  if (capacity != 0 && capacity > annex().overflow_capacity()) resize_overflow(space.heap, capacity);
}

bool Object::store_name(Space& space, String* name, int32_t index, Value value) {
  WEFT_ASSERT(index == shape->find(name));
  auto store = [&] {
    if (index == Shape::kNoSlot) return set_hashed(space, name, value);
    set_slot(space.heap, index, value);
    return true;
  };
  bool is_override_in_use = name->override_bit() != 0 && shape->has(Shape::kIsMetatable);
  if (!is_override_in_use && !shape->has(Shape::kWatched)) return store();

  Value old = index == Shape::kNoSlot ? get_name(name) : slot(index).get();
  if (old.is_identical(value)) return true;
  OverrideSet before = is_override_in_use ? space.behaviors.overrides_of(*this) : OverrideSet{};
  if (!store()) return false;
  if (is_override_in_use) space.behaviors.metatable_changed(before, space.behaviors.overrides_of(*this));
  // A variable is declared before it is given its value, which may then be the only one that it ever has.
  bool was_unset = old.is_nil() || old.is_undefined();
  if (shape->watch) shape->watch->value_changed(name, was_unset, index == Shape::kNoSlot);
  return true;
}

bool Object::set_hashed(Space& space, Value key, Value value) {
  HashPart::Entry* entry = hash() ? hash()->find(key) : nullptr;
  if (!entry) return value.is_nil() || add_hashed(space, key, value);
  if (value.is_nil())
    hash()->remove(space.heap, *entry);
  else
    hash()->set_value(space.heap, *entry, value);
  return true;
}

bool Object::add_hashed(Space& space, Value key, Value value) {
  if (is_name(key) && !shape->has(Shape::kHashedNames))
    change_shape(space.heap, space.shapes.with_flag(*shape, Shape::kHashedNames));
  if (hash() && hash()->add(space.heap, key, value)) return true;

  if (hash() && hash()->index_count() > 0 && HashPart::is_index(key)) {
    if (!rebalance(space, key.as_integer())) return false;
    if (key.payload() < elements->capacity) return set_integer(space, key.as_integer(), value);
    if (hash() && hash()->add(space.heap, key, value)) return true;
  }
  // Half as much again leaves a table whose keys come and go time to pay for the copy.
  size_t size = hash() ? hash()->size() : 0;
  return resize_hash(space, size + size / 2 + 1) && hash()->add(space.heap, key, value);
}

bool Object::resize_hash(Space& space, size_t entry_count) {
  HashPart* replacement =
      hash() ? hash()->move_to_new(space.heap, entry_count) : HashPart::create(space.heap, entry_count);
  if (replacement) set_hash(space.heap, replacement);
  return replacement != nullptr;
}

void Object::set_hash(gc::Heap& heap, HashPart* replacement) {
  if (&annex() == Annex::empty()) resize_overflow(heap, 0);
  heap.will_replace(annex(), hash(), replacement);
  annex().hash = replacement;
}

void Object::resize_overflow(gc::Heap& heap, uint32_t capacity) {
  Annex* replacement = Annex::create(heap, capacity, annex());
  if (elements != &annex()) return elements->set_annex(heap, replacement);
  heap.will_change(*this);
  elements = replacement;
}

bool Object::next(Cursor& cursor, Value& key, Value& value) const {
  for (; cursor < elements->capacity; cursor++) {
    if ((*elements)[cursor].is_nil()) continue;
    key = Value::integer(static_cast<int64_t>(cursor));
    value = (*elements)[cursor++].get();
    return true;
  }
  for (cursor = std::max(cursor, kFirstSlot); cursor < kFirstSlot + shape->slot_count; cursor++) {
    auto index = static_cast<uint32_t>(cursor);
    if (slot(index).is_nil() || index == shape->metatable_slot) continue;
    key = shape->name_at(index);
    value = slot(index).get();
    cursor++;
    return true;
  }
  if (!hash()) return false;
  auto entries = hash()->entries();
  for (cursor = std::max(cursor, kFirstEntry + hash()->first_present()); cursor < kFirstEntry + entries.size();) {
    const HashPart::Entry& entry = entries[cursor++ - kFirstEntry];
    if (entry.is_removed()) continue;
    key = entry.key.get();
    value = entry.value.get();
    return true;
  }
  return false;
}

std::optional<Object::Cursor> Object::cursor_after(Value key) const {
  if (key.is_nil()) return 0;
  key = normalized(key);
  if (key.is_integer() && key.payload() < elements->capacity) return key.payload() + 1;
  if (is_name(key))
    if (int32_t index = shape->find(key.as_string()); index != Shape::kNoSlot) return kFirstSlot + index + 1;
  if (!hash()) return std::nullopt;
  const HashPart::Entry* entry = hash()->find(key);
  if (!entry) entry = hash()->find_removed(key);
  if (!entry) return std::nullopt;
  return kFirstEntry + (entry - hash()->entries().data()) + 1;
}

void Object::set_metatable(Space& space, Object* replacement) {
  uint8_t overrides = replace_metatable(space, replacement);
  if (overrides & override_bit(Override::Finalize)) space.heap.mark_for_finalization(*this);
  if (overrides & override_bit(Override::Mode)) space.heap.note_weak_holder(*this);
}

uint8_t Object::replace_metatable(Space& space, Object* replacement) {
  WEFT_ASSERT(shape->object_class == nullptr);
  if (!replacement && !metatable()) return 0;
  OverrideSet override_set{};
  if (replacement) {
    replacement->use_as_metatable(space);
    take_on(space, override_set = space.behaviors.overrides_of(*replacement));
  } else {
    drop_behavior(space);
  }
  set_slot(space.heap, shape->metatable_slot, replacement ? Value(replacement) : Value::nil());
  return override_set.overrides;
}

void Object::drop_behavior(Space& space) {
  if (shape->has(Shape::kWatched))
    leave_watched_shape(space, space.shapes.watched_copy(*shape, nullptr));
  else
    change_shape(space.heap, space.shapes.with_behavior(*shape, nullptr));
}

void Object::use_as_metatable(Space& space) {
  if (!shape->has(Shape::kIsMetatable)) change_shape(space.heap, space.shapes.with_flag(*shape, Shape::kIsMetatable));
}

void Object::refresh_shape(Space& space) {
  if (!shape->has(Shape::kRetired)) return;
  WEFT_ASSERT(shape->object_class == nullptr);  // An instance's behavior lasts as long as its prototype.
  take_on(space, space.behaviors.overrides_of(*metatable()));
}

}  // namespace weft
