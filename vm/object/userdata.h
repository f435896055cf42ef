// A block of the host's memory with a metatable and some values attached.
#pragma once

#include "vm/object/slot.h"

namespace weft {

class Space;

class alignas(16) Userdata : public gc::Cell {
 public:
  // Zeroed, with nil values. Null without memory.
  static Userdata* create(Space& space, size_t size, uint32_t value_count);
  // A userdata that keeps alive a cell which is not a value, and so cannot be stored in a slot.
  static Userdata* create_holder(Space& space, gc::Cell& held, uint32_t value_count);

  gc::Cell* held() { return is_holder ? *static_cast<gc::Cell**>(data()) : nullptr; }
  Slot* values() { return reinterpret_cast<Slot*>(this + 1); }
  void set_value(gc::Heap& heap, size_t index, Value value) { values()[index].set(heap, *this, value); }
  void* data() { return __builtin_align_up(values() + value_count, alignof(Userdata)); }
  void set_metatable(Space& space, Object* replacement);  // As Object::set_metatable.

  Object* metatable;
  size_t size;
  uint32_t value_count;
  bool is_holder;
};

}  // namespace weft
