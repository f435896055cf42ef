// A table, or an object: a shape with its slots for names, dense elements for small integers, and a hash part for the
// rest. A key is in exactly one of the three. Nil means absent everywhere.
//
// All access here is raw. A key is never nil or NaN when stored; a float key that is an integer is that integer.
#pragma once

#include <optional>

#include "vm/object/hash_part.h"
#include "vm/object/shape.h"
#include "vm/object/slot_array.h"

namespace weft {

class Space;
struct OverrideSet;

class Object : public gc::Cell {
 public:
  // A place in a traversal: elements, then slots, then the hash part. Among the elements it is simply the next index.
  using Cursor = uint64_t;

  static constexpr size_t bytes_for(size_t inline_capacity) { return sizeof(Object) + inline_capacity * sizeof(Slot); }
  // The shape must need no annex.
  WEFT_INLINE static Object* initialize(void* memory, Shape* shape) {
    Object* object = initialize_header(memory, shape, CellKind::Object, shape->inline_capacity);
    fill_with_nil(object->inline_slots(), shape->inline_capacity);
    return object;
  }
  WEFT_INLINE static Object* initialize_header(void* memory, Shape* shape, CellKind kind, size_t inline_capacity = 0) {
    WEFT_ASSERT(inline_capacity == shape->inline_capacity);
    auto* object = static_cast<Object*>(memory);
    static_cast<gc::Cell&>(*object) = new_header(kind, inline_capacity);
    object->shape = shape;
    object->elements = Annex::empty();
    return object;
  }
  static Object* create(Space& space, uint32_t inline_capacity = 0);
  static Object* create(Space& space, Shape* shape);

  Value get(Value key) const;
  // For an interned string.
  WEFT_INLINE Value get_name(const String* name) const {
    WEFT_ASSERT(name->is_interned());
    if (int32_t index = shape->find(name); index != Shape::kNoSlot) return slot(index).get();
    const HashPart::Entry* entry = hash() ? hash()->find_name(name) : nullptr;
    return entry ? entry->value.get() : Value::nil();
  }
  WEFT_INLINE Value get_integer(int64_t key) const {
    return static_cast<uint64_t>(key) < elements->capacity ? (*elements)[key].get() : get_sparse(key);
  }

  // False means that there was no memory to grow. An integer key never changes the shape or fires a watchpoint.
  [[nodiscard]] bool set(Space& space, Value key, Value value);
  [[nodiscard]] WEFT_INLINE bool set_integer(Space& space, int64_t key, Value value);
  // For an interned name that a program spells out. Unlike `set`, this gives a new name a slot, even for nil.
  void set_name(Space& space, String* name, Value value);
  // For a key that a program computes. A table that is filled like a record takes the shape of one.
  [[nodiscard]] bool set_computed(Space& space, Value key, Value value);
  [[nodiscard]] bool reserve_elements(Space& space, size_t last_index);

  // An n such that n is 0 or present, and n + 1 is absent.
  WEFT_INLINE int64_t border() {
    uint32_t hint = elements->border_hint;
    if (hint + 1 < elements->capacity && (*elements)[hint + 1].is_nil() && (hint == 0 || !(*elements)[hint].is_nil()))
      return hint;
    return find_border();
  }
  int64_t find_border();

  // Finds the first entry at or after the cursor, and steps past it. Any cursor is safe.
  bool next(Cursor& cursor, Value& key, Value& value) const;
  std::optional<Cursor> cursor_after(Value key) const;  // Also for a key that was cleared during the traversal.

  // For an Instance, this is its prototype.
  WEFT_INLINE Object* metatable() const {
    uint32_t index = shape->metatable_slot;
    return index != Shape::kNoMetatableSlot ? slot(index).as_address<Object>() : shape->prototype;
  }
  // For a table. Null removes it. Marks the object for finalization if the metatable has the Finalize override.
  void set_metatable(Space& space, Object* replacement);
  // Like `set_metatable`, but marks nothing. Returns the new metatable's overrides.
  uint8_t replace_metatable(Space& space, Object* replacement);
  void refresh_shape(Space& space);     // Moves the object to a current shape, if its shape is retired.
  void use_as_metatable(Space& space);  // From now on, stores to its overrides are noticed.

  void change_shape(gc::Heap& heap, Shape* replacement) {
    heap.will_change(*this);
    shape = replacement;
  }
  // Stores to the name's slot `index`, or to the hash part if that is kNoSlot. Invalidates what relied on it.
  bool store_name(Space& space, String* name, int32_t index, Value value);

  Slot* inline_slots() const { return reinterpret_cast<Slot*>(const_cast<Object*>(this) + 1); }
  uint32_t inline_capacity() const { return detail; }
  Slot& slot(uint32_t index) const {
    return index < inline_capacity() ? inline_slots()[index] : annex().overflow()[index - inline_capacity()];
  }
  WEFT_INLINE void set_slot(gc::Heap& heap, uint32_t index, Value value) {
    slot(index).set(heap, index < inline_capacity() ? static_cast<gc::Cell&>(*this) : annex(), value);
  }

  Annex& annex() const { return *elements->annex; }
  HashPart* hash() const { return annex().hash; }  // Or null.
  void resize_overflow(gc::Heap& heap, uint32_t capacity);
  // For a new object that has none yet.
  void give_elements(SlotArray& array) {
    WEFT_ASSERT(!is_counted() && elements->capacity == 0);
    array.annex = &annex();
    elements = &array;
  }

  Value value() { return {shape->object_class ? Tag::Instance : Tag::Object, reinterpret_cast<uint64_t>(this)}; }
  WEFT_INLINE void visit_parts(gc::Visitor& visitor) { visit_parts(visitor, elements); }
  WEFT_INLINE void visit_parts(gc::Visitor& visitor, SlotArray* cell_of_elements) {
    visitor.shared(shape);
    if (shape->prototype != nullptr) visitor.shared(shape->prototype);
    if (elements != Annex::empty()) visitor.push(cell_of_elements);
    visitor.slots(inline_slots(), inline_capacity());
  }

  Shape* shape;
  SlotArray* elements;  // Never null. Holds every integer key from 0 to below its capacity.

 protected:
  void take_on(Space& space, OverrideSet override_set);
  void drop_behavior(Space& space);
  void leave_watched_shape(Space& space, Shape* replacement);
  bool resize_elements(Space& space, size_t capacity);
  bool try_grow_elements_in_place(gc::Heap& heap, size_t least_capacity);
  bool resize_hash(Space& space, size_t entry_count);
  void set_hash(gc::Heap& heap, HashPart* replacement);

 private:
  Value get_sparse(int64_t key) const;
  bool set_sparse(Space& space, int64_t key, Value value);
  bool set_hashed(Space& space, Value key, Value value);
  bool add_hashed(Space& space, Value key, Value value);
  bool add_slot(Space& space, String* name);
  void extend_to(Space& space, Shape* next);
  void adopt_hashed_indices(gc::Heap& heap);
  bool rebalance(Space& space, int64_t new_key);
  int64_t find_sparse_border(uint64_t present) const;
};

// An object whose shape names a class and a prototype. Its value has Tag::Instance.
class Instance : public Object {};

static_assert(sizeof(Object) == 24);

}  // namespace weft
