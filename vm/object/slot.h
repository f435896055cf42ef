// A value that lives in the heap, packed into one word as packing.h describes.
//
// Each store is passed the slot's holder, which is the cell that contains the slot, because the write barrier tests the
// holder's header.
#pragma once

#include "gc/heap.h"
#include "vm/object/packing.h"

namespace weft {

struct Slot : gc::Slot {
  static constexpr uint64_t kNilWord = packing::plain_word(Tag::Nil, 0);

  constexpr Slot() : gc::Slot{kNilWord} {}  // Zeroed memory would be the float 0.

  WEFT_INLINE Value get() const { return packing::unpack(word); }
  WEFT_INLINE bool is_nil() const { return word == kNilWord; }
  template <class T>
  WEFT_INLINE T* as_address() const {  // Of a common kind of cell. Null for nil.
    return std::bit_cast<T*>(packing::payload_in(word));
  }

  WEFT_INLINE void set(gc::Heap& heap, gc::Cell& holder, Value value) { set_word(heap, holder, pack(heap, value)); }
  WEFT_INLINE void copy(gc::Heap& heap, gc::Cell& holder, Slot source) { set_word(heap, holder, source.word); }
  // For a slot of a new cell, or of one for which Heap::will_change has been called.
  WEFT_INLINE void initialize(gc::Heap& heap, Value value) { word = pack(heap, value); }

  // For fast paths, which make no calls. False for a rare value or a store that must be logged.
  [[nodiscard]] WEFT_INLINE bool try_get(Value& value) const { return packing::try_unpack(word, value); }
  [[nodiscard]] WEFT_INLINE bool try_set(const gc::Cell& holder, Value value) {
    uint64_t packed = 0;
    if (!packing::try_pack(value, packed) || must_log(holder, packed)) return false;
    word = packed;
    return true;
  }

  WEFT_INLINE static uint64_t pack(gc::Heap& heap, Value value) {
    uint64_t packed = 0;
    return packing::try_pack(value, packed) ? packed : pack_slowly(heap, value);
  }
  static uint64_t pack_slowly(gc::Heap& heap, Value value);

 private:
  WEFT_INLINE bool must_log(const gc::Cell& holder, uint64_t packed) const {
    return holder.is_counted() && (is_cell(packed) || holds_cell());
  }
  WEFT_INLINE void set_word(gc::Heap& heap, gc::Cell& holder, uint64_t packed) {
    if (must_log(holder, packed)) [[unlikely]]
      heap.log_store(holder, *this);
    word = packed;
  }
};

// Short runs are the rule, and this is copied into machine code for each allocation, so the loop stays plain.
WEFT_INLINE void fill_with_nil(Slot* first, size_t count) {
#pragma clang loop unroll(disable) vectorize(disable)
  for (size_t i = 0; i < count; i++) first[i] = Slot();
}

constexpr gc::Cell new_header(CellKind kind, size_t detail = 0) {
  return {0, static_cast<uint8_t>(kind), static_cast<uint8_t>(detail), 0};
}

}  // namespace weft
