// The array or array-like object that a method of Array.prototype works on. Each access tries the elements first, so
// one loop in the specification's order serves dense arrays and proxies alike. The slow paths poll, since a length may
// be 2^53 - 1.
#pragma once

#include "vm/js/builtins/builtins.h"

namespace weft::js {

class ArrayLike {
 public:
  ArrayLike() = default;
  ArrayLike(Thread& thread, Value object, uint64_t length = 0) : object(object), length(length), thread_(&thread) {}

  static Result<ArrayLike> from(Thread& thread, Value value) {
    if (Array* array = as<Array>(value)) return ArrayLike(thread, value, array->length);
    Value object = TRY(to_object(thread, value));
    return ArrayLike(thread, object, TRY(length_of_array_like(thread, object)));
  }
  static Result<ArrayLike> create(Thread& thread, uint64_t length) {
    return ArrayLike(thread, TRY(Array::with_length(thread, length)), length);
  }
  Result<ArrayLike> create_species(uint64_t length) const;  // #sec-arrayspeciescreate

  // The object as a dense Array. Null if it is not one, or if its length has changed since the start.
  Array* dense() const {
    Array* array = as<Array>(object);
    return array && array->length == length && array->is_dense(*thread_) ? array : nullptr;
  }

  Result<Value> get(uint64_t index) const {
    const Slot* slot = element(index);
    return slot && !slot->is_nil() ? slot->get() : get_slowly(index);
  }
  // As `get`, but gives nil if the object has no property at that index.
  Result<Value> find(uint64_t index) const {
    const Slot* slot = element(index);
    return slot && !slot->is_nil() ? slot->get() : find_slowly(index);
  }
  // The next index for a loop that ignores holes. It may skip a long run of holes, even to beyond the length.
  uint64_t after(uint64_t index) const { return (index + 1) % kLeapInterval != 0 ? index + 1 : first_from(index + 1); }
  Result<void> set(uint64_t index, Value value) const;
  Result<void> define(uint64_t index, Value value) const;
  Result<void> remove(uint64_t index) const;
  Result<void> set_or_remove(uint64_t index, Value value) const {
    return value.is_nil() ? remove(index) : set(index, value);
  }
  Result<void> move(uint64_t to, uint64_t from, uint64_t count, bool backwards) const;  // Holes too.
  // Copies a range of the source's elements into this object, and skips the source's holes.
  Result<void> copy_present(uint64_t to, const ArrayLike& source, uint64_t from, uint64_t count) const;
  Result<void> set_length(uint64_t new_length) const;
  Result<void> check_growth(uint64_t added) const;  // Throws unless the new length is a safe integer.

  Value object;
  uint64_t length = 0;  // As it was at the start.

 private:
  static constexpr uint64_t kLeapInterval = 1 << 14;

  uint64_t first_from(uint64_t index) const;
  Slot* element(uint64_t index) const {
    if (!object.is_instance() || index >= as_instance(object)->elements->capacity) return nullptr;
    return &(*as_instance(object)->elements)[index];
  }
  Result<Value> get_slowly(uint64_t index) const;
  Result<Value> find_slowly(uint64_t index) const;

  Thread* thread_ = nullptr;
};

}  // namespace weft::js
