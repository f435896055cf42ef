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

  // For an array that no script has restricted. Nil appends a hole.
  void append(Thread& thread, Value value);
  // Whether indices below the length are elements or holes, all can be written, and holes inherit nothing.
  bool is_dense(Thread& thread) const;
  std::span<Slot> slots() const { return {elements->slots(), length}; }  // If the elements reach its length.
  // In a dense array, the first index from there on whose element is strictly equal, or -1. Nothing for a value that
  // its bits do not tell from all others.
  std::optional<int64_t> search(Value wanted, uint64_t from) const;
  void truncate(Thread& thread, uint32_t new_length);  // Stops above a permanent property.
  void drop_first(Thread& thread);                     // Of a dense array, in amortised constant time.

  uint32_t length;
  bool length_is_read_only;  // Then it is kSparse.
  bool was_shifted;          // Its elements may begin inside their cell.
};

Result<bool> is_array(Thread& thread, Value value);  // #sec-isarray

}  // namespace weft::js
