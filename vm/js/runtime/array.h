// An Array keeps its length beside its elements. Every element at or beyond the length is nil.
#pragma once

#include "vm/js/runtime/object.h"

namespace weft::js {

class Realm;

struct Array : Object {
  static const ObjectClass kClass;
  static constexpr CellKind kKind = CellKind::Array;

  WEFT_INLINE static Array* initialize(void* memory, Shape* shape) {
    auto* array = static_cast<Array*>(initialize_header(memory, shape, kKind));
    array->length = 0;
    array->length_is_read_only = array->was_shifted = false;
    return array;
  }
  static Array* create(Thread& thread, size_t capacity = 0);  // Empty. The capacity is a hint.
  static Array* create(Thread& thread, std::span<const Value> values);
  static Array* copy_of(Thread& thread, std::span<const Slot> slots);
  static Array* create_bare(Thread& thread, size_t capacity);  // With no prototype, for the engine's own use.
  // #sec-arraycreate. A null prototype means the usual one.
  static Result<Array*> with_length(Thread& thread, uint64_t length, Object* prototype = nullptr);
  static Array* with_length_in(Thread& thread, Realm& realm, uint32_t length);

  // The array must be extensible, with a writable length. Nil appends a hole.
  void append(Thread& thread, Value value);
  // Whether indices below the length are elements or holes, all can be written, and holes inherit nothing.
  bool is_dense(Thread& thread) const;
  // Only valid if the elements' capacity covers the length.
  std::span<Slot> slots() const { return {elements->slots(), length}; }
  // In a dense array, the first index at or after `from` whose element is strictly equal to `wanted`, or -1. It
  // compares bits, so it gives nothing for a value that needs more than that, such as a BigInt or a long string.
  std::optional<int64_t> search(Value wanted, uint64_t from) const;
  void truncate(Thread& thread, uint32_t new_length);  // Stops at an element that cannot be deleted.
  void drop_first(Thread& thread);                     // Of a dense array, in amortised constant time.

  uint32_t length;
  bool length_is_read_only;  // If so, the array is kSparse.
  bool was_shifted;          // `drop_first` has run, so `elements` may point into the middle of a cell.
};

Result<bool> is_array(Thread& thread, Value value);  // #sec-isarray

}  // namespace weft::js
