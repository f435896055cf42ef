// What an object holds outside its own cell. It has one pointer for all of that:
//
//   object --> SlotArray: its elements --> Annex: its hash part, and the named slots that do not fit in the object
//
// An Annex begins like an empty SlotArray that points to itself. So an object without elements points straight to its
// annex, and one with neither to a static one, and no access has to ask which case it is in.
#pragma once

#include <span>

#include "vm/object/slot.h"

namespace weft {

class HashPart;
struct Annex;

struct SlotArray : gc::Cell {
  static constexpr size_t offset_of(size_t index) { return sizeof(SlotArray) + index * sizeof(Slot); }
  static constexpr size_t bytes_for(size_t capacity) { return gc::Heap::bytes_with_slot_log(offset_of(capacity)); }
  static size_t capacity_in(size_t cell_bytes);

  // Leaves the slots for the caller to fill.
  WEFT_INLINE static SlotArray* initialize_header(void* memory, uint32_t capacity);
  WEFT_INLINE static SlotArray* initialize(void* memory, uint32_t capacity) {
    SlotArray* array = initialize_header(memory, capacity);
    fill_with_nil(array->slots(), capacity);
    return array;
  }
  static SlotArray* create(gc::Heap& heap, size_t capacity);  // All nil. Null without memory.
  static SlotArray* create(gc::Heap& heap, std::span<const Value> values);

  Slot* slots() { return reinterpret_cast<Slot*>(this + 1); }
  Slot& operator[](size_t index) {
    WEFT_ASSERT(index < capacity);
    return slots()[index];
  }
  WEFT_INLINE void set(gc::Heap& heap, size_t index, Value value) { (*this)[index].set(heap, *this, value); }
  // The ranges may overlap.
  void copy(gc::Heap& heap, size_t to, SlotArray& source, size_t from, size_t count);

  // Drops the first element in constant time, by writing a new header one word further on. Such a shifted header is not
  // a cell: it lies among the slots of the real cell, whose `border_hint` then says how many slots the collector must
  // skip.
  //
  // The array must already be shifted, which `shifted_copy` does once. Whoever holds a shifted array must report its
  // cell() to the collector, and not the array itself.
  SlotArray* without_first(gc::Heap& heap);
  SlotArray* shifted_copy(gc::Heap& heap);  // Null without memory.
  bool is_shifted() const { return kind == 0; }
  uint32_t dropped_count() const { return is_shifted() ? count : 0; }
  SlotArray* cell() { return static_cast<SlotArray*>(&real()); }

  void set_annex(gc::Heap& heap, Annex* replacement);
  static void visit_references(gc::Cell& cell, gc::Visitor& visitor);

  uint32_t border_hint;  // Where Object::border looks first. Stores do not maintain it. Below capacity, or 0.
  uint32_t capacity;
  Annex* annex;  // Never null.
};

struct Annex : SlotArray {
  static const Annex kEmpty;  // Shared by all objects that have nothing outside. Never written, never counted.
  static Annex* empty() { return const_cast<Annex*>(&kEmpty); }

  static constexpr size_t offset_of(size_t index) { return sizeof(Annex) + index * sizeof(Slot); }
  // Copies the hash part of `other`, and as many of its slots as fit. The capacity is 0 or a power of two.
  static Annex* create(gc::Heap& heap, uint32_t overflow_capacity, Annex& other);

  uint32_t overflow_capacity() const { return (1U << detail) / 2; }
  Slot* overflow() { return reinterpret_cast<Slot*>(this + 1); }

  static void visit_references(gc::Cell& cell, gc::Visitor& visitor);

  HashPart* hash;
};

SlotArray* SlotArray::initialize_header(void* memory, uint32_t capacity) {
  return new (memory) SlotArray{new_header(CellKind::SlotArray), 0, capacity, Annex::empty()};
}

}  // namespace weft
