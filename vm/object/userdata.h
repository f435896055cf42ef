// A block of the host's memory with a metatable and some values attached.
#pragma once

#include "vm/object/slot.h"

namespace weft {

class Space;

class alignas(16) Userdata : public gc::Cell {
 public:
  static Userdata* create(Space& space, size_t size, uint32_t value_count);  // Zeroed; null without memory.

  Slot* values() { return reinterpret_cast<Slot*>(this + 1); }
  void* data() { return values() + value_count; }
  void set_metatable(Space& space, Object* replacement);  // As Object::set_metatable.

  Object* metatable;
  size_t size;
  uint32_t value_count;
};

}  // namespace weft
