// An array of unpacked values, for data that is read like the stack: a suspended frame's registers, or a list of
// arguments. Call Heap::will_change before any store.
#pragma once

#include <algorithm>
#include <span>

#include "vm/object/slot.h"

namespace weft {

// Call Heap::will_change before any store.
struct ValueArray : gc::Cell {
  // All nil. Null without memory.
  static ValueArray* create(gc::Heap& heap, size_t capacity) {
    void* memory = heap.allocate(sizeof(ValueArray) + capacity * sizeof(Value));
    return memory != nullptr ? new (memory) ValueArray{new_header(CellKind::ValueArray), capacity} : nullptr;
  }

  std::span<Value> values() { return {reinterpret_cast<Value*>(this + 1), capacity}; }

  static void visit_references(gc::Cell& cell, gc::Visitor& visitor) {
    for (Value value : static_cast<ValueArray&>(cell).values())
      if (value.is_cell()) visitor.push(value.as_cell());
  }

  size_t capacity;
};

}  // namespace weft
