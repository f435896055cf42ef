// A value that lives in the heap, and the array that holds a run of them.
#pragma once

#include "gc/heap.h"
#include "vm/object/value.h"

namespace weft {

struct Slot : gc::Slot {
  WEFT_INLINE Value get() const { return {static_cast<Tag>(tag), payload}; }
  WEFT_INLINE bool is_nil() const { return static_cast<Tag>(tag) == Tag::Nil; }

  WEFT_INLINE bool needs_log(Value value) const {
    return counted && ((tag | static_cast<uint8_t>(value.tag())) & kCellTag) != 0;
  }
  // For a slot of a new cell, or one for which needs_log is false.
  WEFT_INLINE void set_unlogged(Value value) {
    WEFT_ASSERT(!needs_log(value));
    payload = value.payload();
    tag = static_cast<uint8_t>(value.tag());
  }
  WEFT_INLINE void set(gc::Heap& heap, Value value) {
    if (needs_log(value)) [[unlikely]]
      heap.log_slot(*this);
    set_unlogged(value);
  }
};

// An object's elements, or the named slots that do not fit in it.
struct SlotArray : gc::Cell {
  static const SlotArray kEmpty;  // Shared by all objects without elements. Never written, never counted.

  static constexpr size_t bytes_for(size_t capacity) { return sizeof(SlotArray) + capacity * sizeof(Slot); }
  WEFT_INLINE static SlotArray* initialize(void* zeroed, uint32_t capacity) {
    auto* array = static_cast<SlotArray*>(zeroed);
    array->kind = static_cast<uint8_t>(CellKind::SlotArray);
    array->capacity = capacity;
    return array;
  }

  Slot* slots() { return reinterpret_cast<Slot*>(this + 1); }
  Slot& operator[](size_t index) {
    WEFT_ASSERT(index < capacity);
    return slots()[index];
  }

  // Drops the first element in constant time, by writing a new header over it. The collector still scans the original
  // cell, so that header must also read as a nil slot: its `kind` is 0, and its `count` says how many elements have
  // been dropped. Whoever holds the result must report cell() to the collector in its place.
  SlotArray* without_first(gc::Heap& heap) {
    Slot& first = (*this)[0];
    first.set(heap, {Tag::Nil, dropped_count() + 1});
    first.spare = capacity - 1;
    return this + 1;
  }
  uint32_t dropped_count() const { return kind == 0 ? count : 0; }
  SlotArray* cell() { return this - dropped_count(); }  // The array as it was allocated.

  uint32_t border_hint;  // Where Object::border looks first. Stores do not maintain it. Below capacity, or 0.
  uint32_t capacity;
};

static_assert(sizeof(SlotArray) == sizeof(Slot) && offsetof(SlotArray, capacity) == offsetof(Slot, spare));

}  // namespace weft
