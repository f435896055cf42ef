// A table, or an object: a shape with its slots for names, dense elements for small integers, and a hash part for the
// rest. A key is in exactly one of the three. Nil means absent everywhere.
//
// All access here is raw. A key is never nil or NaN when stored; a float key that is an integer is that integer.
#pragma once

#include <optional>

#include "vm/object/hash_part.h"
#include "vm/object/shape.h"
#include "vm/object/slot.h"

namespace weft {

class Space;
struct OverrideSet;

class Object : public gc::Cell {
 public:
  // A place in a traversal: elements, then slots, then the hash part. Among the elements it is simply the next index.
  using Cursor = uint64_t;

  static constexpr size_t bytes_for(size_t inline_capacity) { return sizeof(Object) + inline_capacity * sizeof(Slot); }
  WEFT_INLINE static Object* initialize(void* zeroed, Shape* shape) {
    auto* object = static_cast<Object*>(zeroed);
    object->kind = static_cast<uint8_t>(CellKind::Object);
    object->detail = static_cast<uint8_t>(shape->inline_capacity);
    object->shape = shape;
    object->elements = const_cast<SlotArray*>(&SlotArray::kEmpty);
    return object;
  }
  static Object* create(Space& space, uint32_t inline_capacity = 0);
  static Object* create(Space& space, Shape* shape);

  Value get(Value key) const;
  // For an interned string.
  WEFT_INLINE Value get_name(const String* name) const {
    WEFT_ASSERT(name->is_interned());
    if (int32_t index = shape->find(name); index != Shape::kNoSlot) return slot(index).get();
    const HashPart::Entry* entry = hash ? hash->find_name(name) : nullptr;
    return entry ? entry->value.get() : Value::nil();
  }
  WEFT_INLINE Value get_integer(int64_t key) const {
    return static_cast<uint64_t>(key) < elements->capacity ? (*elements)[key].get() : get_sparse(key);
  }

  // False means that there was no memory to grow. Storing to an integer never changes the shape or fires a watchpoint.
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

  // Null removes it. Marks the object for finalization if the metatable has the Finalize override.
  void set_metatable(Space& space, Object* replacement);
  uint8_t replace_metatable(Space& space, Object* replacement);  // Marks nothing; returns the overrides it has.
  void refresh_shape(Space& space);                              // Leaves a retired shape.
  void use_as_metatable(Space& space);                           // From now on, stores to its overrides are noticed.

  void change_shape(gc::Heap& heap, Shape* replacement) {
    heap.will_change(*this);
    shape = replacement;
  }
  // For a name that is in this slot, or in the hash part if that is kNoSlot. Tells whoever must notice.
  bool store_name(Space& space, String* name, int32_t index, Value value);

  Slot* inline_slots() const { return reinterpret_cast<Slot*>(const_cast<Object*>(this) + 1); }
  uint32_t inline_capacity() const { return detail; }
  Slot& slot(uint32_t index) const {
    return index < inline_capacity() ? inline_slots()[index] : (*overflow)[index - inline_capacity()];
  }

  Value value() { return {shape->object_class ? Tag::Instance : Tag::Object, reinterpret_cast<uint64_t>(this)}; }
  WEFT_INLINE void visit_parts(gc::Visitor& visitor) { visit_parts(visitor, elements); }
  WEFT_INLINE void visit_parts(gc::Visitor& visitor, SlotArray* cell_of_elements) {
    visitor.push(shape);
    visitor.pointer(metatable);
    if (elements != &SlotArray::kEmpty) visitor.push(cell_of_elements);
    visitor.pointer(overflow);
    visitor.pointer(hash);
    visitor.slots(inline_slots(), inline_capacity());
  }

  Shape* shape;
  Object* metatable;
  SlotArray* elements;  // Never null. Holds every integer key from 0 to below its capacity.
  SlotArray* overflow;
  HashPart* hash;

 protected:
  void take_on(Space& space, OverrideSet override_set);
  void leave_watched_shape(Space& space, Shape* replacement);
  bool resize_elements(Space& space, size_t capacity);
  bool resize_hash(Space& space, size_t entry_count);

 private:
  Value get_sparse(int64_t key) const;
  bool set_sparse(Space& space, int64_t key, Value value);
  bool set_hashed(Space& space, Value key, Value value);
  bool add_hashed(Space& space, Value key, Value value);
  bool add_slot(Space& space, String* name);
  void extend_to(Space& space, Shape* next);
  bool rebalance(Space& space, int64_t new_key);
  int64_t find_sparse_border(uint64_t present) const;
};

// An object whose shape names a class, and whose metatable is its prototype. Its value has Tag::Instance.
class Instance : public Object {};

static_assert(sizeof(Object) == 48);

}  // namespace weft
